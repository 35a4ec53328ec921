import * as tf from '@tensorflow/tfjs';
import { attention, expectShapes, Module, type Pair, type Sequence, sigmoid, tidy } from '@vtg/core';

/**
 * SGVF, the Semantic-Guided Visual Filter (HERO, Eq. 6-7). It dims what a query does not describe, channel by channel.
 * It has no weights.
 *
 * ```math
 * \hat V = V \odot \sigma\big(\mathrm{softmax}(V Q^\top / \sqrt D) \, Q\big)
 * ```
 *
 * @example
 * new SemanticGuidedVisualFilter().forward({ video, query }).values.shape; // [2, 9, 16]
 */
export class SemanticGuidedVisualFilter extends Module {
  /** A `[B, T, D]` video and a `[B, L, D]` query to `[B, T, D]`, under the video's mask. */
  forward({ video, query }: Pair): Sequence {
    expectShapes('SemanticGuidedVisualFilter', { video: [video, 'B T D'], query: [query, 'B L D'] });
    const values = tidy(() => {
      const summary = attention({ query: video.values, key: query.values, value: query.values, keyMask: query.mask });
      return tf.mul<tf.Tensor3D>(video.values, sigmoid(summary));
    });
    return { values, mask: video.mask };
  }
}
