import * as tf from '@tensorflow/tfjs';
import {
  type ContentOptions,
  type Context,
  InputProjection,
  type ModelInputs,
  Module,
  type Pair,
  PositionalEncoding,
  type Positions,
  Rng,
  type Sequence,
  SimilarityInput,
  type Tokens,
  tidy,
} from '@vtg/core';

/** How EMB and HERO bring a video and a query to their width. */
export interface InputOptions extends ContentOptions {
  /** The model's width. */
  readonly dim: number;
  /** The dropout rate in training. */
  readonly dropout?: number;
  /** The video's positions. The query's are always sinusoidal. */
  readonly positions?: Positions;
  /**
   * Whether `contentScale` turns down the query's positions with its words, which they would otherwise drown. Default
   * true; models from vtg 0.1.0 have false.
   */
  readonly scalePositions?: boolean;
}

/** Brings a video and a query to a model's width, with their positions and, if there is one, their similarity. */
export class Inputs extends Module {
  readonly video: InputProjection;
  readonly query: InputProjection;
  readonly similarity?: SimilarityInput;
  readonly videoPositions: PositionalEncoding;
  readonly queryPositions: PositionalEncoding;
  private readonly positionScale: number;

  constructor(options: InputOptions & ModelInputs) {
    super();
    const { videoDim, textDim, dim, dropout, positions } = options;
    const { similarity, scalePositions, contentScale } = options;
    // A query of zeros alone would pass through a chain of norms, whose gradients overflow.
    this.positionScale = (similarity && scalePositions && contentScale) || 1;
    const rng = new Rng(options.seed);
    try {
      this.video = new InputProjection({ inputDim: videoDim, dim, dropout, seed: rng.seed() });
      this.query = new InputProjection({ inputDim: textDim, dim, dropout, learnUnknown: true, seed: rng.seed() });
      this.videoPositions = new PositionalEncoding({ dim, kind: positions, seed: rng.seed() });
      this.queryPositions = new PositionalEncoding({ dim });
      if (similarity) this.similarity = new SimilarityInput({ ...options, seed: rng.seed() });
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  encodeVideo(video: Sequence, ctx?: Context): Sequence {
    return this.video.forward(video, ctx);
  }

  /** @param pair - Its video comes from `encodeVideo`. */
  forward({ video, query }: Pair<Tokens>, ctx?: Context): Pair {
    return tidy(() => {
      const projected = { video, query: this.query.forward(query, ctx) };
      const pair = this.similarity?.forward({ ...projected, similarity: query.similarity }, ctx) ?? projected;
      const waves = this.queryPositions.forward({ values: tf.zeros(pair.query.values.shape), mask: query.mask }).values;
      const values = tf.add<tf.Tensor3D>(pair.query.values, tf.mul(waves, this.positionScale));
      return { video: this.videoPositions.forward(pair.video), query: { values, mask: query.mask } };
    });
  }
}
