import * as tf from '@tensorflow/tfjs';
import { expectShapes } from './expect.js';
import { runFused } from './fused.js';
import { isStored, type StoredWeight } from './stored-weight.js';
import { tidy } from './tidy.js';

/**
 * The affine map `x Wᵀ + b` on the last axis.
 *
 * @param x - `[..., In]`.
 * @param weight - `[Out, In]`, as in PyTorch.
 * @param bias - `[Out]`.
 * @returns `[..., Out]`.
 */
export function linear<T extends tf.Tensor>(x: T, weight: tf.Tensor | StoredWeight, bias?: tf.Tensor): T {
  const { In, Out } = expectShapes('linear', { weight: [weight, 'Out In'], bias: [bias, 'Out'], x: [x, '... In'] });
  if (isStored(weight)) {
    const widened = (): T => linear(x, weight.toTensor(), bias);
    return weight.held ? runFused('VtgStoredLinear', { x, bias }, { weight }, widened) : tidy(widened);
  }
  return runFused('VtgLinear', { x, weight, bias }, {}, () => {
    // tfjs has no gradient for the weight of a batched product, so the batch is flattened.
    const product = tf.matMul(tf.reshape(x, [-1, In]), weight, false, true);
    return tf.reshape(bias ? tf.add(product, bias) : product, [...x.shape.slice(0, -1), Out]) as T;
  });
}
