import * as tf from '@tensorflow/tfjs';
import {
  AttentionPool,
  asLayer,
  Conv1d,
  dropout,
  LayerNorm,
  Linear,
  Mask,
  Mlp,
  Module,
  meanPool,
  TransformerEncoderLayer,
  tidy,
  VslNet,
} from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';

// `fit` runs tfjs's own tape, not `gradients`, so the fused kernels are the case to test.
await useFastBackend();

const noise = (shape, seed = 1) => tf.randomNormal(shape, 0, 1, 'float32', seed);
const numbers = async (tensor) => Array.from(await tensor.data());
const linear = (inputDim = 3, outputDim = 2) => new Linear({ inputDim, outputDim, seed: 1 });
const convolution = () => new Conv1d({ inputDim: 3, outputDim: 4, kernelSize: 3, seed: 2 });

/** Random rows of these lengths, padded with `padding`. */
function padded(lengths, dim, padding = 0) {
  const mask = Mask.fromLengths(lengths);
  const real = tf.expandDims(mask.toTensor(), 2);
  return { values: tf.add(tf.mul(noise([...mask.shape, dim], dim), real), tf.mul(tf.sub(1, real), padding)), mask };
}

function compiled(layers, optimizer = tf.train.sgd(0.1)) {
  const model = tf.sequential({ layers });
  model.compile({ optimizer, loss: 'meanSquaredError' });
  return model;
}

/** The paths of the weights that `work` changes. */
async function changedBy(module, work) {
  const before = await module.weights();
  await work();
  const after = await module.weights();
  return Object.keys(after).filter((path) => after[path].values.some((x, at) => x !== before[path].values[at]));
}

describe('fit', () => {
  test('teaches the module itself, which outlives the model', async () => {
    const module = linear(3, 1);
    const model = compiled([asLayer(module, { inputShape: [3] })], tf.train.sgd(0.3));
    const x = noise([32, 3]);
    await model.fit(x, tf.add(tf.matMul(x, [[1], [-2], [3]]), 0.5), { epochs: 30, verbose: 0 });
    expect(model.dispose().numDisposedVariables).toBe(0);
    expectClose(await numbers(module.weight), [1, -2, 3], 0.01);
    expectClose(await numbers(module.bias), [0.5], 0.01);
  });

  test('reaches every weight of sequence modules, and the tfjs layer before them', async () => {
    const dense = tf.layers.dense({ units: 4, inputShape: [null, 3] });
    const modules = [
      new TransformerEncoderLayer({ dim: 4, heads: 2, seed: 1 }),
      new AttentionPool({ dim: 4, seed: 2 }),
    ];
    const model = compiled([dense, ...modules.map((module) => asLayer(module))]);
    expect(model.outputs[0].shape).toEqual([null, 4]);
    const kernel = await numbers(dense.getWeights()[0]);
    const all = Object.assign(new (class extends Module {})(), modules);
    const changed = await changedBy(all, () => model.fit(noise([2, 5, 3]), noise([2, 4]), { verbose: 0 }));
    expect(changed).toEqual(Object.keys(all.parameters()));
    expect(await numbers(dense.getWeights()[0])).not.toEqual(kernel);
  });

  test('leaves alone what the module or the layer has frozen', async () => {
    const [first, second] = [linear(3, 3).freeze('bias'), linear()];
    const layers = [asLayer(first, { inputShape: [3] }), asLayer(second)];
    layers[0].trainable = true;
    layers[1].trainable = false;
    const fit = () => compiled(layers).fit(noise([4, 3]), noise([4, 2]), { verbose: 0 });
    expect(await changedBy(first, fit)).toEqual(['weight']);
    expect(await changedBy(second, fit)).toEqual([]);
    expect(Object.keys(second.trainableParameters())).toEqual(['weight', 'bias']);
  });

  test('drops out anew in each step, by the seed, and never at inference', async () => {
    const forward = ({ x }, ctx) => dropout(x, 0.5, ctx);
    const run = async (seed) => {
      const layer = asLayer(linear(), { inputs: { x: 'tensor' }, forward, seed, inputShape: [64] });
      const model = compiled([layer, asLayer(linear(64, 1))], tf.train.sgd(0));
      const [x, y] = [tf.ones([1, 64]), tf.zeros([1, 1])];
      expect(await numbers(layer.apply(x))).toEqual(await numbers(x));
      return (await model.fit(x, y, { epochs: 3, verbose: 0 })).history.loss;
    };
    const losses = await run(0);
    expect(new Set(losses).size).toBe(3);
    expectClose(await run(0), losses);
    expect(await run(1)).not.toEqual(losses);
  });

  test('leaks nothing, and the module may be disposed first', async () => {
    const [x, y] = [noise([4, 5, 3]), noise([4, 5, 4])];
    const before = tf.memory().numTensors;
    const module = convolution();
    const model = compiled([asLayer(module, { inputShape: [null, 3] })], 'adam');
    expect(tf.memory().numTensors).toBeLessThanOrEqual(before + 4);
    await model.fit(x, y, { epochs: 2, verbose: 0 });
    model.predict(x).dispose();
    module.dispose();
    expect(() => model.predict(x)).toThrow('asLayer: this Conv1d has been disposed.');
    model.dispose();
    expect(tf.memory().numTensors).toBe(before);
  });
});

