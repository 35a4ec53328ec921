import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  type FuserLogits,
  Linear,
  type Losses,
  Lstm,
  type Mask,
  Mlp,
  Module,
  Rng,
  type Seeded,
  type Sequence,
  type SpanLogits,
  type SpanPredictor,
  type Targets,
  tidy,
} from '@vtg/core';
import { expectCounts, expectShares } from '@vtg/core/internal';
import type { ElasticOptions } from './elastic-labels.js';
import { elasticBoundaryLoss } from './losses.js';

/** Options of {@link EmbPredictor}. */
export interface EmbPredictorOptions extends ElasticOptions, Seeded {
  /** The width of the fused features. */
  readonly dim: number;
}

interface BoundaryHead {
  readonly lstm: Lstm;
  readonly linear: Linear;
  readonly mlp: Mlp;
}

/**
 * EMB's span predictor: one bidirectional LSTM for the start, and a second on its states for the end.
 *
 * ```math
 * \begin{aligned}
 * H^s &= \mathrm{Linear}(\mathrm{BiLSTM}(F)), & s_t &= \mathrm{MLP}([H^s_t; F_t]) \\
 * H^e &= \mathrm{Linear}(\mathrm{BiLSTM}(H^s)), & e_t &= \mathrm{MLP}([H^e_t; F_t])
 * \end{aligned}
 * ```
 *
 * @example
 * new EmbPredictor({ dim: 16 }).forward(video).start.shape; // [2, 9]
 */
export class EmbPredictor extends Module implements SpanPredictor {
  private readonly start: BoundaryHead;
  private readonly end: BoundaryHead;
  private readonly elasticity: number;

  constructor({ dim, elasticity = 0.5, seed }: EmbPredictorOptions) {
    super();
    expectCounts('EmbPredictor', { dim });
    expectShares('EmbPredictor', { elasticity });
    this.elasticity = elasticity;
    const rng = new Rng(seed);
    const head = (): BoundaryHead => ({
      lstm: new Lstm({ inputDim: dim, hiddenDim: dim, bidirectional: true, seed: rng.seed() }),
      linear: new Linear({ inputDim: 2 * dim, outputDim: dim, seed: rng.seed() }),
      mlp: new Mlp({ inputDim: 2 * dim, hiddenDim: dim, outputDim: 1, seed: rng.seed() }),
    });
    this.start = head();
    this.end = head();
  }

  /** `[B, T, dim]` to `[B, T]` logits. */
  forward({ values, mask }: Sequence): SpanLogits {
    const recur = ({ lstm, linear }: BoundaryHead, x: tf.Tensor3D): tf.Tensor3D =>
      linear.forward(lstm.forward({ values: x, mask }).values);
    const score = ({ mlp }: BoundaryHead, states: tf.Tensor3D): tf.Tensor2D =>
      tf.reshape(mlp.forward(tf.concat([states, values], 2)), [...mask.shape]);
    return tidy(() => {
      const states = recur(this.start, values);
      return { start: score(this.start, states), end: score(this.end, recur(this.end, states)) };
    });
  }

  /** The bounds are elastic if the fuser gave proposals. */
  loss(logits: SpanLogits & FuserLogits, mask: Mask, targets: Targets, ctx?: Context): Losses {
    return { boundary: elasticBoundaryLoss(logits, mask, targets, ctx?.progress ?? 0, this.elasticity) };
  }
}
