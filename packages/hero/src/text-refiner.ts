import * as tf from '@tensorflow/tfjs';
import { type Context, expectShapes, type Mask, Module, type Rng, type Sequence, tidy } from '@vtg/core';
import { expectShares } from '@vtg/core/internal';

/** Options of {@link ContrastiveMaskedTextRefiner}. */
export interface ContrastiveMaskedTextRefinerOptions {
  /** The chance that a token is hidden. Default 0.15. */
  readonly maskRate?: number;
}

/** 0 for each token to hide, and 1 for the others. Each row keeps at least one real token. */
function drawKept(mask: Mask, rate: number, rng: Rng): number[] {
  return mask.toArray().flatMap((real) => {
    const tokens = real.flatMap((isReal, token) => (isReal ? [token] : []));
    const hidden = tokens.filter(() => rng.uniform() < rate);
    if (hidden.length === tokens.length) hidden.splice(rng.integer(0, tokens.length - 1), 1);
    return real.map((_, token) => Number(!hidden.includes(token)));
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
      const kept = ctx?.training && tf.tensor3d(drawKept(levels[0].mask, this.maskRate, ctx.rng), [B, L, 1]);
      return levels.map(({ values, mask }) => ({ values: kept ? tf.mul(values, kept) : tf.clone(values), mask }));
    });
  }
}
