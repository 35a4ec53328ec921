import { availableParallelism } from 'node:os';
import * as tf from '@tensorflow/tfjs';
import { attention, gradients, linear } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';
import { useFastBackend as useInBrowser } from '../src/browser.js';
import { loadNativeHost } from '../src/node/native-host.js';

test("it selects the wasm backend, says what runs, and leaves the process's handlers alone", async () => {
  const handlers = () => ['uncaughtException', 'unhandledRejection'].map((event) => process.listeners(event));
  const before = handlers();
  expect(tf.getKernel('VtgLinear', 'wasm')).toBeUndefined();
  const active = await useFastBackend({ kernels: 'wasm' });
  const threads = Math.min(availableParallelism(), 8);
  const build = Number.parseInt(process.versions.node, 10) >= 22 ? 'relaxed SIMD' : 'SIMD';
  const description = expect.stringMatching(
    `^wasm ${build} kernels on ${threads} threads?, because that is what was asked for$`,
  );
  expect(active).toEqual({ kernels: 'wasm', threads, description });
  expect(tf.getBackend()).toBe('wasm');
  expect(tf.getKernel('VtgLinear', 'wasm')).toBeDefined();
  expect(handlers()).toEqual(before);
});

test('it says why the native kernels are not in use, and throws if they were asked for', async () => {
  expect((await useInBrowser({ threads: 1 })).description).toMatch(
    /SIMD kernels on 1 thread, because the native kernels need Node$/,
  );
  await expect(useInBrowser({ kernels: 'avx2' })).rejects.toThrow('the avx2 kernels cannot run, because');
  expect(loadNativeHost(undefined, {})).toMatch(/not built with a C compiler for \w+-\w+/);
  expect(loadNativeHost(import.meta.filename, {})).toMatch(/did not load/);
});

test.each([{ threads: 0 }, { threads: 1.5 }, { threads: 65 }, { kernels: 'sse2' }])('it refuses %o', (options) =>
  expect(useFastBackend(options)).rejects.toThrow(/useFastBackend: (threads|kernels) must be/),
);

test('attention over an hour of steps needs no memory for its scores', async () => {
  await useFastBackend();
  const x = tf.ones([1, 3600, 32]);
  const before = tf.backend().wasm.HEAPU8.length;
  const { value } = gradients(() => tf.sum(attention({ query: x, key: x, value: x, heads: 2 })), { x });
  expect(value.arraySync()).toBeCloseTo(x.size, 0);
  expect(tf.backend().wasm.HEAPU8.length - before).toBeLessThan(3600 * 3600);
});

test('a full heap is an error, after which work goes on, also above 2 GB', async () => {
  const { wasm } = tf.backend();
  // The blocks are never touched, so they take no real memory.
  const blocks = [wasm._malloc(2 ** 30), wasm._malloc(2 ** 30), wasm._malloc(2 ** 30)];
  for (const kernels of ['wasm', undefined]) {
    await useFastBackend({ kernels });
    const outer = (size) => tf.tidy(() => linear(tf.ones([size, 1]), tf.ones([size, 1])));
    const tensors = tf.memory().numTensors;
    expect(() => outer(2 ** 14)).toThrow('The 4 GB tensor heap has no room for 1024 MB more');
    expect(() => outer(2 ** 15)).toThrow(
      expect.objectContaining({ code: 'TOO_LARGE', message: expect.stringContaining('no room for 4096 MB more') }),
    );
    expect(tf.memory().numTensors).toBe(tensors);
    const high = outer(2 ** 12);
    expect(tf.backend().getMemoryOffset(high.dataId)).toBeGreaterThan(2 ** 31);
    expect(tf.sum(high).arraySync()).toBe(2 ** 24);
    high.dispose();
  }
  for (const block of blocks) wasm._free(block);
});
