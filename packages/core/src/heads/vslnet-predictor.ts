import * as tf from '@tensorflow/tfjs';
import type { Losses } from '../contracts.js';
import { LayerNorm } from '../nn/layer-norm.js';
import { Mlp } from '../nn/mlp.js';
import { Module } from '../nn/module.js';
import type { Context } from '../ops/context.js';
import type { Mask } from '../ops/mask.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { FeatureEncoder, type FeatureEncoderOptions, NORM_EPSILON } from './feature-encoder.js';
import type { SpanLogits, SpanPredictor, Targets } from './parts.js';
import { boundaryLoss } from './span-losses.js';

interface BoundaryHead {
  readonly norm: LayerNorm;
  readonly mlp: Mlp;
}

/**
 * VSLNet's Transformer predictor: one encoder runs once for the start, and again on its own result for the end.
 *
 * ```math
 * \begin{aligned}
 * H^s &= \mathrm{Encoder}(F), & s_t &= \mathrm{MLP}([\mathrm{LN}(H^s_t); F_t]) \\
 * H^e &= \mathrm{Encoder}(H^s), & e_t &= \mathrm{MLP}([\mathrm{LN}(H^e_t); F_t])
 * \end{aligned}
 * ```
 *
 * @example
 * new VslNetPredictor({ dim: 16 }).forward(video).start.shape; // [2, 9]
 */
export class VslNetPredictor extends Module implements SpanPredictor {
  readonly encoder: FeatureEncoder;
  private readonly start: BoundaryHead;
  private readonly end: BoundaryHead;

  constructor(options: FeatureEncoderOptions) {
    super();
    const { dim } = options;
    const rng = new Rng(options.seed);
    const head = (): BoundaryHead => ({
      norm: new LayerNorm({ dim, epsilon: NORM_EPSILON }),
      mlp: new Mlp({ inputDim: 2 * dim, hiddenDim: dim, outputDim: 1, seed: rng.seed() }),
    });
    this.encoder = new FeatureEncoder({ ...options, seed: rng.seed() });
    this.start = head();
    this.end = head();
  }

  /** `[B, T, dim]` to `[B, T]` logits. */
  forward(features: Sequence, ctx?: Context): SpanLogits {
    const score = ({ norm, mlp }: BoundaryHead, { values, mask }: Sequence): tf.Tensor2D =>
      tf.reshape(mlp.forward(tf.concat([norm.forward(values), features.values], 2)), [...mask.shape]);
    return tidy(() => {
      const once = this.encoder.forward(features, ctx);
      return { start: score(this.start, once), end: score(this.end, this.encoder.forward(once, ctx)) };
    });
  }

  loss(logits: SpanLogits, mask: Mask, targets: Targets): Losses {
    return { boundary: boundaryLoss(logits, mask, targets) };
  }
}
