import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { describe, expect, test } from 'vitest';
import { install } from '../src/install.js';
import { hosts, nativeHosts, wasmHosts } from './harness.js';

describe.each(hosts.map((host) => [host.label, host]))('the %s kernels', (_, host) => {
  const run = (name, shapes, attrs = {}) =>
    tf.tidy(() => {
      const inputs = Object.entries(shapes).map(([input, shape]) => [input, tf.ones(shape)]);
      return tf.engine().runKernel(name, Object.fromEntries(inputs), attrs);
    });
  const qkv = { query: [1, 2, 4], key: [1, 3, 4], value: [1, 3, 4] };

  test.each([
    ['VtgLinear', { x: [2, 3], weight: [4, 5] }, {}, /needs 10 float32 values/],
    ['VtgLinear', { x: [2, 3], weight: [4, 3], bias: [3] }, {}, /needs 4 float32 values/],
    ['VtgLayerNorm', { x: [2, 3], weight: [2], bias: [3] }, { epsilon: 1 }, /needs 3/],
    ['VtgEmbedding', { table: [4, 2] }, { ids: [4] }, /from 0 to 3, but is 4/],
    ['VtgEmbedding', { table: [4, 2] }, { ids: [-1] }, /from 0 to 3, but is -1/],
    ['VtgCrossEntropy', { logits: [1, 3] }, { labels: [3] }, /from 0 to 2/],
    ['VtgCrossEntropy', { logits: [2, 3] }, { labels: [0] }, /needs 2/],
    ['VtgAttention', qkv, { heads: 3, scale: 1 }, /head's width/],
    ['VtgAttention', qkv, { heads: 4, keyHeads: 3, scale: 1 }, /heads to a key head/],
    ['VtgAttention', qkv, { heads: 0, scale: 1 }, /number of heads/],
    ['VtgAttention', { ...qkv, key: [1, 2, 4] }, { heads: 1, scale: 1 }, /needs 12/],
    ['VtgAttention', qkv, { heads: 1, scale: 1, mask: vtg.Mask.fromLengths([1], 2) }, /needs 3/],
    ['VtgDepthwiseConv1d', { x: [1, 2, 3], weight: [3, 1, 3] }, { dilation: 2 ** 30 }, /dilation/],
    ['VtgDropout', { x: [3], residual: [2] }, { seed: 1, threshold: 1, scale: 1 }, /needs 3/],
    ['VtgActivation', { x: [3] }, { kind: 'swish' }, /activation/],
    ['PadV2', { x: [5] }, { paddings: [[-2, 0]], constantValue: 0 }, /view's start/],
  ])(
    'refuse a call of %s that would leave its buffers, and leak nothing (%#)',
    async (name, shapes, attrs, message) => {
      await install({}, host);
      const buffers = tf.backend().numDataIds();
      expect(() => run(name, shapes, attrs)).toThrow(message);
      expect(tf.backend().numDataIds()).toBe(buffers);
    },
  );

  test('pass NaN on, so that a diverged run is seen', async () => {
    await install({}, host);
    const x = tf.tensor3d([[[1, Number.NaN, 2]]]);
    const ones = tf.ones([3]);
    const results = {
      ...Object.fromEntries(
        ['relu', 'gelu', 'sigmoid', 'silu', 'tanh', 'softmax', 'logSoftmax'].map((name) => [name, vtg[name](x)]),
      ),
      layerNorm: vtg.layerNorm(x, ones, ones),
      attention: vtg.attention({ query: x, key: tf.onesLike(x), value: tf.onesLike(x) }),
      crossEntropy: vtg.crossEntropy(tf.reshape(x, [1, 3]), [0]),
    };
    expect(Object.keys(results).filter((name) => !results[name].dataSync().some(Number.isNaN))).toEqual([]);
  });

  test("work with tfjs's own tf.grads, and refuse a second derivative", async () => {
    await install({}, host);
    const x = tf.tensor3d([
      [
        [1, 2],
        [3, -1],
      ],
    ]);
    const loss = (query) => tf.sum(tf.square(vtg.attention({ query, key: query, value: vtg.gelu(query) })));
    const own = vtg.gradients(() => loss(x), { x }).gradients.x;
    expect(tf.grad(loss)(x).arraySync()).toEqual(own.arraySync());
    expect(() => tf.grad(tf.grad(vtg.gelu))(x)).toThrow(/VtgActivationGradient/);
  });
});

test.each(nativeHosts)('the addon refuses a buffer outside the heap ($label)', (host) => {
  const copyOf = (offset, bytes) => Float64Array.of(2, 1, 2, 1, 4, 4, offset, bytes, 0);
  const heap = new Uint8Array(64);
  expect(host.run(heap, copyOf(60, 4))).toBe(true);
  for (const call of [copyOf(60, 8), copyOf(-4, 4), copyOf(2, 4), copyOf(Number.NaN, 4), copyOf(60, 4).slice(0, 6)]) {
    expect(() => host.run(heap, call)).toThrow(/malformed or leaves the heap/);
  }
});

test.each(wasmHosts)("the wasm module has no data that would overwrite tfjs's ($label)", async ({ module }) => {
  const memory = new WebAssembly.Memory({ initial: 4, maximum: 4, shared: true });
  const bytes = new Uint8Array(memory.buffer).fill(7);
  await WebAssembly.instantiate(module, { env: { memory } });
  expect(bytes.every((byte) => byte === 7)).toBe(true);
});
