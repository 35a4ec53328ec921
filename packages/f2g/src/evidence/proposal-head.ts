import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  expectShapes,
  LayerNorm,
  Linear,
  type Mask,
  Mlp,
  Module,
  Rng,
  type Seeded,
  type Sequence,
  TransformerEncoderLayer,
  tidy,
} from '@vtg/core';
import { expectChoice, expectCounts, expectDropout, expectHeads, markMayRest } from '@vtg/core/internal';
import { defaultHeads } from '../heads.js';
import { realPositions } from '../steps.js';
import { neighbourSimilarity } from './neighbours.js';

/** Added to both offsets before their softplus, so that an untrained proposal is about a third of their unit long. */
const OFFSET_SHIFT = -1;

/** The unit of offsets that count in steps. */
const OFFSET_STEPS = 24;

/** How a step relates to its neighbours carries over to new videos better than what it shows, so that starts louder. */
const [LATENT_SCALE, SURROUNDINGS_SCALE] = [0.1, 3];

/** What a {@link ProposalHead} reads and writes. */
export interface ProposalOptions {
  /** Each step is told its cosine with this many steps on each side. With 0, the head reads the latents alone. Default 24. */
  readonly reach?: number;
  /** Whether a span's offsets count in `'steps'`, or in `'shares'` of the video. Default `'shares'`. */
  readonly offsets?: 'steps' | 'shares';
}

/** Options of {@link ProposalHead}. */
export interface ProposalHeadOptions extends ProposalOptions, Seeded {
  /** The width of the latents. */
  readonly dim: number;
  /** The number of attention heads. It must divide `dim`. Default 8, or fewer if `dim` needs that. */
  readonly heads?: number;
  /** The number of layers. Default 1. */
  readonly layers?: number;
  /** The dropout rate in training. Default 0. */
  readonly dropout?: number;
}

/** One proposal for each step. All are `[B, T]`. */
export interface StepProposals {
  /** As shares of the video's duration. */
  readonly start: tf.Tensor2D;
  readonly end: tf.Tensor2D;
  /** A logit. */
  readonly objectness: tf.Tensor2D;
  readonly mask: Mask;
}

/** `[B, T, 1]`: the middle of each real step, as a share of its row. */
function anchorsOf(mask: Mask): tf.Tensor3D {
  const [B, T] = mask.shape;
  const anchors = new Float32Array(B * T);
  for (const [row, positions] of realPositions(mask).entries()) {
    for (const [at, step] of positions.entries()) anchors[row * T + step] = (at + 0.5) / positions.length;
  }
  return tf.tensor3d(anchors, [B, T, 1]);
}

/**
 * `h_ψ` of F2G (Eq. 10): self-attention over the latents `U` and their cosines `N` with their neighbours, then for each
 * step an objectness `c` and a span around its middle `τ`, cut to `[0, 1]`. It never sees a query.
 *
 * ```math
 * \begin{aligned}
 * H &= \mathrm{LN}(\mathrm{Transformer}(0.1 \, U + 3 \, \mathrm{Linear}([N; 4\tau - 2]))) \\
 * c_t &= \mathrm{MLP}(H_t), \qquad (r_1, r_2) = \mathrm{MLP}(H_t) - 1 \\
 * T_t &= [\tau_t - \tfrac{u}{2} \mathrm{softplus}(r_1), \; \tau_t + \tfrac{u}{2} \mathrm{softplus}(r_2)]
 * \end{aligned}
 * ```
 *
 * The unit `u` is the whole video, or 24 steps; see `offsets`. With a `reach` of 0, the Transformer reads `U` as it is.
 *
 * @example
 * const proposals = new ProposalHead({ dim: 16 }).forward(video);
 * proposals.objectness.shape; // [2, 9]
 * const pools = (await readProposals(proposals)).map((row) => selectProposals(row, { poolSize: 4 }));
 */
export class ProposalHead extends Module {
  readonly surroundings?: Linear;
  readonly layers: readonly TransformerEncoderLayer[];
  readonly norm: LayerNorm;
  readonly offsets: Mlp;
  readonly objectness: Mlp;
  private readonly reach: number;
  private readonly countsSteps: boolean;

  constructor(options: ProposalHeadOptions) {
    super();
    const { dim, heads = defaultHeads(dim), layers = 1, reach = 24, offsets = 'shares', dropout = 0, seed } = options;
    expectHeads('ProposalHead', dim, heads);
    expectCounts('ProposalHead', { layers });
    expectCounts('ProposalHead', { reach }, 0);
    expectChoice('ProposalHead', 'offsets', offsets, ['steps', 'shares']);
    expectDropout('ProposalHead', dropout);
    const rng = new Rng(seed);
    const mlp = (outputDim: number): Mlp =>
      new Mlp({ inputDim: dim, hiddenDim: dim, outputDim, activation: 'gelu', seed: rng.seed() });
    if (reach > 0) this.surroundings = new Linear({ inputDim: 2 * reach + 1, outputDim: dim, seed: rng.seed() });
    this.layers = Array.from(
      { length: layers },
      () => new TransformerEncoderLayer({ dim, heads, dropout, attentionDropout: 0, seed: rng.seed() }),
    );
    this.norm = new LayerNorm({ dim });
    this.offsets = mlp(2);
    this.objectness = mlp(1);
    // Only the warm-up has a loss on it.
    markMayRest(...Object.values(this.objectness.parameters()));
    this.reach = reach;
    this.countsSteps = offsets === 'steps';
  }

  /** @param latents - `[B, T, dim]`. */
  forward(latents: Sequence, ctx?: Context): StepProposals {
    const { B, T } = expectShapes('ProposalHead', { latents: [latents, 'B T D'] }, { D: this.norm.weight.size });
    const { mask } = latents;
    return tidy(() => {
      const anchors = anchorsOf(mask);
      let values = this.input(latents, anchors);
      for (const layer of this.layers) values = layer.forward({ values, mask }, ctx).values;
      values = this.norm.forward(values);
      const units = mask.lengths.map((steps) => (this.countsSteps ? OFFSET_STEPS / Math.max(steps, 1) : 1));
      const sides = units.map((unit) => [[-unit / 2, unit / 2]]); // [B, 1, 2]
      const offsets = tf.mul(tf.softplus(tf.add(this.offsets.forward(values), OFFSET_SHIFT)), sides);
      const [start, end] = tf.unstack(tf.clipByValue(tf.add(anchors, offsets), 0, 1), 2) as tf.Tensor2D[];
      return { start, end, objectness: tf.reshape(this.objectness.forward(values), [B, T]), mask };
    });
  }

  private input(latents: Sequence, anchors: tf.Tensor3D): tf.Tensor3D {
    if (!this.surroundings) return latents.values;
    const places = tf.sub<tf.Tensor3D>(tf.mul(anchors, 4), 2);
    const surroundings = this.surroundings.forward(tf.concat([neighbourSimilarity(latents, this.reach), places], 2));
    return tf.add(tf.mul(latents.values, LATENT_SCALE), tf.mul(surroundings, SURROUNDINGS_SCALE));
  }
}
