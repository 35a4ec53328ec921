import * as tf from '@tensorflow/tfjs';
import { attention as attend, gradients } from '@vtg/core';
import { lossAndNorm, normal } from './training.mjs';

/** An hour of video at one step a second. */
export function attention() {
  const inputs = Object.fromEntries(['query', 'key', 'value'].map((name) => [name, normal([1, 3600, 128])]));
  const loss = () => tf.sum(tf.square(attend({ ...inputs, heads: 8 })));
  return { shared: inputs, check: lossAndNorm(loss, inputs), run: () => tf.dispose(gradients(loss, inputs)) };
}

export function matmul() {
  const [a, b] = [normal([2048, 1024]), normal([1024, 128])];
  const check = [tf.tidy(() => tf.sum(tf.square(tf.matMul(a, b))).arraySync())];
  return { shared: { a, b }, check, run: () => tf.matMul(a, b).dispose() };
}
