import * as tf from '@tensorflow/tfjs';

const stopped = new WeakSet<tf.Tensor>();

/** Whether {@link stopGradient} gave this tensor. */
export const isStopped = (x: tf.Tensor): boolean => stopped.has(x);

/**
 * The value of `x`, or of `transform(x)`, as a constant: its gradient with respect to `x` is zero.
 * `transform` runs off the tape, so it may use ops that have no gradient, such as `tf.argMax` and `tf.topk`.
 */
export function stopGradient<T extends tf.Tensor>(x: T): T;
export function stopGradient<T extends tf.Tensor, R extends tf.Tensor>(x: T, transform: (x: T) => R): R;
export function stopGradient(x: tf.Tensor, transform?: (x: tf.Tensor) => tf.Tensor): tf.Tensor {
  const { shape } = x;
  const constant = tf.customGrad(() => ({
    value: tf.clone(transform ? transform(x) : x),
    gradFunc: () => tf.zeros(shape),
  }))(x);
  stopped.add(constant);
  return constant;
}
