import '../../../test/seed-properties.js';
import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { storedLinear } from '@vtg/core/internal';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { adamwUpdateAll } from '../../core/src/ops/updates.js';
import { launcherOf } from '../src/gpu/install.js';
import { GpuLauncher } from '../src/gpu/launcher.js';
import { weightMemoryOf } from '../src/gpu/weight-memory.js';
import { expectedOf, expectResults, maskOf, propertiesOf, upTo } from './agreement.js';
import { testFusedKernels } from './fused-cases.js';
import { watchLaunches } from './launches.js';
import { testStoredKernels, weightOf, withStored } from './stored-cases.js';

const backend = tf.backend();
const launcher = launcherOf(backend);
const { runtime } = launcher;
watchLaunches('webgpu', GpuLauncher);

// New memory holds NaN, so that an element that a kernel fails to write cannot be right by chance.
const { acquireBuffer } = runtime.pool;
runtime.pool.acquireBuffer = (bytes, usage) => {
  const buffer = acquireBuffer.call(runtime.pool, bytes, usage);
  runtime.commands.submit();
  backend.queue.writeBuffer(buffer, 0, new Float32Array(bytes / 4).fill(Number.NaN));
  return buffer;
};

async function expectAgreement(example) {
  const expected = await expectedOf(example).finally(() => tf.setBackend('webgpu'));
  await expectResults(example, expected, { label: 'WebGPU' });
}

// A software adapter takes long to compile a shader, and Chromium's longest.
const forAll = propertiesOf(expectAgreement, globalThis.document ? 0.08 : 0.2);
const harness = { expectAgreement, forAll };

/** Changes a field for the length of a test. */
function override(object, name, value) {
  const old = object[name];
  object[name] = value;
  onTestFinished(() => {
    object[name] = old;
  });
}

describe('each fused kernel agrees with its portable form', () => {
  testFusedKernels(harness);

  const linear = ([x, weight, bias]) => vtg.linear(x, weight, bias);
  const attention = ({ B = 1, heads = 1, T, S, D, E, ...options }) => ({
    runs: ['VtgAttention'],
    shapes: [
      [B, T, heads * D],
      [B, S, heads * D],
      [B, S, heads * E],
    ],
    op: ([query, key, value], ctx) => vtg.attention({ query, key, value, heads, ...options }, ctx),
    seed: 1,
  });

  test('linear in large tiles', () =>
    expectAgreement({
      runs: ['VtgLinear'],
      shapes: [[66, 20], [16_260, 20], [16_260]],
      op: linear,
      seed: 1,
      differentiate: false,
    }));

  test('linear on aligned rows, whose gradients are sums of many', () =>
    expectAgreement({ runs: ['VtgLinear'], shapes: [[4200, 8], [12, 8], [12]], op: linear, seed: 1, tolerance: 3e-4 }));

  test('more workgroups than fit along one axis', () =>
    expectAgreement({
      runs: ['VtgSoftmax'],
      shapes: [[33_000, 2]],
      op: ([x]) => vtg.softmax(x),
      seed: 1,
      differentiate: false,
    }));

  test('norms and softmax of long rows', () =>
    expectAgreement({
      runs: ['VtgLayerNorm', 'VtgSoftmax'],
      shapes: [[2, 4100], [4100], [4100]],
      op: ([x, weight, bias]) => [vtg.layerNorm(x, weight, bias), vtg.softmax(x)],
      seed: 1,
    }));

  test('attention with heads too wide for the registers', () =>
    expectAgreement(attention({ T: 3, S: 5, D: 132, E: 135 })));

  test('causal attention whose keys are shared among threads, some of which see none', () =>
    expectAgreement(
      attention({
        B: 3,
        heads: 2,
        T: 2,
        S: 70,
        D: 8,
        E: 8,
        causal: true,
        dropout: 0.3,
        keyMask: vtg.Mask.fromLengths([70, 9, 0]),
      }),
    ));

  test('an LSTM with more units than lanes', () =>
    expectAgreement({
      runs: ['VtgLstm'],
      shapes: [
        [2, 3, 2],
        [520, 2],
        [520, 130],
      ],
      scale: 0.2,
      op: ([values, input, hidden]) => vtg.lstm({ values, mask: maskOf('holes', 2, 3, 1) }, { input, hidden }).values,
      seed: 1,
    }));

  test('an embedding of more ids than travel with the uniforms', () =>
    expectAgreement({
      runs: ['VtgEmbedding'],
      shapes: [[50, 2]],
      op: ([table]) =>
        vtg.embedding(
          table,
          Array.from({ length: 17_000 }, (_, at) => (7 * at) % 47),
        ),
      seed: 1,
    }));

  /** Two updates, of which the second finds the weights in their slabs. */
  const adamw = ({ sizes, clip, spoil = 0 }) => ({
    runs: ['VtgAdamWAll'],
    shapes: sizes.flatMap((size) => [[size], [size], [2, size]]),
    differentiate: false,
    op(tensors) {
      const each = sizes.map((_, at) => ({ rate: 0.1 / (1 + at), weightDecay: 0.3 * (at % 2), step: 1 + at }));
      const steps = { beta1: 0.8, beta2: 0.95, epsilon: 0.01, gradientScale: 0.5, clip, each };
      const update = (weightOf, momentsOf, shift) =>
        adamwUpdateAll(
          sizes.map((_, at) => ({
            weight: weightOf(at),
            gradient: tf.add(tensors[3 * at + 1], shift),
            moments: momentsOf(at),
          })),
          steps,
        );
      const first = update(
        (at) => tensors[3 * at],
        (at) => tf.abs(tensors[3 * at + 2]),
        0,
      );
      const second = update(
        (at) => first[at],
        (at) => first[sizes.length + at],
        spoil,
      );
      return [...first, ...second.slice(0, -1)];
    },
    seed: 1,
  });

  test.each([undefined, 0, 1, 1e3])('AdamW over all weights, with a clip of %s', (clip) =>
    forAll(
      { sizes: fc.array(upTo(200), { minLength: 1, maxLength: 16, size: 'max' }) },
      ({ sizes }) => adamw({ sizes, clip }),
      10,
    ),
  );

  test.each([Number.NaN, Infinity])('AdamW changes nothing if a gradient is %d', (spoil) =>
    expectAgreement(adamw({ sizes: [3, 70], clip: 1, spoil })),
  );

  test('AdamW over more weights than one buffer holds', () => {
    override(runtime, 'mostBytes', 2048);
    return expectAgreement(adamw({ sizes: [100, 3, 64, 250, 1], clip: 1 }));
  });
});

