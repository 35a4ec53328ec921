import * as tf from '@tensorflow/tfjs';
import { type Context, drawRows, expectShapes, type Mask, Module, type Rng, type Sequence, tidy } from '@vtg/core';
import { expectShares } from '@vtg/core/internal';

/** Options of {@link ContrastiveMaskedTextRefiner}. */
export interface ContrastiveMaskedTextRefinerOptions {
  /** The chance that a token is hidden. Default 0.15. */
  readonly maskRate?: number;
}

/** Which of a query's tokens to hide. At least one stays. */
function drawHidden(length: number, rate: number, rng: Rng): number[] {
  const hidden = [...Array(length).keys()].filter(() => rng.uniform() < rate);
  if (hidden.length === length) hidden.splice(rng.integer(0, length - 1), 1);
  return hidden;
}

/** 0 for each token to hide, and 1 for the others. */
function drawKept(mask: Mask, rate: number, ctx: Context): number[] {
  const hidden = drawRows(mask.lengths, (length) => drawHidden(length, rate, ctx.rng), ctx);
  return mask.toArray().flatMap((flags, row) => {
    const real = flags.flatMap((isReal, token) => (isReal ? [token] : []));
    return flags.map((_, token) => Number(!hidden[row].includes(real.indexOf(token))));
  });
}

/**
 * CMTR, the Contrastive Masked Text Refiner (HERO, Eq. 8). In training it hides random tokens, the same ones at every
 * level, and never all. A hidden token is a zero vector that can still be attended to. {@link consistencyLoss} is its
 * other half.
 *
 * ```math
 * Q^m_{i,l} = m_l \, Q_{i,l}, \qquad m_l \sim \mathrm{Bernoulli}(1 - \mathit{maskRate})
 * ```
 *
 * @example
 * const ctx = { training: true, rng: new Rng(0), progress: 0 };
 * const [masked] = new ContrastiveMaskedTextRefiner().forward([query], ctx);
 * masked.values.shape; // [2, 5, 16]
 */
export class ContrastiveMaskedTextRefiner extends Module {
  private readonly maskRate: number;

  constructor({ maskRate = 0.15 }: ContrastiveMaskedTextRefinerOptions = {}) {
    super();
    expectShares('ContrastiveMaskedTextRefiner', { maskRate });
    this.maskRate = maskRate;
  }

  /** The levels of one query, `[B, L, D]` each, to their masked copies. At inference nothing is hidden. */
  forward(levels: readonly Sequence[], ctx?: Context): Sequence[] {
    if (!(levels.length > 0))
      throw new RangeError('ContrastiveMaskedTextRefiner: it takes a list of at least one level.');
    const [B, L] = levels[0].mask.shape;
    for (const level of levels) expectShapes('ContrastiveMaskedTextRefiner', { level: [level, 'B L D'] }, { B, L });
    return tidy(() => {
      const kept = ctx?.training && tf.tensor3d(drawKept(levels[0].mask, this.maskRate, ctx), [B, L, 1]);
      return levels.map(({ values, mask }) => ({ values: kept ? tf.mul(values, kept) : tf.clone(values), mask }));
    });
  }
}
