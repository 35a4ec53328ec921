import * as tf from '@tensorflow/tfjs';
import { type Sequence, tidy, zeroPadding } from '@vtg/core';

/** `[B]`: the mean cosine between two different words of each query. A query of one word gives 0. */
export function wordCosines(query: Sequence): tf.Tensor1D {
  return tidy(() => {
    const values = zeroPadding(query);
    const units = tf.div(values, tf.sqrt(tf.add(tf.sum(tf.square(values), 2, true), 1e-12)));
    // The square of the words' sum holds the product of every two, and of each with itself.
    const products = tf.sub(tf.sum(tf.square(tf.sum(units, 1)), 1), tf.sum(tf.square(units), [1, 2]));
    return tf.div(
      products,
      query.mask.lengths.map((words) => Math.max(words * (words - 1), 1)),
    );
  });
}
