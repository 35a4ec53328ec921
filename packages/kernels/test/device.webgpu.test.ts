import * as tf from '@tensorflow/tfjs';
import { linear } from '@vtg/core';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { expect, test } from 'vitest';

test("a tensor past the device's limit throws, and work goes on", async () => {
  const { maxTensorBytes } = await useWebGpu();
  const side = tf.ones([Math.ceil(Math.sqrt(maxTensorBytes / 4)) + 1, 1]);
  const before = tf.memory().numTensors;
  expect(() => linear(side, side)).toThrow(/tensor takes \d+ MB, and this WebGPU device allows/);
  expect(tf.memory().numTensors).toBe(before);
  expect(await tf.sum(side).array()).toBe(side.size);
});

test('freed buffers of ever new sizes do not pile up', async () => {
  for (let size = 2 ** 24; size < 2 ** 24 + 12; size++) {
    const last = tf.tidy(() => tf.slice(tf.fill([size], 3), size - 1, 1));
    expect(await last.array()).toEqual([3]);
  }
  expect(tf.memory().numBytesAllocatedInGPU).toBeLessThan(10 * 2 ** 26);
});

test.each([1, 7, 8, 14, 40])('addN sums %i tensors, though a shader binds few', async (count) => {
  const sum = tf.tidy(() => tf.addN(Array.from({ length: count }, (_, at) => tf.tensor([1, at]))));
  expect(await sum.array()).toEqual([count, (count * (count - 1)) / 2]);
});

// Last, because the backend stays failed.
test('after any other fault of the device, a read throws', async () => {
  const { device } = tf.backend();
  device.createBuffer({ size: 4, usage: 0 });
  await expect(tf.add(tf.ones([4]), 1).data()).rejects.toThrow('The WebGPU device failed');
});
