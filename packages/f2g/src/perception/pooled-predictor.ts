import * as tf from '@tensorflow/tfjs';
import {
  Embedding,
  expectShapes,
  LayerNorm,
  Mask,
  Mlp,
  Module,
  MultiheadAttention,
  meanSquaredError,
  parameter,
  Rng,
  type Sequence,
  stopGradient,
  tidy,
} from '@vtg/core';
import { expectCounts, expectHeads } from '@vtg/core/internal';
import { defaultHeads } from '../heads.js';
import { repeated } from '../steps.js';
import { expectViews, type Guesses, type LatentPredictorOptions, type PredictionTerms } from './latent-predictor.js';

/** Options of {@link PooledLatentPredictor}. */
export interface PooledLatentPredictorOptions extends LatentPredictorOptions {
  /** `Z`, the width of a view's summary. Default 256. */
  readonly summaryDim?: number;
}

/** @inline */
interface Latents {
  readonly global: Sequence;
  readonly locals: readonly Sequence[];
}

/**
 * The predictor of F2G's released code: a learned query `q` pools each view to one vector, and a local one predicts the
 * global one.
 *
 * ```math
 * \begin{aligned}
 * z_v &= \mathrm{MLP}(\mathrm{LN}(\mathrm{Attention}(q, \mathrm{LN}(U_v)))) \\
 * \hat z_g &= \mathrm{MLP}(\mathrm{LN}(z_v + e_v))
 * \end{aligned}
 * ```
 *
 * @example
 * const locals = [sampleView(video, strideView(2), new Rng(0))];
 * const predictor = new PooledLatentPredictor({ dim: 16, views: 1, summaryDim: 8 });
 * predictor.forward({ global: video, locals }).predictions[0].shape; // [2, 8]
 */
export class PooledLatentPredictor extends Module {
  readonly query: tf.Variable;
  readonly stepNorm: LayerNorm;
  readonly pool: MultiheadAttention;
  readonly poolNorm: LayerNorm;
  readonly projector: Mlp;
  readonly views: Embedding;
  readonly summaryNorm: LayerNorm;
  readonly predictor: Mlp;

  constructor({ dim, views = 3, heads = defaultHeads(dim), summaryDim = 256, seed }: PooledLatentPredictorOptions) {
    super();
    expectHeads('PooledLatentPredictor', dim, heads);
    expectCounts('PooledLatentPredictor', { views, summaryDim });
    const rng = new Rng(seed);
    const mlp = (inputDim: number, hiddenDim: number): Mlp =>
      new Mlp({ inputDim, hiddenDim, outputDim: summaryDim, activation: 'gelu', seed: rng.seed() });
    this.query = parameter([1, dim], () => rng.normal() / Math.sqrt(dim));
    this.stepNorm = new LayerNorm({ dim });
    this.pool = new MultiheadAttention({ dim, heads, seed: rng.seed() });
    this.poolNorm = new LayerNorm({ dim });
    this.projector = mlp(dim, 4 * summaryDim);
    this.views = new Embedding({ count: views, dim: summaryDim, seed: rng.seed() });
    this.summaryNorm = new LayerNorm({ dim: summaryDim });
    this.predictor = mlp(summaryDim, summaryDim);
  }

  /** `[B, Z]` each: the summaries of the global view and then of the local ones, and the local ones' predictions. */
  forward({ global, locals }: Latents): { summaries: tf.Tensor2D[]; predictions: tf.Tensor2D[] } {
    const { B, D } = expectShapes('PooledLatentPredictor', { global: [global, 'B T D'] }, { D: this.query.size });
    expectViews('PooledLatentPredictor', locals, { V: this.views.weight.shape[0], B, D });
    return tidy(() => {
      const query = { values: repeated(this.query, B), mask: Mask.full(B, 1) };
      const summaries = [global, ...locals].map(({ values, mask }) => {
        const pooled = this.pool.forward({ query, source: { values: this.stepNorm.forward(values), mask } }).values;
        return this.projector.forward(this.poolNorm.forward(tf.reshape<tf.Rank.R2>(pooled, [B, D])));
      });
      const predictions = summaries
        .slice(1)
        .map((summary, view) =>
          this.predictor.forward(this.summaryNorm.forward(tf.add<tf.Tensor2D>(summary, this.views.forward([view])))),
        );
      return { summaries, predictions };
    });
  }

  /** The mean squared error against the stopped global summary; and every summary, the global one with its gradient. */
  terms(latents: Latents): PredictionTerms {
    return tidy(() => {
      const { summaries, predictions } = this.forward(latents);
      const target = stopGradient(summaries[0]);
      const errors = predictions.map((prediction) => meanSquaredError(prediction, target));
      return { error: tf.mean(tf.stack(errors)), samples: tf.concat(summaries) };
    });
  }

  /** One row for each video. A view's copy is its own summary. */
  guesses(latents: Latents): Guesses {
    const { summaries, predictions } = this.forward(latents);
    return { targets: summaries[0], predictions, copies: summaries.slice(1) };
  }
}
