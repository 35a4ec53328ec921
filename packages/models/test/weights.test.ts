import * as tf from '@tensorflow/tfjs';
import { encodeSafetensors, Linear } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { describe, expect, it, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { folderFiles } from '../src/hub/node/folder-files.js';
import { loadWeights } from '../src/weights.js';

const weight = { shape: [2, 3], values: Float32Array.of(1, 2, 3, 4, 5, 6) };
const bias = { shape: [2], values: Float32Array.of(7, 8) };
const create = () => new Linear({ inputDim: 3, outputDim: 2, empty: true });

function modelOf(files) {
  const encode = ([name, content]) => [
    name,
    name.endsWith('.json') ? JSON.stringify(content) : encodeSafetensors(content),
  ];
  return folderFiles(folderWith(Object.fromEntries(Object.entries(files).map(encode))));
}

describe('loadWeights', () => {
  it('fills a network from shards, under the names that the files use', async () => {
    const files = modelOf({
      'model.safetensors.index.json': { weight_map: { 'x.weight': 'a.safetensors', 'x.bias': 'b.safetensors' } },
      'a.safetensors': { 'x.weight': weight },
      'b.safetensors': { 'x.bias': bias, unused: bias },
    });
    using layer = await loadWeights(create, files, { namesOf: (path) => [path, `x.${path}`] });
    expect(await layer.weights()).toEqual({ weight, bias });
  });

  it('fills a large matrix part by part on the fast kernels, and shows each value once', async () => {
    await useFastBackend();
    const large = { shape: [3001, 701], values: new Float32Array(3001 * 701).map((_, at) => at) };
    const seen = new Float32Array(large.values.length);
    const onValues = vi.fn((_, { values, first }) => seen.set(values, first));
    const make = () => new Linear({ inputDim: 701, outputDim: 3001, bias: false, empty: true });
    using layer = await loadWeights(make, modelOf({ 'model.safetensors': { weight: large } }), { onValues });
    const isWhole = (values) => values.every((value, at) => value === at);
    expect([isWhole(await layer.weight.data()), isWhole(seen), onValues.mock.calls.length]).toEqual([true, true, 3]);
  });

  it.each([
    [{ 'model.safetensors': { weight } }, 'the weight bias is not in model.safetensors'],
    [{ 'model.safetensors': { weight: bias, bias } }, 'the weight weight must hold [2, 3] floats, but is [2]'],
    [{ 'model.safetensors.index.json': { weight_map: { weight: '../a.safetensors' } } }, 'files beside it'],
    [{}, 'it has no model.safetensors'],
  ])('names a fault, and leaves no tensor (%#)', async (files, message) => {
    const before = tf.memory().numTensors;
    await expect(loadWeights(create, modelOf(files))).rejects.toThrow(message);
    expect(tf.memory().numTensors).toBe(before);
  });
});