describe('shapes and inputs', () => {
  test('a module of plain tensors takes [B, T, D] too', async () => {
    const [mlp, norm] = [new Mlp({ inputDim: 3, hiddenDim: 5, outputDim: 7, seed: 1 }), new LayerNorm({ dim: 7 })];
    const model = tf.sequential({ layers: [asLayer(mlp, { inputShape: [11, 3] }), asLayer(norm)] });
    expect(model.outputs[0].shape).toEqual([null, 11, 7]);
    expect(model.countParams()).toBe(3 * 5 + 5 + 5 * 7 + 7 + 2 * 7);
    const x = noise([2, 11, 3]);
    expectClose(await numbers(model.predict(x)), await numbers(norm.forward(mlp.forward(x))));
  });

  test('named inputs go in, and each tensor comes out', async () => {
    const network = new VslNet({ videoDim: 3, textDim: 2, dim: 4, heads: 2, convolutions: 1, seed: 1 });
    const inputs = [tf.input({ shape: [null, 3] }), tf.input({ shape: [null, 2] })];
    const outputs = asLayer(network, { inputs: { video: 'sequence', query: 'sequence' } }).apply(inputs);
    expect(outputs.map(({ shape }) => shape)).toEqual(new Array(3).fill([null, null]));
    const [video, query] = [padded([7, 7], 3), padded([5, 5], 2)];
    const found = tf.model({ inputs, outputs }).predict([video.values, query.values]);
    for (const [at, wanted] of Object.values(network.forward({ video, query })).entries()) {
      expectClose(await numbers(found[at]), await numbers(wanted));
    }
  });

  test("the model saves the module's weights, and loads them into another", async () => {
    const modules = [1, 2].map((seed) => new Linear({ inputDim: 3, outputDim: 2, seed }));
    const [from, to] = modules.map((module) => compiled([asLayer(module, { name: 'head', inputShape: [3] })]));
    await from.save(
      tf.io.withSaveHandler(async ({ weightData, weightSpecs }) => {
        expect(weightSpecs.map(({ name }) => name)).toEqual(['head/weight', 'head/bias']);
        to.loadWeights(tf.io.decodeWeights(weightData, weightSpecs));
      }),
    );
    expect(await modules[1].weights()).toEqual(await modules[0].weights());
  });
});

describe('maskValue', () => {
  test.each([0, -0.1])('%d marks padding through a chain of layers', async (maskValue) => {
    const [first, second, third] = [convolution(), linear(4, 4), new AttentionPool({ dim: 4, seed: 3 })];
    second.bias.assign(tf.ones([4]));
    const layers = [first, second, third].map((one, at) =>
      asLayer(one, { maskValue, inputShape: at === 0 ? [null, 3] : undefined }),
    );
    const x = padded([7, 2, 5], 3, maskValue);
    const wanted = third.forward({ values: second.forward(first.forward(x).values), mask: x.mask });
    const model = compiled(layers);
    expectClose(await numbers(model.predict(x.values)), await numbers(wanted));
    expect(await changedBy(first, () => model.fit(x.values, noise([3, 4]), { verbose: 0 }))).toHaveLength(2);
  });

  test('each named sequence has a mask of its own', async () => {
    const forward = ({ video, query }) => tidy(() => tf.concat([meanPool(video), meanPool(query)], 1));
    const layer = asLayer(linear(), { inputs: { video: 'sequence', query: 'sequence' }, forward, maskValue: 0 });
    const [video, query] = [padded([7, 2], 3), padded([1, 5], 2)];
    expectClose(await numbers(layer.apply([video.values, query.values])), await numbers(forward({ video, query })));
  });
});

describe('errors', () => {
  const sequence = (dim) => tf.input({ shape: [null, dim] });
  const pair = { inputs: { video: 'sequence', query: 'sequence' } };

  test.each([
    ['must be a Module', () => asLayer(tf.layers.dense({ units: 1 }))],
    ['Bare has no forward', () => asLayer(new (class Bare extends Module {})())],
    ['forward needs `inputs`', () => asLayer(linear(), { forward: () => tf.scalar(0) })],
    ['inputs.video must be', () => asLayer(linear(), { inputs: { video: 'B T 3' } })],
    ['maskValue must be a finite number', () => asLayer(linear(), { maskValue: Number.NaN })],
    ['takes [video, query], but is applied to 1', () => asLayer(linear(), pair).apply(sequence(3))],
    ['takes one input, unless', () => asLayer(linear()).apply([sequence(3), sequence(3)])],
    ['query must be [B, T, D]', () => asLayer(linear(), pair).apply([sequence(3), tf.input({ shape: [3] })])],
    ['Conv1d does not take one input of width 5', () => asLayer(convolution()).apply(sequence(5))],
    ['gives no tensor', () => asLayer(linear(), { inputs: { x: 'tensor' }, forward() {} }).apply(sequence(3))],
  ])('%s', (message, work) => expect(work).toThrow(message));

  test("tfjs's own masks are refused, not ignored", () => {
    const model = tf.sequential({ layers: [tf.layers.masking({ inputShape: [null, 3] }), asLayer(convolution())] });
    expect(() => model.predict(noise([1, 5, 3]))).toThrow('Use the option maskValue');
  });
});
