import * as tf from '@tensorflow/tfjs';
import { relu } from './activations.js';
import { expectShapes, expectWeights } from './expect.js';
import type { Mask } from './mask.js';
import { tidy } from './tidy.js';

/** Options of {@link marginRankingLoss}. */
export interface MarginRankingLossOptions {
  /** `[B, T]`; only real steps are ranked. */
  readonly mask?: Mask;
  /** The lead that a score must have over that of a lower-rated step. Default 0.2. */
  readonly margin?: number;
}

/**
 * The hinge `max(0, margin + lower - higher)` on the scores of each two steps that are rated differently. It is averaged
 * over a row's pairs, and then over the batch. A row with no such pair counts as 0.
 *
 * @param scores - `[B, T]`.
 * @param ratings - For each row, a number or a flag for each step, as in `batch.saliency`. Steps that have none are not ranked.
 */
export function marginRankingLoss(
  scores: tf.Tensor2D,
  ratings: readonly (ArrayLike<number | boolean> | undefined)[],
  { mask, margin = 0.2 }: MarginRankingLossOptions = {},
): tf.Scalar {
  const { B, T } = expectShapes('marginRankingLoss', {
    scores: [scores, 'B T'],
    ratings: [{ shape: [ratings.length] }, 'B'],
    mask: [mask, 'B T'],
  });
  expectWeights('marginRankingLoss', { margin });
  const weights = new Float32Array(B * T * T); // [row, higher step, lower step]
  for (const [row, rated = []] of ratings.entries()) {
    if (rated.length > T)
      throw new RangeError(`marginRankingLoss: row ${row} has ${rated.length} ratings for ${T} steps.`);
    const steps = Array.from(rated, (_, step) => step).filter((step) => mask?.isReal(row, step) ?? true);
    const pairs: number[] = [];
    for (const higher of steps) {
      for (const lower of steps) if (rated[higher] > rated[lower]) pairs.push((row * T + higher) * T + lower);
    }
    for (const pair of pairs) weights[pair] = 1 / (pairs.length * B);
  }
  return tidy(() => {
    const shortfalls = tf.sub(tf.reshape(tf.add(scores, margin), [B, 1, T]), tf.reshape(scores, [B, T, 1]));
    return tf.sum(tf.mul(relu(shortfalls), tf.tensor3d(weights, [B, T, T])));
  });
}
