import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  type Figures,
  type Losses,
  Module,
  Rng,
  type Seeded,
  type Sequence,
  type StageModel,
  stopGradient,
  tidy,
  type VideoBatch,
} from '@vtg/core';
import { expectChoice, expectShares, withDefaults } from '@vtg/core/internal';
import { realSteps } from '../steps.js';
import { effectiveRank } from './effective-rank.js';
import { explainedVariance, totalVariance } from './explained-variance.js';
import { MultiViewLatentPredictor, type ViewLatents } from './latent-predictor.js';
import { PooledLatentPredictor } from './pooled-predictor.js';
import { sigreg } from './sigreg.js';
import type { TemporalModule } from './temporal-module.js';
import { NAMED_VIEWS, sampleView, type View, type ViewName } from './views.js';

/** Validation looks at the first batches that hold this many steps. */
const VALIDATED_STEPS = 4096;

/** The percentage of its targets' variance that a working predictor explains. */
const LEAST_EXPLAINED = 10;

/** The options of F2G's first stage. */
export interface PerceptionOptions {
  /** The local views. Default `['stride', 'subsample']`. */
  readonly views?: readonly (ViewName | View)[];
  /** What a view predicts: each step of the whole video, as in the paper, or its `pooled` summary. Default `'steps'`. */
  readonly target?: 'steps' | 'pooled';
  /** `λ`. The default, `null`, is 0.95 beside the sum of the target `steps`, and 0.3 beside the mean of `pooled`. */
  readonly sigregWeight?: number | null;
}

export const PERCEPTION_DEFAULTS: Required<PerceptionOptions> = {
  views: ['stride', 'subsample'],
  target: 'steps',
  sigregWeight: null,
};

/** Options of {@link PredictivePerception}. */
export interface PredictivePerceptionOptions extends PerceptionOptions, Seeded {
  /** It stays the caller's. */
  readonly temporal: TemporalModule;
  /** Of the predictor. */
  readonly heads?: number;
}

function toView(view: ViewName | View): View {
  if (typeof view === 'function') return view;
  expectChoice('PredictivePerception', 'each view', view, Object.keys(NAMED_VIEWS));
  return NAMED_VIEWS[view]();
}

/**
 * Stage 1 of F2G (Alg. 1): trains a temporal module, with no labels, to predict a whole video from parts of it. `sg`
 * stops the gradient, and the second term is {@link sigreg}.
 *
 * ```math
 * \begin{aligned}
 * L_\text{pred} &= \sum_v \big\| \mathrm{sg}(f_\theta(X)) - g_\phi(f_\theta(X_l^{(v)}) + e_v) \big\|_2^2 \\
 * L &= (1 - \lambda) L_\text{pred} + \lambda L_\text{SIG}
 * \end{aligned}
 * ```
 *
 * @example
 * const stage = new PredictivePerception({ temporal: new TemporalModule({ dim: 16 }) });
 * const { prediction, sigreg } = stage.loss({ video }); // Scalars, to be summed.
 */
export class PredictivePerception extends Module implements StageModel {
  readonly temporal: TemporalModule;
  readonly predictor: MultiViewLatentPredictor | PooledLatentPredictor;
  private readonly views: readonly View[];
  private readonly sigregWeight: number;

  constructor(options: PredictivePerceptionOptions) {
    super();
    const { temporal, heads, seed } = options;
    const { views, target } = withDefaults(PERCEPTION_DEFAULTS, options);
    const sigregWeight = options.sigregWeight ?? (target === 'steps' ? 0.95 : 0.3);
    expectChoice('PredictivePerception', 'target', target, ['steps', 'pooled']);
    expectShares('PredictivePerception', { sigregWeight });
    this.views = views.map(toView);
    this.sigregWeight = sigregWeight;
    this.temporal = temporal;
    const Predictor = target === 'steps' ? MultiViewLatentPredictor : PooledLatentPredictor;
    this.predictor = new Predictor({ dim: temporal.dim, views: views.length, heads, seed });
  }

  /** Eq. 9: `(1 - λ) L_pred` and `λ L_SIG`. Without a context, the views and directions are always the same. */
  loss({ video }: Pick<VideoBatch, 'video'>, _prepared?: unknown, ctx?: Context): Losses {
    const { predictor, sigregWeight } = this;
    const rng = ctx?.rng ?? new Rng(0);
    return tidy(() => {
      const { error, samples } = predictor.terms(this.encodeViews(video, rng, ctx), ctx);
      return {
        prediction: tf.mul(error, 1 - sigregWeight),
        ...(sigregWeight > 0 && { sigreg: tf.mul(sigreg(samples, { rng }), sigregWeight) }),
      };
    });
  }

  /**
   * `explained` is the percentage of the targets' variance that the predictions explain, and `copied` the same for copies
   * of the nearest visible step. A collapse shows in the latents' {@link effectiveRank}, or in their standard `deviation`.
   */
  async validate(batches: AsyncIterable<Pick<VideoBatch, 'video'>>): Promise<Record<string, number>> {
    const rng = new Rng(0);
    const [latents, targets, predictions, copies]: number[][][] = [[], [], [], []];
    for await (const { video } of batches) {
      const tensors = tidy(() => {
        const views = this.encodeViews(video, rng);
        const { targets, predictions, copies } = this.predictor.guesses(views);
        const stacked = [predictions.map(() => targets), predictions, copies].map((parts) => tf.concat(parts));
        return [realSteps(views.global), ...stacked];
      });
      const rows = await Promise.all(tensors.map((tensor) => tensor.array())).finally(() => tf.dispose(tensors));
      for (const [at, all] of [latents, targets, predictions, copies].entries())
        for (const row of rows[at]) all.push(row);
      if (latents.length >= VALIDATED_STEPS) break;
    }
    const { dim } = this.temporal;
    return {
      explained: explainedVariance(targets, predictions),
      copied: explainedVariance(targets, copies),
      rank: effectiveRank({ values: Float32Array.from(latents.flat()), steps: latents.length, dim }),
      deviation: Math.sqrt(totalVariance(latents) / dim),
    };
  }

  faults({ explained, copied }: Figures): string[] {
    // One pooled target has no variance to explain, which gives 0 for both.
    const isUnknown = this.predictor instanceof PooledLatentPredictor && explained === 0 && copied === 0;
    if (isUnknown || !(explained < Math.max(copied, LEAST_EXPLAINED))) return [];
    return [
      `Stage 1 has not learned to predict: it explains ${explained.toFixed(0)}% of its targets' variance, and copying the nearest visible step ${copied.toFixed(0)}%. Give it more updates, or views that leave less out.`,
    ];
  }

  /** Eq. 5. */
  private encodeViews(video: Sequence, rng: Rng, ctx?: Context): ViewLatents {
    const { temporal, predictor } = this;
    const locals = this.views.map((view) => {
      const local = sampleView(video, view, rng, ctx);
      return { ...local, values: temporal.forward(local, ctx).values };
    });
    // Where no gradient reaches the global view, it stays off the tape.
    const values =
      predictor instanceof PooledLatentPredictor
        ? temporal.forward(video, ctx).values
        : stopGradient(video.values, () => temporal.forward(video).values);
    return { global: { values, mask: video.mask }, locals };
  }
}
