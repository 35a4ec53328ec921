// `node check.mjs TEXT`, under an emulator: the built package starts, its description has that text, and it is right.
import assert from 'node:assert/strict';
import * as tf from '@tensorflow/tfjs';
import { linear, StoredWeight } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';

const { description } = await useFastBackend({ threads: 2 });
console.log(description);
assert.ok(description.includes(process.argv[2]), `The description lacks "${process.argv[2]}".`);
await assert.rejects(useFastBackend({ kernels: 'avx512' }), { code: 'SETUP' });

// Enough work for both threads. Row i of the weight is all i + 1, which each type holds almost exactly.
const [rows, depth] = [192, 256];
const values = Float32Array.from({ length: rows * depth }, (_, at) => Math.floor(at / depth) + 1);
const shape = [rows, depth];
const stored = ['f32', 'bf16', 'int8'].map((dtype) => StoredWeight.from({ shape, values }, dtype));
for (const weight of [tf.tensor(values, shape), ...stored]) {
  const sums = linear(tf.ones([40, depth]), weight).dataSync();
  const isRight = sums.every((sum, at) => Math.abs(sum / depth / ((at % rows) + 1) - 1) < 1e-3);
  assert.ok(isRight, `The product with ${weight.dtype} weights is wrong.`);
}
