import * as tf from '@tensorflow/tfjs';
import {
  type ContentOptions,
  type Context,
  FeatureEncoder,
  InputProjection,
  LayerNorm,
  Linear,
  type ModelInputs,
  Module,
  type Pair,
  QueryFusion,
  Rng,
  type Sequence,
  SimilarityInput,
  sigmoid,
  type Tokens,
  tidy,
} from '@vtg/core';

export interface StepEncoderOptions extends ModelInputs, ContentOptions {
  readonly dim: number;
  readonly heads: number;
  readonly dropout: number;
}

/** A video as one query sees it. */
export interface QueriedSteps {
  /** `[B, T, dim]` and `[B, L, dim]`. */
  readonly steps: Sequence;
  readonly words: Sequence;
  /** `[B, T]` logits. */
  readonly saliency: tf.Tensor2D;
}

/** The part of the compact reasoner that reads `V` and `Q`. The query-clip similarity enters here, and nowhere else. */
export class StepEncoder extends Module {
  readonly video: InputProjection;
  readonly query: InputProjection;
  readonly similarity?: SimilarityInput;
  readonly encoder: FeatureEncoder;
  readonly fusion: QueryFusion;
  readonly saliency: Linear;
  readonly context: FeatureEncoder;
  readonly norm: LayerNorm;

  constructor(options: StepEncoderOptions) {
    super();
    const { dim, heads, dropout } = options;
    const rng = new Rng(options.seed);
    if (options.similarity) this.similarity = new SimilarityInput({ ...options, seed: rng.fork('similarity').seed() });
    this.video = new InputProjection({ inputDim: options.videoDim, dim, dropout, seed: rng.seed() });
    this.query = new InputProjection({ inputDim: options.textDim, dim, dropout, learnUnknown: true, seed: rng.seed() });
    this.encoder = new FeatureEncoder({ dim, heads, dropout, convolutions: 2, seed: rng.seed() });
    this.fusion = new QueryFusion({ dim, dropout, seed: rng.seed() });
    this.saliency = new Linear({ inputDim: dim, outputDim: 1, seed: rng.seed() });
    this.context = new FeatureEncoder({ dim, heads, dropout, convolutions: 3, seed: rng.seed() });
    this.norm = new LayerNorm({ dim });
  }

  /** The work that needs no query. The similarity does, and the encoder must see it. */
  encodeVideo(video: Sequence, ctx?: Context): Sequence {
    if (this.similarity) return this.video.forward(video, ctx);
    return tidy(() => this.encoder.forward(this.video.forward(video, ctx), ctx));
  }

  /** @param pair - Its video comes from `encodeVideo`. */
  forward({ video, query }: Pair<Tokens>, ctx?: Context): QueriedSteps {
    const { mask } = video;
    return tidy(() => {
      let pair = { video, query: this.query.forward(query, ctx) };
      if (this.similarity) {
        pair = this.similarity.forward({ ...pair, similarity: query.similarity }, ctx);
        pair.video = this.encoder.forward(pair.video, ctx);
      }
      const words = this.encoder.forward(pair.query, ctx);
      const fused = this.fusion.forward({ video: pair.video, query: words }, ctx).values;
      const saliency = this.saliency.forward(fused); // [B, T, 1]
      const { values } = this.context.forward({ values: tf.mul(fused, sigmoid(saliency)), mask }, ctx);
      return {
        steps: { values: this.norm.forward(values), mask },
        words,
        saliency: tf.reshape(saliency, [...mask.shape]),
      };
    });
  }
}
