import * as tf from '@tensorflow/tfjs';
import { expectShapes } from './expect.js';
import { runFused } from './fused.js';

/**
 * `(x - mean) / √(variance + ε) ⊙ weight + bias`, with the statistics of the last axis.
 *
 * @param x - `[..., D]`.
 * @param weight - `[D]`.
 * @param bias - `[D]`.
 */
export function layerNorm<T extends tf.Tensor>(x: T, weight: tf.Tensor, bias: tf.Tensor, epsilon = 1e-5): T {
  expectShapes('layerNorm', { weight: [weight, 'D'], bias: [bias, 'D'], x: [x, '... D'] });
  return runFused('VtgLayerNorm', { x, weight, bias }, { epsilon }, () => {
    const centred = tf.sub(x, tf.mean(x, -1, true));
    const scale = tf.rsqrt(tf.add(tf.mean(tf.square(centred), -1, true), epsilon));
    return tf.add<T>(tf.mul(tf.mul(centred, scale), weight), bias);
  });
}

/**
 * `x / √(mean(x²) + ε) ⊙ weight`, over the last axis.
 *
 * @param x - `[..., D]`.
 * @param weight - `[D]`.
 */
export function rmsNorm<T extends tf.Tensor>(x: T, weight: tf.Tensor, epsilon = 1e-6): T {
  expectShapes('rmsNorm', { weight: [weight, 'D'], x: [x, '... D'] });
  return runFused('VtgRmsNorm', { x, weight }, { epsilon }, () =>
    tf.mul<T>(tf.mul(x, tf.rsqrt(tf.add(tf.mean(tf.square(x), -1, true), epsilon))), weight),
  );
}
