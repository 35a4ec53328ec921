import * as tf from '@tensorflow/tfjs';
import { embedding, linear, Rng, StoredWeight } from '@vtg/core';
import { storedLinear } from '@vtg/core/internal';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { install } from '../src/install.js';
import { expectAgreement, forAll, hosts, nativeHosts, upTo, wasmHosts } from './harness.js';

const normals = (count, seed) => {
  const rng = new Rng(seed);
  return new Float32Array(count).map(() => rng.normal());
};

const weightOf = (shape, dtype, seed = 1) =>
  StoredWeight.from({ shape, values: normals(shape[0] * shape[1], seed).map((w) => w / Math.sqrt(shape[1])) }, dtype);

let latest: StoredWeight | undefined;

/** The harness takes gradients after an op returns. So packed bytes, which they read, are freed only at the next call. */
function withStored(described, op) {
  const weight = weightOf(...described);
  const result = op(weight);
  (weight.held ? latest : weight)?.dispose();
  if (weight.held) latest = weight;
  return result;
}

/** The Hadamard matrix of order 64, by its definition. */
const hadamard = (i, j) => ([...(i & j).toString(2)].filter((bit) => bit === '1').length % 2 ? -1 : 1);
const HADAMARD = Array.from({ length: 64 }, (_, i) => Array.from({ length: 64 }, (_, j) => hadamard(i, j)));

/**
 * Rows that survive rounding unchanged, with 7 bits or 8, so that an int8 product must be exact. Their rotation is -1, 0
 * or 1 times a scale, which differs from row to row.
 */
function exactRows(rows, blocks, seed) {
  const rng = new Rng(seed);
  const row = () => {
    const scale = 2 ** rng.integer(-6, 0);
    return Array.from({ length: blocks }, () => {
      const levels = HADAMARD.map(() => rng.integer(-1, 1) * scale);
      return HADAMARD.map((signs) => signs.reduce((sum, sign, at) => sum + sign * levels[at], 0) / 8);
    }).flat();
  };
  return tf.tensor2d(Array.from({ length: rows }, row));
}

describe.each(['f32', 'bf16', 'int8'])('a weight stored as %s', (dtype) => {
  // Rounding the input to 8 bits moves a result of size 1 by 0.01 or so. Relaxed SIMD has 7, so twice the step.
  const tolerance = dtype === 'int8' ? ({ label }) => (label.includes('relaxed') ? 0.12 : 0.06) : undefined;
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

  test.each(hosts.map((host) => [host.label, host]))(
    'on %s, a row does not depend on the others, and NaN is passed on',
    async (_, host) => {
      await install({}, host);
      const weight = weightOf([50, 70], dtype);
      const rows = [normals(70, 1), normals(70, 2).fill(Number.NaN, 69), new Float32Array(70)].map((row) => [...row]);
      const [first, spoilt, zero] = tf.tidy(() => linear(tf.tensor2d(rows), weight).arraySync());
      expect(first).toEqual(tf.tidy(() => linear(tf.tensor1d(rows[0]), weight).arraySync()));
      expect(spoilt.every(Number.isNaN)).toBe(true);
      expect(zero.every((value) => value === 0)).toBe(true);
      weight.dispose();
    },
  );
});

test.each([
  [1, 2, 100],
  [3, 1, 17],
  [7, 3, 49],
  [29, 2, 75],
  [250, 1, 20],
  [20, 10, 400],
  [75, 90, 5],
])('int8 is exact for %i rows of %i blocks that need no rounding, with %i outputs', (rows, blocks, outputs) =>
  expectAgreement({
    shapes: [],
    op: () => withStored([[outputs, 64 * blocks], 'int8'], (weight) => linear(exactRows(rows, blocks, 1), weight)),
    runs: ['VtgStoredLinear'],
    differentiate: false,
    seed: rows,
  }),
);

test.runIf(nativeHosts.length > 0)(
  'native kernels keep a weight outside the heap, and wasm ones can still use it',
  async () => {
    await install({}, nativeHosts[0]);
    const weight = weightOf([9, 5], 'bf16');
    expect(weight.held.view().buffer).not.toBe(tf.backend().wasm.HEAPU8.buffer);
    const rows = () => tf.tidy(() => embedding(weight, [8, 0]).arraySync());
    const native = rows();
    await install({}, wasmHosts[0]);
    expect(rows()).toEqual(native);
  },
);

test.each([...wasmHosts, ...nativeHosts.slice(-1)])(
  'a product that is cut into more parts than there are threads gives the same bits ($label)',
  async (host) => {
    const results = [];
    const partsSeen = [];
    // Fewer threads after more leaves a native worker that must stay out.
    for (const threads of [1, 3, 2]) {
      const run = (heap, call, ...rest) => {
        partsSeen[threads] = call[1];
        return host.run(heap, call, ...rest);
      };
      await install({}, { kernels: host.kernels, allocate: host.allocate, threads, run });
      using weight = weightOf([700, 640], 'int8');
      const y = tf.tidy(() => linear(tf.tensor2d(normals(450 * 640, 2), [450, 640]), weight).dataSync());
      results.push(Buffer.from(y.buffer));
    }
    expect(partsSeen[3]).toBeGreaterThan(3);
    expect(results.map((bits) => bits.equals(results[0]))).toEqual([true, true, true]);
  },
);
