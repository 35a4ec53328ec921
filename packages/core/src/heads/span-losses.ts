import * as tf from '@tensorflow/tfjs';
import { binaryCrossEntropy, crossEntropy } from '../ops/losses.js';
import type { Mask } from '../ops/mask.js';
import { tidy } from '../ops/tidy.js';
import type { StepSpan } from '../spans/time-base.js';
import type { SpanLogits, Targets } from './parts.js';

/** Checks that each row of a batch has at least one span. */
export function expectTargets(caller: string, targets: Targets, mask: Mask): void {
  if (targets.length !== mask.shape[0] || targets.some((spans) => spans.length === 0)) {
    throw new RangeError(`${caller}: each of the ${mask.shape[0]} rows needs a list of at least one span.`);
  }
}

/** The cross-entropy of the start plus that of the end, from `[B, T]` logits, for the first span of each row. */
export function boundaryLoss({ start, end }: SpanLogits, mask: Mask, targets: Targets): tf.Scalar {
  expectTargets('boundaryLoss', targets, mask);
  const firsts = targets.map(([span]) => span.first);
  const lasts = targets.map(([span]) => span.last);
  return tidy(() => tf.add(crossEntropy(start, firsts, mask), crossEntropy(end, lasts, mask)));
}

const EXTENSION = 0.1;

/** Python's `round`, which the published labels use. */
const roundHalfToEven = (x: number): number => (x % 1 === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/** A span grown on both sides by a tenth of its length, as VSLNet's highlight is. It may pass the video's end. */
export function extendSpan({ first, last }: StepSpan): StepSpan {
  const margin = roundHalfToEven(EXTENSION * (last - first + 1));
  return { first: Math.max(first - margin, 0), last: last + margin };
}

/** `[B, steps]` flags: 1 inside any of a row's spans, and 0 elsewhere. */
export function spanFlags(targets: Targets, steps: number): tf.Tensor2D {
  const flags = new Float32Array(targets.length * steps);
  targets.forEach((spans, row) => {
    for (const { first, last } of spans) flags.subarray(row * steps, (row + 1) * steps).fill(1, first, last + 1);
  });
  return tf.tensor2d(flags, [targets.length, steps]);
}

/**
 * VSLNet's highlight loss: binary cross-entropy in which the steps of the true spans are positive and count double.
 * Each span first grows on both sides by a tenth of its length.
 *
 * @param logits - `[B, T]`.
 */
export function highlightLoss(logits: tf.Tensor2D, mask: Mask, targets: Targets): tf.Scalar {
  expectTargets('highlightLoss', targets, mask);
  const extended = targets.map((spans) => spans.map(extendSpan));
  return tidy(() => {
    const positive = spanFlags(extended, mask.shape[1]);
    return binaryCrossEntropy(logits, positive, mask, tf.add<tf.Tensor2D>(positive, 1));
  });
}
