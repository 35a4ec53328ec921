import * as tf from '@tensorflow/tfjs';
import { embedding, gradients, linear, Rng, StoredWeight, tidy } from '@vtg/core';
import { packedBytes, packRows } from '@vtg/core/internal';
import { describe, expect, test } from 'vitest';

function normals(count, seed = 1) {
  const rng = new Rng(seed);
  return new Float32Array(count).map(() => rng.normal());
}

/** The root mean square of the difference, over that of `expected`. */
async function relativeError(actual, expected) {
  const [a, b] = await Promise.all([actual.data(), expected.data()]);
  return Math.hypot(...b.map((value, at) => value - a[at])) / Math.hypot(...b);
}

describe.each([
  ['f32', 1e-6],
  ['bf16', 3e-3],
  ['int8', 2e-2],
])('%s', (dtype, most) => {
  const [shape, values] = [[37, 83], normals(37 * 83)];

  test('linear, its gradient and embedding stay near those of the matrix, and leave no tensor', async () => {
    const [matrix, x] = [tf.tensor2d(values, shape), tf.tensor2d(normals(5 * 83, 2), [5, 83])];
    const before = tf.memory().numTensors;
    const weight = tidy(() => StoredWeight.from({ shape, values }, dtype));
    const results = (w) => {
      const { x: dx } = gradients(() => tf.sum(tf.square(linear(x, w))), { x }).gradients;
      return [linear(x, w), dx, embedding(w, [[36, 0, 16]])];
    };
    const [actual, expected] = [tidy(() => results(weight)), tidy(() => results(matrix))];
    for (const [at, result] of actual.entries()) {
      expect(result.shape).toEqual(expected[at].shape);
      expect(await relativeError(result, expected[at])).toBeLessThan(most);
    }
    tf.dispose([actual, expected]);
    weight.dispose();
    expect(tf.memory().numTensors).toBe(before);
    expect(() => linear(x, weight)).toThrow('has been disposed');
  });

  test('parts of 16 rows pack to the bytes of the whole', () => {
    const parts = [0, 16, 32].flatMap((row) => [...packRows(values.subarray(83 * row, 83 * (row + 16)), 83, dtype)]);
    expect(parts).toEqual([...packRows(values, 83, dtype)]);
    expect(parts).toHaveLength(packedBytes(shape, dtype));
  });
});

test('in int8, one huge input does not drown the others', async () => {
  // The huge input meets zeros, so the result is that of the small ones. Plain rounding would turn most of them to 0.
  const values = normals(32 * 128).map((value, at) => (at % 128 === 5 ? 0 : value));
  const x = tf.tensor2d(normals(128, 2).fill(100, 5, 6), [1, 128]);
  const weight = StoredWeight.from({ shape: [32, 128], values }, 'int8');
  expect(await relativeError(linear(x, weight), linear(x, tf.tensor2d(values, [32, 128])))).toBeLessThan(0.12);
});

test('bfloat16 rounds a tie to the even neighbour, and keeps NaN and infinity', async () => {
  const values = Float32Array.of(1 + 2 ** -8, 1 + 3 * 2 ** -8, 1 + 2 ** -8 + 2 ** -20, Number.NaN, -Infinity);
  const widened = await StoredWeight.from({ shape: [1, 5], values }, 'bf16')
    .toTensor()
    .data();
  expect([...widened]).toEqual([1, 1 + 2 ** -6, 1 + 2 ** -7, Number.NaN, -Infinity]);
});

test.each([
  [[2, 2], 'fp16', 'dtype must be one of f32, bf16, int8'],
  [[4], 'f32', 'must be a matrix'],
  [[2, 3], 'int8', '4 values do not fill [2, 3]'],
  [[1, 2 ** 17 + 1], 'int8', 'up to 131072 columns'],
])('it refuses four values as %o in %s', (shape, dtype, message) => {
  expect(() => StoredWeight.from({ shape, values: new Float32Array(4) }, dtype)).toThrow(message);
});
