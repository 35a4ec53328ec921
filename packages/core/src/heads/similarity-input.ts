import * as tf from '@tensorflow/tfjs';
import { SIMILARITY_DIM } from '../data/similarity.js';
import { Conv1d } from '../nn/convolution.js';
import { Module, type Seeded } from '../nn/module.js';
import type { Context } from '../ops/context.js';
import { expectShapes, expectShares } from '../ops/expect.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { drawRows } from '../ranks/whole-batch.js';
import type { Pair } from './parts.js';

/** How a model that is given the similarity is kept from memorising the vectors behind it. */
export interface ContentOptions {
  /** Multiplies the vectors of the video and the query. Default 0.1. */
  readonly contentScale?: number;
  /** The share of training samples in which those vectors are zero. Default 0.5. */
  readonly contentDropout?: number;
}

export const CONTENT_DEFAULTS: Required<ContentOptions> = { contentScale: 0.1, contentDropout: 0.5 };

/** Options of {@link SimilarityInput}. */
export interface SimilarityInputOptions extends ContentOptions, Seeded {
  /** The model's width. */
  readonly dim: number;
}

/**
 * Adds a convolution of the query-clip similarity `S` to the video, and turns down the video and the query themselves.
 *
 * ```math
 * V' = c V + \mathrm{Conv}(S), \qquad Q' = c Q
 * ```
 *
 * `c` is `contentScale`, or 0 in the training samples that `contentDropout` picks.
 *
 * @example
 * const similarity: Sequence = { values: tf.randomUniform([2, 9, 4]), mask: video.mask };
 * new SimilarityInput({ dim: 16 }).forward({ video, query, similarity }).video.values.shape; // [2, 9, 16]
 */
export class SimilarityInput extends Module {
  readonly convolution: Conv1d;
  private readonly scale: number;
  private readonly dropout: number;

  constructor(options: SimilarityInputOptions) {
    super();
    const {
      dim,
      seed,
      contentScale = CONTENT_DEFAULTS.contentScale,
      contentDropout = CONTENT_DEFAULTS.contentDropout,
    } = options;
    expectShares('SimilarityInput', { contentScale, contentDropout });
    this.convolution = new Conv1d({ inputDim: SIMILARITY_DIM, outputDim: dim, kernelSize: 5, seed });
    this.scale = contentScale;
    this.dropout = contentDropout;
  }

  /** A `[B, T, dim]` video, a `[B, L, dim]` query and their `[B, T, 4]` similarity to a new video and query. */
  forward({ video, query, similarity }: Pair & { readonly similarity?: Sequence }, ctx?: Context): Pair {
    if (!similarity)
      throw new TypeError('SimilarityInput: the model takes the query-clip similarity, and the query has none.');
    const { B } = expectShapes(
      'SimilarityInput',
      { video: [video, 'B T D'], query: [query, 'B L D'], similarity: [similarity, `B T ${SIMILARITY_DIM}`] },
      { D: this.convolution.weight.shape[0] },
    );
    const scales = drawRows(
      video.mask.lengths,
      () => (ctx?.training && ctx.rng.uniform() < this.dropout ? 0 : this.scale),
      ctx,
    );
    return tidy(() => {
      const scale = tf.tensor3d(scales, [B, 1, 1]);
      const values = tf.add<tf.Tensor3D>(tf.mul(video.values, scale), this.convolution.forward(similarity).values);
      return { video: { values, mask: video.mask }, query: { values: tf.mul(query.values, scale), mask: query.mask } };
    });
  }
}
