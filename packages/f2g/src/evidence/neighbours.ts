import * as tf from '@tensorflow/tfjs';
import { type Sequence, tidy, zeroPadding } from '@vtg/core';

/**
 * Each step's cosine with the `reach` steps before it and the `reach` after it; 0 beyond the video's ends. Unlike the
 * latents themselves, this shows where an event ends in the same way in every video.
 *
 * @returns `[B, T, 2 · reach]`.
 */
export function neighbourSimilarity(latents: Sequence, reach: number): tf.Tensor3D {
  const [B, T] = latents.mask.shape;
  const width = T + 2 * reach;
  return tidy(() => {
    const values = zeroPadding(latents);
    const units = tf.div(values, tf.sqrt(tf.add(tf.sum(tf.square(values), 2, true), 1e-6)));
    const cosines = tf.pad(tf.matMul(units, units, false, true), [
      [0, 0],
      [0, 0],
      [reach, reach],
    ]); // [B, T, width]
    // Read in rows that are one longer, row t starts t places later: at the step `reach` before t.
    const skewed = tf.reshape(
      tf.pad(tf.reshape(cosines, [B, T * width]), [
        [0, 0],
        [0, T],
      ]),
      [B, T, width + 1],
    );
    return tf.concat(
      [0, reach + 1].map((first) => tf.slice(skewed, [0, 0, first], [B, T, reach])),
      2,
    ) as tf.Tensor3D;
  });
}
