import * as tf from '@tensorflow/tfjs';
import { binaryCrossEntropy, crossEntropy } from '../ops/losses.js';
import type { Mask } from '../ops/mask.js';
import { tidy } from '../ops/tidy.js';
import type { SpanLogits, Targets } from './parts.js';

function expectTargets(caller: string, targets: Targets, mask: Mask): void {
  if (targets.length !== mask.shape[0] || targets.some((spans) => spans.length === 0)) {
    throw new RangeError(`${caller}: each of the ${mask.shape[0]} rows needs a list of at least one span.`);
  }
}

/** The cross-entropy of the start plus that of the end, for the first span of each row. */
export function boundaryLoss({ start, end }: SpanLogits, mask: Mask, targets: Targets): tf.Scalar {
  expectTargets('boundaryLoss', targets, mask);
  const firsts = targets.map(([span]) => span.first);
  const lasts = targets.map(([span]) => span.last);
  return tidy(() => tf.add(crossEntropy(start, firsts, mask), crossEntropy(end, lasts, mask)));
}

/** Python's `round`, which the published labels use. */
const roundHalfToEven = (x: number): number => (x % 1 === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/**
 * VSLNet's highlight loss: binary cross-entropy in which the steps of the true spans are positive and count double.
 *
 * @param logits - `[B, T]`.
 * @param extension - Each span first grows on both sides by this share of its length.
 */
export function highlightLoss(logits: tf.Tensor2D, mask: Mask, targets: Targets, extension = 0.1): tf.Scalar {
  expectTargets('highlightLoss', targets, mask);
  const [batch, steps] = mask.shape;
  const labels = new Float32Array(batch * steps);
  targets.forEach((spans, row) => {
    for (const { first, last } of spans) {
      const margin = roundHalfToEven(extension * (last - first + 1));
      labels.subarray(row * steps, (row + 1) * steps).fill(1, Math.max(first - margin, 0), last + margin + 1);
    }
  });
  return tidy(() => {
    const positive = tf.tensor2d(labels, [batch, steps]);
    return binaryCrossEntropy(logits, positive, mask, tf.add<tf.Tensor2D>(positive, 1));
  });
}
