import * as tf from '@tensorflow/tfjs';
import { weighedByCount } from '../ranks/whole-batch.js';
import { sigmoid } from './activations.js';
import { expectIndices, expectShapes, expectShares, expectWeights } from './expect.js';
import { runFused } from './fused.js';
import type { Mask } from './mask.js';
import { oneHot } from './one-hot.js';
import { logSoftmax, softmax } from './softmax.js';
import { tidy } from './tidy.js';

/**
 * The batch mean of `-Σ target · log softmax(logits)`.
 *
 * @param logits - `[B, N]`.
 * @param target - One label a row, or `[B, N]` probabilities that are 0 at masked entries.
 * @param mask - `[B, N]`; the softmax runs over real entries only.
 */
export function crossEntropy(logits: tf.Tensor2D, target: readonly number[] | tf.Tensor2D, mask?: Mask): tf.Scalar {
  const shapes = { logits: [logits, 'B N'], mask: [mask, 'B N'] } as const;
  if ('shape' in target) {
    const { B } = expectShapes('crossEntropy', { ...shapes, target: [target, 'B N'] });
    return tidy(() => tf.div(tf.sum(tf.mul(target, logSoftmax(logits, mask))), -B));
  }
  const { B, N } = expectShapes('crossEntropy', { ...shapes, target: [{ shape: [target.length] }, 'B'] });
  expectIndices('crossEntropy', 'labels', target, N);
  const hidden = target.findIndex((label, row) => mask && !mask.isReal(row, label));
  if (hidden >= 0) throw new RangeError(`crossEntropy: the label of row ${hidden}, ${target[hidden]}, is masked.`);
  return tidy(() => {
    const labels = [...target];
    const perRow = runFused('VtgCrossEntropy', { logits }, { labels, mask }, () =>
      tf.neg(tf.sum(tf.mul(oneHot(tf.tensor1d(labels, 'int32'), N), logSoftmax(logits, mask)), 1)),
    );
    return tf.div(tf.sum(perRow), B);
  });
}

/** The mean of `[B, T, ...]` values over the real steps of the whole batch; 0 if there are none. */
function meanOverReal(values: tf.Tensor, mask?: Mask): tf.Scalar {
  if (!mask) return tf.mean(values);
  const [batch, steps] = mask.shape;
  const perStep = tf.reshape(values, [batch, steps, -1]);
  const count = mask.lengths.reduce((sum, length) => sum + length, 0) * (perStep.shape[2] ?? 1);
  const sum = tf.sum(tf.mul(perStep, tf.reshape(mask.toTensor(), [batch, steps, 1])));
  return weighedByCount(tf.div(sum, Math.max(count, 1)), count);
}

/**
 * Binary cross-entropy from logits, averaged over the real steps of the whole batch.
 *
 * @param logits - `[B, T]`.
 * @param target - `[B, T]`, from 0 to 1.
 * @param weights - `[B, T]` factors for each step. They do not change the divisor.
 */
export function binaryCrossEntropy(
  logits: tf.Tensor2D,
  target: tf.Tensor2D,
  mask?: Mask,
  weights?: tf.Tensor2D,
): tf.Scalar {
  expectShapes('binaryCrossEntropy', {
    logits: [logits, 'B T'],
    target: [target, 'B T'],
    mask: [mask, 'B T'],
    weights: [weights, 'B T'],
  });
  return tidy(() => {
    const perStep = tf.sub(tf.softplus(logits), tf.mul(logits, target));
    return meanOverReal(weights ? tf.mul(perStep, weights) : perStep, mask);
  });
}

/** Options of {@link focalLoss}. */
export interface FocalLossOptions {
  /** `[B, T]`. */
  readonly mask?: Mask;
  /** The weight of the positives; the negatives have the rest. Default 0.25. */
  readonly alpha?: number;
  /** The higher, the less an easy step counts. Default 2. */
  readonly gamma?: number;
}

/**
 * The sigmoid focal loss (Lin et al., 2017), averaged over the real steps of the whole batch. It is
 * {@link binaryCrossEntropy} with each step weighted by `alpha` or `1 - alpha`, and by its error to the power `gamma`.
 *
 * @param logits - `[B, T]`.
 * @param target - `[B, T]`, from 0 to 1.
 */
export function focalLoss(logits: tf.Tensor2D, target: tf.Tensor2D, options: FocalLossOptions = {}): tf.Scalar {
  const { mask, alpha = 0.25, gamma = 2 } = options;
  expectShapes('focalLoss', { logits: [logits, 'B T'], target: [target, 'B T'], mask: [mask, 'B T'] });
  expectShares('focalLoss', { alpha });
  expectWeights('focalLoss', { gamma });
  return tidy(() => {
    const byClass = (positive: tf.Tensor | number, negative: tf.Tensor | number): tf.Tensor =>
      tf.add(tf.mul(target, positive), tf.mul(tf.sub(1, target), negative));
    const error = byClass(sigmoid(tf.neg(logits)), sigmoid(logits));
    // At an error of 0, the power's gradient is not finite for a gamma under 1.
    const weights = tf.mul<tf.Tensor2D>(byClass(alpha, 1 - alpha), tf.pow(tf.maximum(error, 1e-12), gamma));
    return binaryCrossEntropy(logits, target, mask, weights);
  });
}

/** The mean of `(prediction - target)²`. Both have one shape; with a `[B, T]` mask it starts with `B, T`. */
export function meanSquaredError(prediction: tf.Tensor, target: tf.Tensor, mask?: Mask): tf.Scalar {
  const pattern = prediction.shape.map((_, axis) => ['B', 'T'][axis] ?? `D${axis}`).join(' ');
  expectShapes('meanSquaredError', {
    mask: [mask, 'B T'],
    prediction: [prediction, pattern],
    target: [target, pattern],
  });
  return tidy(() => meanOverReal(tf.square(tf.sub(prediction, target)), mask));
}

/** The batch mean of `KL(softmax(p) ‖ softmax(q))` for `[B, N]` logits, over real entries. Both get gradients. */
export function klDivergence(p: tf.Tensor2D, q: tf.Tensor2D, mask?: Mask): tf.Scalar {
  const { B } = expectShapes('klDivergence', { p: [p, 'B N'], q: [q, 'B N'], mask: [mask, 'B N'] });
  return tidy(() => tf.div(tf.sum(tf.mul(softmax(p, mask), tf.sub(logSoftmax(p, mask), logSoftmax(q, mask)))), B));
}
