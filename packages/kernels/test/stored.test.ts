import * as tf from '@tensorflow/tfjs';
import { embedding, linear, Rng } from '@vtg/core';
import { describe, expect, test } from 'vitest';
import { install } from '../src/install.js';
import { expectAgreement, forAll, hosts, nativeHosts, wasmHosts } from './harness.js';
import { normals, testStoredKernels, weightOf, withStored } from './stored-cases.js';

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
  testStoredKernels({ expectAgreement, forAll }, dtype, tolerance);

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
