import * as tf from '@tensorflow/tfjs';
import type { Tokens } from '../contracts.js';
import { Mask } from '../ops/mask.js';
import type { Sequence } from '../ops/sequence.js';
import { wholeBatch } from '../ranks/whole-batch.js';

const widened = (mask: Mask, steps: number): Mask =>
  Mask.from(mask.lengths.map((_, row) => Array.from({ length: steps }, (_, step) => mask.isReal(row, step))));

/** Pads a rank's rows as far as the whole batch is padded, since dropout counts the padding too. */
export function padAlike({ values, mask }: Sequence): Sequence {
  const steps = Math.max(...wholeBatch(mask.lengths));
  if (steps === mask.shape[1]) return { values: tf.clone(values), mask };
  const none: [number, number] = [0, 0];
  return { values: tf.pad(values, [none, [0, steps - mask.shape[1]], none]), mask: widened(mask, steps) };
}

/** {@link padAlike} for queries. */
export function padTokensAlike({ unknown, similarity, ...words }: Tokens): Tokens {
  const padded = padAlike(words);
  return {
    ...padded,
    ...(unknown && { unknown: widened(unknown, padded.mask.shape[1]) }),
    ...(similarity && { similarity: padAlike(similarity) }),
  };
}
