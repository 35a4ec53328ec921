import * as tf from '@tensorflow/tfjs';
import { expectShapes } from './expect.js';
import { runFused } from './fused.js';
import type { Mask } from './mask.js';

/** Stands for the logarithm of zero. A true `-Infinity` turns a fully masked row into NaN. */
const LOG_ZERO = -1e30;

/** The mask as a tensor, or `undefined` if it hides nothing. */
export function keepFlags(mask?: Mask): tf.Tensor2D | undefined {
  return mask && !mask.isFull ? mask.toTensor() : undefined;
}

/** `x` where `keep` is 1, and `LOG_ZERO` where it is 0. */
export function hide<T extends tf.Tensor>(x: T, keep: tf.Tensor): T {
  return tf.add<T>(tf.mul(x, keep), tf.mul(tf.sub(1, keep), LOG_ZERO));
}

/** The portable form of both softmaxes; `keep` broadcasts against `x`. */
export function portableSoftmax<T extends tf.Tensor>(x: T, keep: tf.Tensor | undefined, log: boolean): T {
  if (!keep) return log ? tf.logSoftmax(x) : tf.softmax(x);
  return log ? hide(tf.logSoftmax(hide(x, keep)), keep) : tf.mul<T>(tf.softmax(hide(x, keep)), keep);
}

function normalize<T extends tf.Tensor>(caller: string, x: T, mask: Mask | undefined, log: boolean): T {
  const middle = x.shape.slice(1, -1);
  expectShapes(caller, {
    x: [x, mask ? `B ${middle.map((_, i) => `M${i} `).join('')}N` : '... N'],
    mask: [mask, 'B N'],
  });
  return runFused('VtgSoftmax', { x }, { mask, log }, () => {
    const keep = keepFlags(mask);
    return portableSoftmax(x, keep && tf.reshape(keep, [keep.shape[0], ...middle.map(() => 1), keep.shape[1]]), log);
  });
}

/**
 * Softmax over the last axis. Masked entries, and so rows with no real entry, are 0.
 *
 * @param x - `[B, ..., N]` logits.
 * @param mask - `[B, N]`.
 */
export function softmax<T extends tf.Tensor>(x: T, mask?: Mask): T {
  return normalize('softmax', x, mask, false);
}

/** The logarithm of {@link softmax}, computed stably, in the shape of `x`. Masked entries are -1e30. */
export function logSoftmax<T extends tf.Tensor>(x: T, mask?: Mask): T {
  return normalize('logSoftmax', x, mask, true);
}
