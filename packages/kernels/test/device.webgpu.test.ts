import * as tf from '@tensorflow/tfjs';
import { AdamW, attention, gradients, linear } from '@vtg/core';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { describe, expect, test } from 'vitest';
import { countDeviceCalls } from '../../../bench/speed/device-counts.mjs';
import { launcherOf } from '../src/gpu/install.js';
import { Reader } from '../src/gpu/reader.js';

test("a tensor past the device's limit throws, and work goes on", async () => {
  const { maxTensorBytes } = await useWebGpu();
  const side = tf.ones([Math.ceil(Math.sqrt(maxTensorBytes / 4)) + 1, 1]);
  const before = tf.memory().numTensors;
  expect(() => linear(side, side)).toThrow(/tensor takes \d+ MB, and this WebGPU device allows/);
  expect(tf.memory().numTensors).toBe(before);
  expect(await tf.sum(side).array()).toBe(side.size);
});

test('freed buffers of ever new sizes do not pile up', async () => {
  const { pool } = launcherOf(tf.backend()).runtime;
  const usage = GPUBufferUsage.STORAGE;
  const sizes = [8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56, 64, 80, 96].map((megabytes) => megabytes * 2 ** 20);
  for (const size of sizes) pool.releaseBuffer(pool.acquireBuffer(size, usage));
  expect(tf.memory().numBytesAllocatedInGPU).toBeLessThan(0.8 * sizes.reduce((sum, size) => sum + size));
  const { buffers } = await countDeviceCalls(() => pool.releaseBuffer(pool.acquireBuffer(sizes.at(-1) - 4000, usage)));
  expect(buffers).toBe(0);
});

test('an upload does not overtake a command that still has to read its buffer', async () => {
  const doubled = [1, 2, 3].map((value) => tf.tidy(() => tf.mul(tf.tensor([value]), 2)));
  expect(await tf.concat(doubled).array()).toEqual([2, 4, 6]);
});

test('reads that are asked for together make one trip, and outlive their tensors', async () => {
  let values: number[][];
  const read = (value) => {
    const tensor = tf.fill([2], value);
    const reading = tensor.array();
    tensor.dispose();
    return reading;
  };
  const { reads } = await countDeviceCalls(async () => {
    values = await Promise.all([1, 2, 3].map(read));
  });
  expect([reads, values.join(' ')]).toEqual([1, '1,1 2,2 3,3']);
});

test('weights that share a buffer after an update are tensors like any other', async () => {
  const weights = {
    a: tf.variable(tf.tensor([1, 2, 3])),
    b: tf.variable(tf.tensor([4, 5])),
    c: tf.variable(tf.tensor([6])),
  };
  using optimizer = new AdamW(weights);
  optimizer.step({ a: tf.ones([3]), b: tf.ones([2]), c: tf.ones([1]) }, 1);
  weights.a.dispose();
  const rounded = (values) => Array.from(values, Math.round);
  expect(rounded(await tf.add(weights.b, weights.c).data())).toEqual([8, 9]);
  expect(rounded(await weights.b.dataToGPU().tensorRef.data())).toEqual([3, 4]);
});

test('attention on 3,600 steps takes memory in proportion to its length, forward and backward', async () => {
  const { pool } = launcherOf(tf.backend()).runtime;
  async function peakBytes(steps) {
    const x = tf.fill([1, steps, 4], 0.5);
    const before = pool.numBytesUsed;
    pool.peak = before;
    const found = gradients(() => tf.mean(attention({ query: x, key: x, value: x })), { x });
    expect(await found.value.array()).toBeCloseTo(0.5, 4);
    tf.dispose([x, found]);
    return pool.peak - before;
  }
  const [short, long] = [await peakBytes(900), await peakBytes(3600)];
  expect(long).toBeLessThan(4.5 * short);
  expect(long).toBeLessThan(300 * 3600);
});

test.each([1, 7, 8, 14, 40])('addN sums %i tensors, though a shader binds few', async (count) => {
  const sum = tf.tidy(() => tf.addN(Array.from({ length: count }, (_, at) => tf.tensor([1, at]))));
  expect(await sum.array()).toEqual([count, (count * (count - 1)) / 2]);
});

test('a software adapter is refused on request', async () => {
  const { requestAdapter } = GPU.prototype;
  const infos = [
    { isFallbackAdapter: true },
    { vendor: 'google', architecture: 'swiftshader' },
    { device: 'llvmpipe-llvm-20' },
  ];
  const offer = (info) => {
    GPU.prototype.requestAdapter = async () => ({ info });
    return useWebGpu({ software: false }).finally(() => Object.assign(GPU.prototype, { requestAdapter }));
  };
  for (const info of infos) await expect(offer(info)).rejects.toThrow('the only WebGPU adapter here is a software one');
  expect((await offer({ vendor: 'nvidia', architecture: 'hopper' })).description).toBe('WebGPU on nvidia hopper');
});

describe('a read throws with the cause, and a new device can be started', () => {
  const broken = { name: 'broken', outputs: {}, inputs: {}, count: 1, body: 'let sum = misspelt;' };

  test.each([
    ['a lost device', ({ device }) => device.destroy(), /it was lost \(.*destroyed/i],
    ['a shader that does not compile', (backend) => launcherOf(backend).run(broken), /unresolved value 'misspelt'/],
    [
      'an allocation past a limit',
      ({ device }) => device.createBuffer({ size: device.limits.maxBufferSize + 4, usage: GPUBufferUsage.STORAGE }),
      /exceeds the max buffer size limit/,
    ],
  ])('after %s', async (_, spoil, cause) => {
    const sum = () => tf.add(tf.ones([2]), 1);
    const early = sum();
    spoil(tf.backend());
    for (const tensor of [sum(), early, early]) {
      const error = await tensor.data().catch((thrown) => thrown);
      expect([error.code, error.message]).toEqual(['SETUP', expect.stringMatching(cause)]);
    }
    await useWebGpu();
    early.dispose();
    expect(await linear(sum(), tf.ones([1, 2])).array()).toEqual([4]);
  });
});

test('a synchronous read gives what a working device wrote, and throws for zeros', async () => {
  const { runtime } = launcherOf(tf.backend());
  const reader = new Reader(runtime.commands, runtime.pool, runtime.faults);
  const [source, copy] = [tf.tensor([7, 8]), tf.fill([3], 0)];
  const read = (bytes) => reader.readNow(runtime.place(source.dataId), runtime.place(copy.dataId).buffer, () => bytes);
  const arrived = new Float32Array([0, 7, 8]);
  new Uint32Array(arrived.buffer)[0] = 1;
  expect([...new Float32Array(read(arrived.buffer))]).toEqual([7, 8]);
  expect(await copy.data()).toEqual(arrived);
  expect(() => read(new ArrayBuffer(12))).toThrow('a synchronous read did not arrive');
});

test('a fused result with no elements can be read, and used by stock ops', async () => {
  const empty = () => linear(tf.zeros([0, 3]), tf.ones([2, 3]));
  expect(await empty().data()).toEqual(new Float32Array());
  expect(await tf.add(empty(), 1).array()).toEqual([]);
  expect(await linear(empty(), tf.ones([1, 2])).array()).toEqual([]);
});
