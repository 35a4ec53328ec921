import type { Batch, Losses, ModelDefinition, ModelInputs, Tokens } from '../contracts.js';
import type { Context } from '../ops/context.js';
import { withDefaults } from '../ops/expect.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { InputProjection } from './input-projection.js';
import type { Fusion, Pair, SpanLogits } from './parts.js';
import { CONTENT_DEFAULTS, type ContentOptions, SimilarityInput } from './similarity-input.js';
import { SpanModel, type SpanModelOptions } from './span-model.js';
import { VslNetFuser, type VslNetFuserOptions } from './vslnet-fuser.js';
import { VslNetPredictor } from './vslnet-predictor.js';

/** Options of {@link VslNet}. */
export interface VslNetOptions extends Partial<Omit<VslNetFuserOptions, 'seed'>>, ContentOptions, SpanModelOptions {
  /** The model's width. Default 128. */
  readonly dim?: number;
  /** The dropout rate in training. Default 0.2. */
  readonly dropout?: number;
}

const DEFAULTS: Required<VslNetOptions> = {
  dim: 128,
  heads: 8,
  convolutions: 4,
  kernelSize: 7,
  positions: 'none',
  dropout: 0.2,
  highlightWeight: 5,
  decoding: 'expected-iou',
  gapPenalty: 0,
  ...CONTENT_DEFAULTS,
};

/**
 * VSLNet (Zhang et al., ACL 2020): a {@link VslNetFuser} and a {@link VslNetPredictor} on projected inputs.
 * `vslnet.defaults` holds the default options.
 *
 * ```math
 * \begin{aligned}
 * (s, e) &= \mathrm{Predictor}(\mathrm{Fuser}(V, Q)) \\
 * L &= L_\text{boundary} + \mathit{highlightWeight} \cdot L_\text{highlight}
 * \end{aligned}
 * ```
 *
 * @example
 * new VslNet({ videoDim: 16, textDim: 16, dim: 8 }).forward({ video, query }).start.shape; // [2, 9]
 */
export class VslNet extends SpanModel {
  readonly video: InputProjection;
  readonly query: InputProjection;
  readonly similarity?: SimilarityInput;
  readonly fuser: VslNetFuser;
  readonly predictor: VslNetPredictor;

  constructor({ videoDim, textDim, similarity, seed, ...given }: VslNetOptions & ModelInputs) {
    const options = withDefaults(DEFAULTS, given);
    super(options);
    const { dim, dropout } = options;
    const rng = new Rng(seed);
    try {
      this.video = new InputProjection({ inputDim: videoDim, dim, dropout, seed: rng.seed() });
      this.query = new InputProjection({ inputDim: textDim, dim, dropout, learnUnknown: true, seed: rng.seed() });
      this.fuser = new VslNetFuser({ ...options, seed: rng.seed() });
      this.predictor = new VslNetPredictor({ ...options, seed: rng.seed() });
      if (similarity) this.similarity = new SimilarityInput({ ...options, seed: rng.seed() });
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  override encodeVideo(video: Sequence, ctx?: Context): Sequence {
    // The similarity depends on the query, and the fuser's encoder must see it.
    if (this.similarity) return this.video.forward(video, ctx);
    return tidy(() => this.fuser.encodeVideo(this.video.forward(video, ctx), ctx));
  }

  locate(pair: Pair<Tokens>, ctx?: Context): SpanLogits {
    return tidy(() => {
      const { features, highlight } = this.fuse(pair, ctx);
      return { ...this.predictor.forward(features, ctx), highlight };
    });
  }

  override loss({ video, query, targets }: Batch, _prepared?: unknown, ctx?: Context): Losses {
    return tidy(() => {
      const fusion = this.fuse({ video: this.encodeVideo(video, ctx), query }, ctx);
      const logits = this.predictor.forward(fusion.features, ctx);
      return { ...this.predictor.loss(logits, video.mask, targets), ...this.fuser.loss(fusion, video.mask, targets) };
    });
  }

  private fuse({ video, query }: Pair<Tokens>, ctx?: Context): Fusion {
    const pair = { video, query: this.query.forward(query, ctx) };
    if (!this.similarity) return this.fuser.forward(pair, ctx);
    const informed = this.similarity.forward({ ...pair, similarity: query.similarity }, ctx);
    return this.fuser.forward({ ...informed, video: this.fuser.encodeVideo(informed.video, ctx) }, ctx);
  }
}

/** The definition of {@link VslNet}, for the trainer and for `loadModel`. */
export const vslnet: ModelDefinition<VslNetOptions> = {
  kind: 'vslnet',
  version: 1,
  defaults: DEFAULTS,
  presets: {
    paper: {
      model: { positions: 'learned', decoding: 'probable' },
      data: { normalize: 'none', crop: 0, batchSize: 16 },
      trainer: { epochs: 100, rate: 1e-4, schedule: 'linear', warmup: 0, epsilon: 1e-6, select: 'R1@0.7' },
    },
  },
  create: (options) => new VslNet(options),
};
