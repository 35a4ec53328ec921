import {
  type Batch,
  type Context,
  type Losses,
  type ModelDefinition,
  type ModelInputs,
  type Pair,
  type Preset,
  Rng,
  type Sequence,
  type SpanLogits,
  SpanModel,
  type SpanModelOptions,
  type Tokens,
  tidy,
} from '@vtg/core';
import { withDefaults } from '@vtg/core/internal';
import { type InputOptions, Inputs } from '../inputs.js';
import { EmbFuser, type EmbFuserOptions } from './fuser.js';
import { EmbPredictor } from './predictor.js';

/** Options of {@link Emb}. */
export interface EmbOptions extends Partial<InputOptions & Omit<EmbFuserOptions, 'seed'>>, SpanModelOptions {
  /** The model's width. Default 64. */
  readonly dim?: number;
  /** The number of attention heads. It must divide `dim`. Default 4. */
  readonly heads?: number;
  /** The dropout rate in training. Default 0.2. */
  readonly dropout?: number;
  /** From 0 to 1: how far the labels may stretch. See {@link elasticThreshold}. Default 0.1. */
  readonly elasticity?: number;
}

export const EMB_DEFAULTS: Required<EmbOptions> = {
  dim: 64,
  heads: 4,
  kernelSize: 7,
  blockSize: 8,
  elasticity: 0.1,
  positions: 'none',
  scalePositions: true,
  dropout: 0.2,
  highlightWeight: 5,
  rankingWeight: 1,
  decoding: 'expected-iou',
  gapPenalty: 0.7,
  contentScale: 0.1,
  contentDropout: 0.5,
};

export const EMB_SETTINGS: Preset = {
  data: { crop: 0.3 },
  trainer: { epochs: 4, rate: 4e-3, weightDecay: 1 },
};

export const EMB_MIGRATIONS: ModelDefinition['migrations'] = {
  1: { options: (options) => ({ ...options, elasticity: 0.5, scalePositions: false }) },
};

export const EMB_PAPER: Required<Pick<Preset, 'model' | 'data' | 'trainer'>> = {
  model: {
    dim: 128,
    heads: 8,
    blockSize: 8,
    elasticity: 0.5,
    dropout: 0.2,
    positions: 'sinusoidal',
    decoding: 'probable',
    gapPenalty: 0,
  },
  data: { normalize: 'none', crop: 0, batchSize: 16, similarity: false },
  trainer: { epochs: 100, rate: 5e-4, schedule: 'linear', warmup: 0, weightDecay: 0.01, epsilon: 1e-6 },
};

/**
 * EMB, Elastic Moment Bounding (Huang et al., ECCV 2022): an {@link EmbFuser} and an {@link EmbPredictor} on projected
 * inputs. `emb.defaults` holds the default options.
 *
 * ```math
 * \begin{aligned}
 * (s, e) &= \mathrm{Predictor}(\mathrm{Fuser}(V, Q)) \\
 * L &= L_\text{boundary} + w_h L_\text{highlight} + w_r L_\text{ranking}
 * \end{aligned}
 * ```
 *
 * `w` stands for `highlightWeight` and `rankingWeight`.
 *
 * @example
 * new Emb({ videoDim: 16, textDim: 16, dim: 8 }).forward({ video, query }).start.shape; // [2, 9]
 */
export class Emb extends SpanModel {
  private readonly inputs: Inputs;
  readonly fuser: EmbFuser;
  readonly predictor: EmbPredictor;

  constructor(given: EmbOptions & ModelInputs) {
    const options = withDefaults(EMB_DEFAULTS, given);
    super(options);
    const rng = new Rng(options.seed);
    try {
      this.inputs = new Inputs({ ...options, seed: rng.seed() });
      this.fuser = new EmbFuser({ ...options, seed: rng.seed() });
      this.predictor = new EmbPredictor({ ...options, seed: rng.seed() });
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  override encodeVideo(video: Sequence, ctx?: Context): Sequence {
    return this.inputs.encodeVideo(video, ctx);
  }

  locate(pair: Pair<Tokens>, ctx?: Context): SpanLogits {
    return tidy(() => {
      const { features, highlight } = this.fuser.forward({ ...this.inputs.forward(pair, ctx), proposalRows: 0 }, ctx);
      return { ...this.predictor.forward(features), highlight };
    });
  }

  override loss({ video, query, targets }: Batch, _prepared?: unknown, ctx?: Context): Losses {
    return tidy(() => {
      const pair = this.inputs.forward({ video: this.encodeVideo(video, ctx), query }, ctx);
      const { features, ...scores } = this.fuser.forward(pair, ctx);
      const logits = { ...scores, ...this.predictor.forward(features) };
      return {
        ...this.predictor.loss(logits, video.mask, targets, ctx),
        ...this.fuser.loss(logits, video.mask, targets, ctx),
      };
    });
  }
}

/** The definition of {@link Emb}, for the trainer and for `loadModel`. */
export const emb: ModelDefinition<EmbOptions> = {
  kind: 'emb',
  version: 2,
  migrations: EMB_MIGRATIONS,
  defaults: EMB_DEFAULTS,
  settings: EMB_SETTINGS,
  presets: { paper: EMB_PAPER },
  create: (options) => new Emb(options),
};
