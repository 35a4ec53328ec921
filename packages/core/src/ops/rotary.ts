import * as tf from '@tensorflow/tfjs';
import { expectHeads, expectShapes } from './expect.js';
import { runFused } from './fused.js';

/**
 * The angles of {@link rotary}: `position · base^(-2i / headDim)` for each pair `i` of channels.
 *
 * @returns `[N, 2, headDim / 2]`: each position's cosines, then its sines.
 */
export function rotaryTurns(positions: readonly number[], headDim: number, base = 10_000): tf.Tensor3D {
  expectHeads('rotaryTurns', headDim, 2);
  const half = headDim / 2;
  const turns = new Float32Array(positions.length * headDim);
  for (let pair = 0; pair < half; pair++) {
    const frequency = base ** (-pair / half);
    for (const [row, position] of positions.entries()) {
      turns[row * headDim + pair] = Math.cos(position * frequency);
      turns[row * headDim + half + pair] = Math.sin(position * frequency);
    }
  }
  return tf.tensor3d(turns, [positions.length, 2, half]);
}

/**
 * Rotary positions, in Hugging Face's layout: in each head, channels `i` and `i + headDim / 2` turn as a point in a plane.
 *
 * @param x - `[N, heads · headDim]`.
 * @param turns - From {@link rotaryTurns}. They are constants, and get no gradient.
 */
export function rotary(x: tf.Tensor2D, turns: tf.Tensor3D): tf.Tensor2D {
  const { N, D, Half } = expectShapes('rotary', { x: [x, 'N D'], turns: [turns, 'N 2 Half'] });
  if (D % (2 * Half) !== 0) throw new RangeError(`rotary: a width of ${D} does not split into heads of ${2 * Half}.`);
  return runFused('VtgRotary', { x, turns }, {}, () => {
    const [first, second] = tf.split(tf.reshape(x, [N, -1, 2 * Half]), 2, 2);
    const [cosine, sine] = tf.split(turns, 2, 1);
    const turned = [
      tf.sub(tf.mul(first, cosine), tf.mul(second, sine)),
      tf.add(tf.mul(second, cosine), tf.mul(first, sine)),
    ];
    return tf.reshape<tf.Rank.R2>(tf.concat(turned, 2), [N, D]);
  });
}
