import * as tf from '@tensorflow/tfjs';
import { munkres } from 'munkres';
import { expectShapes } from '../ops/expect.js';
import type { Mask } from '../ops/mask.js';
import { stopGradient } from '../ops/stop-gradient.js';
import { matchOnDevice } from './match-on-device.js';

/** The backends whose tensors can be read without waiting. */
const HOST_BACKENDS = ['cpu', 'wasm'];

function matchOnHost(cost: tf.Tensor3D, mask: Mask): tf.Tensor3D {
  const [, N, M] = cost.shape;
  const flags = new Float32Array(cost.size);
  for (const [row, costs] of cost.arraySync().entries()) {
    const truths = [...Array(M).keys()].filter((truth) => mask.isReal(row, truth));
    const real = costs.map((list) => truths.map((truth) => list[truth]));
    for (const [prediction, at] of munkres(real)) flags[(row * N + prediction) * M + truths[at]] = 1;
  }
  return tf.tensor3d(flags, cost.shape);
}

/**
 * Pairs each row's `N` predictions with its true spans, one to one, at the least total cost. Every member of the smaller
 * set gets a partner. It needs no `await` on any backend, so a loss can call it.
 *
 * @param cost - `[B, N, M]`. One that is not finite counts as 0, and is left for the loss to report.
 * @param mask - `[B, M]`: which true spans are real.
 * @returns `[B, N, M]`, with 1 at each pair and 0 elsewhere. No gradient passes through it.
 */
export function hungarianMatch(cost: tf.Tensor3D, mask: Mask): tf.Tensor3D {
  expectShapes('hungarianMatch', { cost: [cost, 'B N M'], mask: [mask, 'B M'] });
  const match = HOST_BACKENDS.includes(tf.getBackend()) ? matchOnHost : matchOnDevice;
  return stopGradient(cost, () => match(tf.where(tf.less(tf.abs(cost), 1e30), cost, tf.zerosLike(cost)), mask));
}
