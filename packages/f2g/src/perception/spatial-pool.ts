import * as tf from '@tensorflow/tfjs';
import { expectShapes } from '@vtg/core';

/**
 * The mean of each step's spatial tokens (F2G, Eq. 3).
 *
 * @param tokens - `[T, S, D]`, or `[B, T, S, D]`.
 * @returns `[T, D]`, or `[B, T, D]`.
 */
export function poolSpace(tokens: tf.Tensor3D): tf.Tensor2D;
export function poolSpace(tokens: tf.Tensor4D): tf.Tensor3D;
export function poolSpace(tokens: tf.Tensor): tf.Tensor {
  expectShapes('poolSpace', { tokens: [tokens, '... T S D'] });
  return tf.mean(tokens, tokens.rank - 2);
}
