import * as tf from '@tensorflow/tfjs';

/** `[..., size]` float flags for int32 `[...]` indices. Unlike `tf.oneHot`, it allows a size of 1. */
export function oneHot(indices: tf.Tensor, size: number): tf.Tensor {
  return tf.cast(tf.equal(tf.reshape(indices, [...indices.shape, 1]), tf.range(0, size, 1, 'int32')), 'float32');
}
