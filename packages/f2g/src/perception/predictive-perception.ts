import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  type Losses,
  Module,
  Rng,
  type Seeded,
  type StageModel,
  stopGradient,
  tidy,
  type VideoBatch,
} from '@vtg/core';
import { expectChoice, expectShares } from '@vtg/core/internal';
import { realSteps } from '../steps.js';
import { effectiveRank } from './effective-rank.js';
import { MultiViewLatentPredictor } from './latent-predictor.js';
import { PooledLatentPredictor } from './pooled-predictor.js';
import { sigreg } from './sigreg.js';
import type { TemporalModule } from './temporal-module.js';
import { NAMED_VIEWS, sampleView, type View, type ViewName } from './views.js';

/** Validation looks at the first batches that hold this many steps. */
const VALIDATED_STEPS = 4096;

/** The options of F2G's first stage. */
export interface PerceptionOptions {
  /** The local views. Default `['prefix', 'suffix', 'stride']`. */
  readonly views?: readonly (ViewName | View)[];
  /** What a view predicts: each step of the whole video, as in the paper, or its `pooled` summary. Default `'steps'`. */
  readonly target?: 'steps' | 'pooled';
  /** `λ`. Default 0.3. */
  readonly sigregWeight?: number;
}

export const PERCEPTION_DEFAULTS: Required<PerceptionOptions> = {
  views: ['prefix', 'suffix', 'stride'],
  target: 'steps',
  sigregWeight: 0.3,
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
 * L_\text{pred} &= \mathrm{mean}\big(g_\phi(f_\theta(X_l)) - \mathrm{sg}(f_\theta(X))\big)^2 \\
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
    const {
      views = PERCEPTION_DEFAULTS.views,
      target = 'steps',
      sigregWeight = PERCEPTION_DEFAULTS.sigregWeight,
    } = options;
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
    const { temporal, predictor, sigregWeight } = this;
    const rng = ctx?.rng ?? new Rng(0);
    return tidy(() => {
      const locals = this.views.map((view) => {
        const local = sampleView(video, view, rng);
        return { ...local, values: temporal.forward(local, ctx).values };
      });
      // Where no gradient reaches the global view, it stays off the tape.
      const values =
        predictor instanceof PooledLatentPredictor
          ? temporal.forward(video, ctx).values
          : stopGradient(video.values, () => temporal.forward(video).values);
      const { error, samples } = predictor.terms({ global: { values, mask: video.mask }, locals }, ctx);
      return {
        prediction: tf.mul(error, 1 - sigregWeight),
        ...(sigregWeight > 0 && { sigreg: tf.mul(sigreg(samples, { rng }), sigregWeight) }),
      };
    });
  }

  /** The {@link effectiveRank} of the latents, and their standard deviation. A collapse shows in one or the other. */
  async validate(batches: AsyncIterable<Pick<VideoBatch, 'video'>>): Promise<Record<string, number>> {
    const { dim } = this.temporal;
    const rows: number[][] = [];
    for await (const { video } of batches) {
      const latents = tidy(() => realSteps(this.temporal.forward(video)));
      rows.push(...(await latents.array().finally(() => latents.dispose())).slice(0, VALIDATED_STEPS));
      if (rows.length >= VALIDATED_STEPS) break;
    }
    const means = Array.from({ length: dim }, (_, i) => rows.reduce((sum, row) => sum + row[i], 0) / rows.length);
    const values = Float32Array.from(rows.flat(), (value, at) => value - means[at % dim]);
    const deviation = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
    return { rank: effectiveRank({ values, steps: rows.length, dim }), deviation };
  }
}
