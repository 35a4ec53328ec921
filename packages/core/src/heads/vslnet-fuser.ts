import * as tf from '@tensorflow/tfjs';
import type { Losses } from '../contracts.js';
import { AttentionPool } from '../nn/attention-pool.js';
import { Linear } from '../nn/linear.js';
import { Module } from '../nn/module.js';
import { sigmoid } from '../ops/activations.js';
import type { Context } from '../ops/context.js';
import { expectShapes, expectWeights } from '../ops/expect.js';
import type { Mask } from '../ops/mask.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { ContextQueryAttention } from './context-query-attention.js';
import { FeatureEncoder, type FeatureEncoderOptions } from './feature-encoder.js';
import type { Fuser, FuserLogits, Fusion, Pair, Targets } from './parts.js';
import { fuseQuery } from './query-fusion.js';
import { highlightLoss } from './span-losses.js';

/** Options of {@link VslNetFuser}. */
export interface VslNetFuserOptions extends FeatureEncoderOptions {
  /** The weight of the highlight loss. Default 5. */
  readonly highlightWeight?: number;
}

/**
 * VSLNet up to its predictor: one {@link FeatureEncoder} for both inputs, {@link QueryFusion}, and query-guided
 * highlighting. It gives the highlight `h` and the features `F`.
 *
 * ```math
 * \begin{aligned}
 * J &= \mathrm{QueryFusion}(\mathrm{Encoder}(V), \mathrm{Encoder}(Q)) \\
 * h_t &= \mathrm{Linear}(J_t), \qquad F_t = \sigma(h_t) \, J_t
 * \end{aligned}
 * ```
 *
 * @example
 * const fuser = new VslNetFuser({ dim: 16 });
 * fuser.forward({ video: fuser.encodeVideo(video), query }).features.values.shape; // [2, 9, 16]
 */
export class VslNetFuser extends Module implements Fuser {
  readonly encoder: FeatureEncoder;
  readonly attention: ContextQueryAttention;
  readonly sentence: AttentionPool;
  readonly join: Linear;
  readonly highlight: Linear;
  private readonly highlightWeight: number;

  constructor({ highlightWeight = 5, ...options }: VslNetFuserOptions) {
    super();
    expectWeights('VslNetFuser', { highlightWeight });
    const { dim, dropout } = options;
    const rng = new Rng(options.seed);
    this.encoder = new FeatureEncoder({ ...options, seed: rng.seed() });
    this.attention = new ContextQueryAttention({ dim, dropout, seed: rng.seed() });
    this.sentence = new AttentionPool({ dim, seed: rng.seed() });
    this.join = new Linear({ inputDim: 2 * dim, outputDim: dim, seed: rng.seed() });
    this.highlight = new Linear({ inputDim: dim, outputDim: 1, seed: rng.seed() });
    this.highlightWeight = highlightWeight;
  }

  encodeVideo(video: Sequence, ctx?: Context): Sequence {
    return this.encoder.forward(video, ctx);
  }

  forward({ video, query }: Pair, ctx?: Context): Fusion {
    const { B, T } = expectShapes('VslNetFuser', { video: [video, 'B T D'], query: [query, 'B L D'] });
    return tidy(() => {
      const joined = fuseQuery(this, { video, query: this.encoder.forward(query, ctx) }, ctx).values; // [B, T, D]
      const highlight = this.highlight.forward(joined); // [B, T, 1]
      return {
        features: { values: tf.mul(joined, sigmoid(highlight)), mask: video.mask },
        highlight: tf.reshape(highlight, [B, T]),
      };
    });
  }

  loss({ highlight }: FuserLogits, mask: Mask, targets: Targets): Losses {
    if (!highlight) throw new TypeError('VslNetFuser: the loss needs the highlight that forward gave.');
    return tidy(() => ({ highlight: tf.mul(highlightLoss(highlight, mask, targets), this.highlightWeight) }));
  }
}
