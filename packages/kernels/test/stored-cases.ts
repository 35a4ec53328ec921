import { embedding, linear, Rng, StoredWeight } from '@vtg/core';
import { storedLinear } from '@vtg/core/internal';
import fc from 'fast-check';
import { test } from 'vitest';
import { upTo } from './agreement.js';

export const normals = (count, seed) => {
  const rng = new Rng(seed);
  return new Float32Array(count).map(() => rng.normal());
};

export const weightOf = (shape, dtype, seed = 1) =>
  StoredWeight.from({ shape, values: normals(shape[0] * shape[1], seed).map((w) => w / Math.sqrt(shape[1])) }, dtype);

let latest: StoredWeight | undefined;

/** The harness takes gradients after an op returns. So packed bytes, which they read, are freed only at the next call. */
export function withStored(described, op) {
  const weight = weightOf(...described);
  const result = op(weight);
  (weight.held ? latest : weight)?.dispose();
  if (weight.held) latest = weight;
  return result;
}

/** The tests that hold a backend's kernels for one type of stored weight to the widened weight. */
export function testStoredKernels({ expectAgreement, forAll }, dtype, tolerance) {
  const product = ({ rows, inputs, outputs, bias, seed }) => ({
    shapes: [[rows, inputs], bias && [outputs]],
    op: ([x, b]) => withStored([[outputs, inputs], dtype, seed], (weight) => linear(x, weight, b || undefined)),
    runs: ['VtgStoredLinear'],
    tolerance,
    seed,
  });

  test('linear agrees with the widened weight, and so does its gradient', () =>
    forAll({ rows: upTo(30), inputs: upTo(150), outputs: upTo(110), bias: fc.boolean() }, product, 12));

  test.each([
    [1, 300, 270],
    [260, 70, 33],
    [14, 270, 300],
  ])('%i rows of %i inputs and %i outputs cross the blocks', (rows, inputs, outputs) =>
    expectAgreement(product({ rows, inputs, outputs, bias: true, seed: 3 })),
  );

  test('an activation and a residual follow the product', () =>
    forAll(
      { rows: upTo(30), outputs: upTo(70), activation: fc.constantFrom(undefined, 'gelu', 'geluTanh') },
      ({ rows, outputs, activation, seed }) => ({
        shapes: [[2, rows, 37], [outputs], [2, rows, outputs]],
        op: ([x, bias, residual]) =>
          withStored([[outputs, 37], dtype, seed], (weight) => storedLinear(x, weight, { bias, activation, residual })),
        runs: ['VtgStoredLinear'],
        differentiate: dtype !== 'int8' || !activation,
        tolerance,
      }),
      6,
    ));

  test('embedding gives its rows', () =>
    forAll(
      { count: upTo(40), dim: upTo(150), ids: fc.array(fc.nat(), { minLength: 1 }) },
      ({ count, dim, ids, seed }) => ({
        shapes: [],
        op: () =>
          withStored([[count, dim], dtype, seed], (table) =>
            embedding(
              table,
              ids.map((id) => id % count),
            ),
          ),
        runs: ['VtgStoredRows'],
        differentiate: false,
      }),
      10,
    ));
}