describe.each(['f32', 'bf16', 'int8'])('a weight stored as %s', (dtype) => {
  testStoredKernels(harness, dtype);

  test.each([2, 9])('is split under the limit, and serves %i rows', (rows) => {
    override(backend, 'weightMemory', weightMemoryOf(runtime, 2500));
    return expectAgreement({
      runs: ['VtgStoredLinear'],
      shapes: [[rows, 36], [75], [rows, 75]],
      op: ([x, bias, residual]) =>
        withStored([[75, 36], dtype], (weight) => {
          if (weight.held) expect(weight.held.parts.length).toBeGreaterThan(2);
          return [
            storedLinear(x, weight, { bias, residual }),
            vtg.embedding(weight, [74, 0, 33, 16]),
            weight.toTensor(),
          ];
        }),
      seed: 1,
    });
  });

  test('serves WebGPU if it was stored for the CPU, and says why it cannot serve the CPU', async () => {
    using here = weightOf([5, 7], dtype);
    override(backend, 'weightMemory', { ...backend.weightMemory, hold: (bytes) => ({ view: () => bytes, free() {} }) });
    using onHost = weightOf([5, 7], dtype);
    const productOf = (weight) => vtg.linear(tf.ones([2, 7]), weight).data();
    expect(await productOf(onHost)).toEqual(await productOf(here));
    await tf.setBackend('cpu');
    onTestFinished(() => tf.setBackend('webgpu'));
    expect(() => productOf(here)).toThrow('is on a GPU that is not the active backend');
  });
});

test('the kernels pass NaN on, so that a diverged run is seen', async () => {
  const [x, ones] = [tf.tensor3d([[[1, Number.NaN, 2]]]), tf.ones([3])];
  const results = {
    ...Object.fromEntries(['relu', 'gelu', 'sigmoid', 'silu', 'tanh', 'softmax'].map((name) => [name, vtg[name](x)])),
    layerNorm: vtg.layerNorm(x, ones, ones),
    attention: vtg.attention({ query: x, key: tf.onesLike(x), value: tf.onesLike(x) }),
    crossEntropy: vtg.crossEntropy(tf.reshape(x, [1, 3]), [0]),
  };
  for (const [name, result] of Object.entries(results))
    expect((await result.data()).some(Number.isNaN), name).toBe(true);
});
