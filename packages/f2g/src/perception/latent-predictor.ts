import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  Embedding,
  embedding,
  expectShapes,
  LayerNorm,
  Linear,
  type Mask,
  Module,
  meanSquaredError,
  PositionalEncoding,
  Rng,
  type Seeded,
  type Sequence,
  stopGradient,
  tidy,
} from '@vtg/core';
import { expectCounts, expectHeads, meanLength, startQuiet } from '@vtg/core/internal';
import { CrossAttentionLayer } from '../cross-attention-layer.js';
import { defaultHeads } from '../heads.js';
import { realSteps } from '../steps.js';
import type { LocalView } from './views.js';

/** Options of {@link MultiViewLatentPredictor}. */
export interface LatentPredictorOptions extends Seeded {
  /** The width of the latents. */
  readonly dim: number;
  /** The number of local views. Default 3. */
  readonly views?: number;
  /** The number of attention heads. It must divide `dim`. Default 8, or fewer if `dim` needs that. */
  readonly heads?: number;
}

/** The latents of a batch of videos: whole, and under each local view. */
export interface ViewLatents {
  readonly global: Sequence;
  readonly locals: readonly LocalView[];
}

/** What a predictor adds to Eq. 9. */
export interface PredictionTerms {
  /** `L_pred`. */
  readonly error: tf.Scalar;
  /** `[N, Z]`, for SIGReg. */
  readonly samples: tf.Tensor2D;
}

/** What a predictor should give, and two answers for each local view. All are `[N, Z]`. */
export interface Guesses {
  readonly targets: tf.Tensor2D;
  readonly predictions: tf.Tensor2D[];
  /** What the view shows nearest to each target: the answer of a predictor that has learned nothing. */
  readonly copies: tf.Tensor2D[];
}

/** `[B, T, D]`: for each step of the whole video, the view's nearest step. Of two, it is the earlier. */
function nearestSteps({ values, positions }: LocalView, T: number): tf.Tensor3D {
  const [B, N, D] = values.shape;
  const places = positions.map((kept, row) => {
    let at = 0;
    return Array.from({ length: T }, (_, step) => {
      while (kept[at + 1] - step < step - kept[at]) at++;
      return row * N + at;
    });
  });
  return embedding(tf.reshape(values, [B * N, D]), places);
}

/**
 * `g_φ` of F2G (Eq. 6): predicts a whole video's latents from those of a view.
 * For each position of the whole video, it corrects the nearest of a local view's latents `U` by
 * attending to all of them, with that view's embedding `e`. Both sides carry the sinusoids `P` of their positions.
 *
 * ```math
 * \hat U_g = U_\text{nearest} + \mathrm{Linear}(\mathrm{LN}(\mathrm{CrossAttention}(U_\text{nearest} + P, U_l + P_l + e_v)))
 * ```
 *
 * @example
 * const locals = [sampleView(video, strideView(2), new Rng(0))];
 * const [predicted] = new MultiViewLatentPredictor({ dim: 16, views: 1 }).forward({ locals, mask: video.mask });
 * predicted.values.shape; // [2, 9, 16]
 */
export class MultiViewLatentPredictor extends Module {
  readonly views: Embedding;
  private readonly layer: CrossAttentionLayer;
  readonly norm: LayerNorm;
  readonly output: Linear;
  private readonly positions: PositionalEncoding;

  constructor({ dim, views = 3, heads = defaultHeads(dim), seed }: LatentPredictorOptions) {
    super();
    expectHeads('MultiViewLatentPredictor', dim, heads);
    expectCounts('MultiViewLatentPredictor', { views });
    const rng = new Rng(seed);
    this.views = new Embedding({ count: views, dim, seed: rng.seed() });
    this.layer = new CrossAttentionLayer({ dim, heads, seed: rng.seed() });
    this.norm = new LayerNorm({ dim });
    this.output = new Linear({ inputDim: dim, outputDim: dim, seed: rng.seed() });
    startQuiet(this.output);
    this.positions = new PositionalEncoding({ dim });
  }

  /**
   * @param inputs.locals - The `[B, N, dim]` latents of each view, in the order of the embeddings.
   * @param inputs.mask - `[B, T]`, that of the whole videos.
   * @returns For each view, its `[B, T, dim]` prediction of the whole video's latents.
   */
  forward({ locals, mask }: { readonly locals: readonly LocalView[]; readonly mask: Mask }, ctx?: Context): Sequence[] {
    const [V, D] = this.views.weight.shape as [number, number];
    const [B, T] = mask.shape;
    expectViews('MultiViewLatentPredictor', locals, { V, B, D });
    return tidy(() => {
      const blank = { values: tf.zeros<tf.Rank.R3>([B, T, D]), mask };
      const waves = this.positions.forward(blank).values; // [B, T, D]
      const table = tf.reshape(waves, [B * T, D]);
      return locals.map((local, view) => {
        const places = local.mask.toArray().map((flags, row) => flags.map((_, at) => local.positions[row][at] ?? 0));
        const values = tf.add<tf.Tensor3D>(tf.add(local.values, embedding(table, places)), this.views.forward([view]));
        const nearest = nearestSteps(local, T);
        const queries = tf.add<tf.Tensor3D>(nearest, waves);
        const read = this.layer.forward(queries, { values, mask: local.mask }, ctx);
        return { values: tf.add<tf.Tensor3D>(nearest, this.output.forward(this.norm.forward(read))), mask };
      });
    });
  }

  /** Eq. 7, summed over views, real steps and channels, for the mean video; and the real steps of `sg(U_g)` and the views. */
  terms({ global, locals }: ViewLatents, ctx?: Context): PredictionTerms {
    return tidy(() => {
      const { mask } = global;
      const target = stopGradient(global.values);
      const errors = this.forward({ locals, mask }, ctx).map(({ values }) => meanSquaredError(values, target, mask));
      return {
        error: tf.mul(tf.addN(errors), meanLength(mask) * target.shape[2]),
        samples: tf.concat([{ values: target, mask }, ...locals].map(realSteps)),
      };
    });
  }

  /** One row for each real step of the whole videos. */
  guesses({ global, locals }: ViewLatents): Guesses {
    const { mask } = global;
    return tidy(() => ({
      targets: realSteps(global),
      predictions: this.forward({ locals, mask }).map(realSteps),
      copies: locals.map((local) => realSteps({ values: nearestSteps(local, mask.shape[1]), mask })),
    }));
  }
}

/** Checks that there are V views, each `[B, N, D]`. */
export function expectViews(caller: string, locals: readonly Sequence[], sizes: Record<'V' | 'B' | 'D', number>): void {
  if (locals.length !== sizes.V) throw new RangeError(`${caller}: it has ${sizes.V} views, but got ${locals.length}.`);
  for (const local of locals) expectShapes(caller, { 'a view': [local, 'B N D'] }, sizes);
}
