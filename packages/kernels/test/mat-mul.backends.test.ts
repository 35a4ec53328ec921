import * as tf from '@tensorflow/tfjs';
import { Rng } from '@vtg/core';
import { describe, expect, inject, test } from 'vitest';
import { expectClose } from '../../../test/close.js';

const rng = new Rng('matMul');
const random = (shape) =>
  tf.tensor(
    Float32Array.from({ length: tf.util.sizeFromShape(shape) }, () => rng.normal()),
    shape,
  );
const FLAGS = [
  [false, false],
  [false, true],
  [true, false],
  [true, true],
];

/** The product and the gradients of its weighted sum, in plain loops. */
async function byLoops(a, b, transposeA, transposeB, weights) {
  const [x, y, w] = await Promise.all([a, b, weights].map((tensor) => tensor.buffer()));
  const [out, dx, dy] = [weights, a, b].map(({ shape }) => tf.buffer(shape));
  const depth = a.shape.at(transposeA ? -2 : -1);
  for (let at = 0; at < out.size; at++) {
    const place = out.indexToLoc(at);
    const [row, column] = place.slice(-2);
    const batchIn = ({ shape }) => shape.slice(0, -2).map((size, axis) => place.at(axis - shape.length) % size);
    for (let k = 0; k < depth; k++) {
      const i = x.locToIndex([...batchIn(a), ...(transposeA ? [k, row] : [row, k])]);
      const j = y.locToIndex([...batchIn(b), ...(transposeB ? [column, k] : [k, column])]);
      out.values[at] += x.values[i] * y.values[j];
      dx.values[i] += w.values[at] * y.values[j];
      dy.values[j] += w.values[at] * x.values[i];
    }
  }
  return [out, dx, dy].map(({ values }) => values);
}

function factors(left, right, [rows, depth, columns], transposeA, transposeB) {
  const a = random([...left, ...(transposeA ? [depth, rows] : [rows, depth])]);
  const b = random([...right, ...(transposeB ? [columns, depth] : [depth, columns])]);
  return { a, b, weights: random([...tf.backend_util.assertAndGetBroadcastShape(left, right), rows, columns]) };
}

// The project named wasm is tfjs's own backend, which we do not set up.
describe.skipIf(inject('backend') === 'wasm')('stock matrix products', () => {
  test.each([
    [
      [2, 1],
      [2, 3],
      [4, 6, 2],
    ],
    [
      [2, 3],
      [2, 1],
      [4, 6, 2],
    ],
    [
      [2, 1],
      [1, 3],
      [3, 5, 7],
    ],
    [[3], [2, 1], [3, 5, 7]],
    [
      [2, 1, 2],
      [3, 1],
      [2, 3, 2],
    ],
    [[3], [], [2, 5, 7]],
    [[1], [3], [11, 5, 13]],
    [[1, 1], [], [2, 5, 3]],
  ])('matMul of batches %j and %j is right, with both gradients', async (left, right, sizes) => {
    for (const [transposeA, transposeB] of FLAGS) {
      const { a, b, weights } = factors(left, right, sizes, transposeA, transposeB);
      const product = (x, y) => tf.matMul(x, y, transposeA, transposeB);
      const before = tf.memory().numTensors;
      const actual = [product(a, b), ...tf.grads(product)([a, b], weights)];
      expect(tf.memory().numTensors).toBe(before + 3);
      expect(actual.map(({ shape }) => shape)).toEqual([weights.shape, a.shape, b.shape]);
      const expected = await byLoops(a, b, transposeA, transposeB, weights);
      for (const [at, tensor] of actual.entries()) expectClose(await tensor.data(), expected[at]);
    }
  });

  test.each([
    [[], [], [4, 6, 2], 'linear'],
    [[], [], [1, 5, 7], 'relu'],
    [[3], [3], [11, 5, 13], 'relu'],
    [[3], [], [2, 5, 7], 'linear'],
  ])('fused.matMul of batches %j and %j with a bias is right', async (left, right, sizes, activation) => {
    for (const [transposeA, transposeB] of FLAGS) {
      const { a, b, weights } = factors(left, right, sizes, transposeA, transposeB);
      const bias = random([sizes[2]]);
      const fused = (x, y, z) => tf.fused.matMul({ a: x, b: y, bias: z, transposeA, transposeB, activation });
      const apart = (x, y, z) =>
        tf.backend_util.applyActivation(tf.add(tf.matMul(x, y, transposeA, transposeB), z), activation);
      expectClose(await fused(a, b, bias).data(), await apart(a, b, bias).data());
      const gradientsOf = (op) => tf.grads(op)([a, b, bias], weights);
      if (left.length > right.length) expect(() => gradientsOf(fused)).toThrow('does not match the shape');
      else {
        const expected = gradientsOf(apart);
        for (const [at, gradient] of gradientsOf(fused).entries())
          expectClose(await gradient.data(), await expected[at].data());
      }
    }
  });

  test.each([
    [
      [2, 1],
      [2, 3],
    ],
    [
      [2, 1],
      [1, 2],
    ],
  ])('fused.matMul of batches %j and %j throws, since tfjs flattens them first', (left, right) => {
    const { a, b } = factors(left, right, [4, 6, 2]);
    expect(() => tf.fused.matMul({ a, b })).toThrow(/broadcast|shape/);
  });
});
