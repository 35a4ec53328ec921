import * as tf from '@tensorflow/tfjs';
import { expectHeads, expectShapes } from './expect.js';
import { runFused } from './fused.js';

/** Stretches rotary positions over a longer context than a model was first trained on. */
export interface RopeScaling {
  /** `[headDim / 2]`: what the angles of each pair of channels are divided by. */
  readonly divisors: readonly number[];
  /** Multiplies the cosines and the sines. Default 1. */
  readonly magnitude?: number;
}

/**
 * The angles of {@link rope}: `position · base^(-2i / headDim)` for each pair `i` of channels.
 *
 * @returns `[N, 2, headDim / 2]`: each position's cosines, then its sines.
 */
export function ropeTable(
  positions: readonly number[],
  headDim: number,
  base = 10_000,
  scaling?: RopeScaling,
): tf.Tensor3D {
  expectHeads('ropeTable', headDim, 2);
  const half = headDim / 2;
  const { divisors, magnitude = 1 } = scaling ?? {};
  if (divisors && divisors.length !== half)
    throw new RangeError(`ropeTable: heads of ${headDim} need ${half} divisors, but there are ${divisors.length}.`);
  const table = new Float32Array(positions.length * headDim);
  for (let pair = 0; pair < half; pair++) {
    const frequency = base ** (-pair / half) / (divisors?.[pair] ?? 1);
    for (const [row, position] of positions.entries()) {
      table[row * headDim + pair] = magnitude * Math.cos(position * frequency);
      table[row * headDim + half + pair] = magnitude * Math.sin(position * frequency);
    }
  }
  return tf.tensor3d(table, [positions.length, 2, half]);
}

/**
 * Rotary position embedding (RoPE), in Hugging Face's layout: in each head, channels `i` and `i + headDim / 2` rotate
 * as a point in a plane.
 *
 * @param x - `[N, heads · headDim]`.
 * @param table - From {@link ropeTable}. It is a constant, and gets no gradient.
 */
export function rope(x: tf.Tensor2D, table: tf.Tensor3D): tf.Tensor2D {
  const { N, D, Half } = expectShapes('rope', { x: [x, 'N D'], table: [table, 'N 2 Half'] });
  if (D % (2 * Half) !== 0) throw new RangeError(`rope: a width of ${D} does not split into heads of ${2 * Half}.`);
  return runFused('VtgRotary', { x, table }, {}, () => {
    const [first, second] = tf.split(tf.reshape(x, [N, -1, 2 * Half]), 2, 2);
    const [cosine, sine] = tf.split(table, 2, 1);
    const rotated = [
      tf.sub(tf.mul(first, cosine), tf.mul(second, sine)),
      tf.add(tf.mul(second, cosine), tf.mul(first, sine)),
    ];
    return tf.reshape<tf.Rank.R2>(tf.concat(rotated, 2), [N, D]);
  });
}
