import * as tf from '@tensorflow/tfjs';
import { Rng } from '@vtg/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { upTo } from './agreement.js';
import { expectAgreement, forAll, hosts } from './harness.js';

const shape = fc
  .array(fc.constantFrom(1, 2, 3, 5, 17), { minLength: 1, maxLength: 4 })
  .filter((sizes) => tf.util.sizeFromShape(sizes) < 2000);

/** `sizes` with some axes shrunk to 1, and up to `droppable` leading ones dropped. */
const shrunk = (sizes, rng, droppable = sizes.length) =>
  sizes.map((size) => (rng.uniform() < 0.3 ? 1 : size)).slice(rng.uniform() < 0.5 ? 0 : rng.integer(0, droppable));

describe("each replacement of a tfjs kernel agrees with tfjs's cpu backend", () => {
  test.each(['add', 'sub', 'mul', 'div'])('%s with broadcasting', (name) =>
    forAll({ shape }, ({ shape, seed }) => {
      const rng = new Rng(seed);
      return {
        runs: [{ add: 'Add', sub: 'Sub', mul: 'Multiply', div: 'RealDiv' }[name]],
        shapes: [shrunk(shape, rng), shrunk(shape, rng)],
        op: ([a, b]) => tf[name](a, tf.add(tf.abs(b), 1)),
      };
    }),
  );

  test('sum over any axes', () =>
    forAll({ shape, keepDims: fc.boolean() }, ({ shape, keepDims, seed }) => {
      const axes = [...shape.keys()].filter((axis) => (seed >> axis) & 1);
      return { runs: ['Sum'], shapes: [shape], op: ([x]) => [tf.sum(x, axes, keepDims), tf.sum(x), tf.sum(x, -1)] };
    }));

  test('sum across the edges of its blocks', () =>
    expectAgreement({ runs: ['Sum'], shapes: [[70, 300]], op: ([x]) => [tf.sum(x), tf.sum(x, 0)], seed: 1 }));

  test('transpose', () =>
    forAll({ shape: fc.array(upTo(9), { minLength: 2, maxLength: 4 }) }, ({ shape, seed }) => ({
      runs: ['Transpose'],
      shapes: [shape],
      op: ([x]) => tf.transpose(x, new Rng(seed).shuffled([...shape.keys()])),
    })));

  test('slice, pad and tile', () =>
    forAll({ shape }, ({ shape, seed }) => {
      const rng = new Rng(seed);
      const begin = shape.map((size) => rng.integer(0, size - 1));
      const size = shape.map((whole, axis) => rng.integer(0, whole - begin[axis]) || -1);
      const paddings = shape.map(() => [rng.integer(0, 2), rng.integer(0, 1)]);
      const repeats = shape.map(() => rng.integer(1, 2));
      return {
        runs: ['PadV2', 'Tile'],
        shapes: [shape],
        op: ([x]) => [tf.slice(x, begin, size), tf.pad(x, paddings, 3), tf.tile(x, repeats)],
      };
    }));

  test('concat and split', () =>
    forAll({ shape, other: upTo(20) }, ({ shape, other, seed }) => {
      const axis = seed % shape.length;
      return {
        runs: ['Concat', 'SplitV'],
        shapes: [shape, shape.with(axis, other)],
        op: ([a, b]) => tf.split(tf.concat([a, b, a], axis), [1, other + 2 * shape[axis] - 2, 1], axis),
      };
    }));

  test('clone, cast and tanh', () =>
    forAll({ shape }, ({ shape }) => ({
      runs: ['Tanh'],
      shapes: [shape],
      op: ([x]) => [tf.clone(x), tf.cast(x, 'float32'), tf.tanh(x)],
    })));

  test('matMul, transposed or not', () =>
    forAll(
      { B: upTo(5), M: upTo(30), N: upTo(40), K: upTo(20), left: fc.boolean(), right: fc.boolean() },
      ({ B, M, N, K, left, right }) => ({
        runs: ['BatchMatMul'],
        shapes: [left ? [B, K, M] : [B, M, K], right ? [B, N, K] : [B, K, N]],
        op: ([a, b]) => tf.matMul(a, b, left, right),
      }),
    ));

  // tfjs is wrong here on every backend, so the oracle is a sum of products.
  test('matMul with some batch axes broadcast', () =>
    forAll({ batch: fc.array(upTo(3), { minLength: 1, maxLength: 2 }) }, ({ batch, seed }) => {
      const rng = new Rng(seed);
      return {
        runs: ['BatchMatMul'],
        shapes: [
          [...shrunk(batch, rng), 4, 6],
          [...shrunk(batch, rng), 6, 2],
        ],
        differentiate: false,
        op: ([a, b]) => tf.matMul(a, b),
        oracle: ([a, b]) => tf.sum(tf.mul(tf.expandDims(a, -1), tf.expandDims(b, -3)), -2),
      };
    }));

  test('the harness fails an example whose kernel did not run', () =>
    expect(
      expectAgreement({ runs: ['VtgActivation'], shapes: [[3]], op: ([x]) => tf.relu(x), seed: 1 }),
    ).rejects.toThrow(`what ran on ${hosts[0].label}`));

  test('empty tensors', () =>
    expectAgreement({
      runs: [],
      shapes: [
        [3, 0],
        [0, 5],
        [3, 2],
      ],
      differentiate: false,
      op: ([a, b, c]) => [
        tf.matMul(a, b),
        tf.sum(a, 1),
        tf.sum(b, 1),
        tf.add(a, 1),
        tf.transpose(a),
        tf.concat([a, c], 1),
      ],
      seed: 1,
    }));

  test('other types are left to tfjs', () =>
    expectAgreement({
      runs: [],
      shapes: [[3, 5]],
      differentiate: false,
      op: ([x]) => {
        const whole = tf.cast(tf.floor(tf.mul(x, 9)), 'int32');
        return [tf.add(whole, whole), tf.add(whole, x), tf.transpose(whole), tf.sum(whole, 1), tf.clone(whole)];
      },
      seed: 1,
    }));
});
