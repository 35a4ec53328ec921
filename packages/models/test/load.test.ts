import * as tf from '@tensorflow/tfjs';
import { encodeSafetensors, StoredWeight } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { folderFiles } from '../src/hub/node/folder-files.js';
import { loadNetwork, planLoading } from '../src/weights/load.js';
import { layersOf } from './plain-layers.js';

const weight = { shape: [2, 3], values: Float32Array.of(1, 2, 3, 4, 5, 6) };
const bias = { shape: [2], values: Float32Array.of(7, 8) };
const WHOLE = { 'model.safetensors': { 'layers.0.weight': weight, 'layers.0.bias': bias } };

function modelOf(files) {
  const encode = ([name, content]) => [
    name,
    name.endsWith('.json') ? JSON.stringify(content) : encodeSafetensors(content),
  ];
  return folderFiles(folderWith(Object.fromEntries(Object.entries(files).map(encode))));
}

function valuesOf(stored) {
  const tensor = stored.toTensor();
  const values = tensor.dataSync().slice();
  tensor.dispose();
  return values;
}

const isSame = (a, b) => a.length === b.length && a.every((value, at) => value === b[at]);

beforeAll(() => useFastBackend());

describe('loadNetwork', () => {
  it('fills a network from shards, under the names that the files use', async () => {
    const files = modelOf({
      'model.safetensors.index.json': { weight_map: { 'x.weight': 'a.safetensors', 'x.bias': 'b.safetensors' } },
      'a.safetensors': { 'x.weight': weight },
      'b.safetensors': { 'x.bias': bias, unused: bias },
    });
    const namesOf = (path) => [path, path.replace('layers.0', 'x')];
    using network = await loadNetwork({ ...layersOf([2, 3]), namesOf }, files, { dtype: 'f32' });
    expect(valuesOf(network.layers[0].weight)).toEqual(weight.values);
    expect(await network.weights()).toEqual({ 'layers.0.bias': bias });
  });

  it.each(['f32', 'bf16', 'int8'])(
    'packs a large matrix part by part as %s, and samples its own values',
    async (dtype) => {
      const large = { shape: [1601, 701], values: new Float32Array(1601 * 701).map((_, at) => at) };
      const files = modelOf({
        'model.safetensors': {
          'layers.0.weight': large,
          'layers.0.bias': { shape: [1601], values: new Float32Array(1601) },
        },
      });
      const read = vi.spyOn(files, 'read');
      const { network, samples } = await planLoading(layersOf(large.shape), files, { dtype })();
      using whole = StoredWeight.from(large, dtype);
      expect(isSame(valuesOf(network.layers[0].weight), valuesOf(whole))).toBe(true);
      expect(samples.get('layers.0.weight')).toEqual(Float32Array.from({ length: 255 }, (_, at) => at * 4384));
      expect(Math.max(...read.mock.calls.map(([, { start, end }]) => end - start))).toBeLessThan(
        large.values.byteLength / 2,
      );
      network.dispose();
    },
  );

  it('makes an empty network with no matrix, and frees the matrices of a filled one', async () => {
    const before = tf.memory().numBytes;
    using empty = layersOf([3, 100_000]).create();
    expect(tf.memory().numBytes - before).toBe(12);
    expect(() => empty.layers[0].forward(tf.zeros([1, 1]))).toThrow('This network is empty');
    const network = await loadNetwork(layersOf([2, 3]), modelOf(WHOLE));
    network.dispose();
    expect(() => network.layers[0].weight.toTensor()).toThrow('disposed');
  });

  it.each([
    [{ 'model.safetensors': { 'layers.0.weight': weight } }, 'the weight layers.0.bias is not in model.safetensors'],
    [
      { 'model.safetensors': { 'layers.0.weight': bias } },
      'the weight layers.0.weight must hold [2, 3] floats, but is [2]',
    ],
    [{ 'model.safetensors.index.json': { weight_map: { weight: '../a.safetensors' } } }, 'files beside it'],
    [{}, 'it has no model.safetensors'],
    [WHOLE, 'dtype must be one of f32, bf16, int8, but is "fp16"', { dtype: 'fp16' }],
    [WHOLE, 'No parameter lies under "layer"', { trainable: ['layer'] }],
    [WHOLE, 'aborted', { signal: AbortSignal.abort() }],
  ])('names a fault, and leaves no tensor (%#)', async (files, message, options = {}) => {
    const before = tf.memory().numTensors;
    await expect(loadNetwork(layersOf([2, 3]), modelOf(files), options)).rejects.toThrow(message);
    expect(tf.memory().numTensors).toBe(before);
  });
});
