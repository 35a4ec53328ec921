import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { afterEach, expect, test } from 'vitest';

await useFastBackend();
afterEach(() => expect(tf.memory().numTensors).toBe(0));

const linear = (seed) => new vtg.Linear({ inputDim: 2, outputDim: 3, bias: false, seed });

class Tree extends vtg.Module {
  constructor(borrowed) {
    super();
    this.gain = vtg.parameter([1], 1);
    this.blocks = [linear(1), { inner: linear(2) }];
    this.named = new Map([['a', linear(3)]]);
    this.tied = this.blocks[0];
    this.borrowed = borrowed;
  }
}

test('parameters are keyed by dotted path, and a shared one is listed once', () => {
  using tree = new Tree();
  expect(Object.keys(tree.parameters())).toEqual([
    'gain',
    'blocks.0.weight',
    'blocks.1.inner.weight',
    'named.a.weight',
  ]);
});

test('freezing goes by path', () => {
  using tree = new Tree();
  expect(Object.keys(tree.freeze().unfreeze('blocks.1', 'gain').trainableParameters())).toEqual([
    'gain',
    'blocks.1.inner.weight',
  ]);
  expect(() => tree.freeze('block')).toThrow('No parameter lies under "block"');
});

test('loading names every problem before it changes anything', async () => {
  using tree = new Tree();
  const before = await tree.weights();
  const gain = { shape: [1], values: Float32Array.of(9) };
  expect(() => tree.load({ gain, 'blocks.0.weight': gain, stray: gain })).toThrow(
    'blocks.0.weight must be [3, 2], but is [1]; missing blocks.1.inner.weight, named.a.weight; unexpected stray',
  );
  expect(() => tree.load({ gain })).toThrow(expect.objectContaining({ code: 'MISMATCH' }));
  expect(await tree.weights()).toEqual(before);
  expect(await tree.load({ gain }, { strict: false }).weights()).toEqual({ ...before, gain });
});

test('a module disposes what it made, and not what it was given', () => {
  using borrowed = linear();
  const tree = new Tree(borrowed);
  tree.dispose();
  tree.dispose();
  expect([tree.gain.isDisposed, borrowed.weight.isDisposed]).toEqual([true, false]);
});

test('0 is a seed like any other, and without one the weights differ', async () => {
  const weights = async (seed) => {
    using layer = linear(seed);
    return await layer.weights();
  };
  expect(await weights(0)).toEqual(await weights(0));
  expect(await weights(0)).not.toEqual(await weights(1));
  expect(await weights()).not.toEqual(await weights());
});

test.each([
  [{ heads: 3 }, 'does not split into 3 heads'],
  [{ dropout: 1 }, 'dropout must be at least 0 and below 1'],
  [{ positions: 'rotary' }, 'must be one of none, sinusoidal, learned'],
  [{ textDim: 0 }, 'must be a whole number'],
  [{ highlightWeight: -1 }, 'highlightWeight must be 0 or more'],
  [{ decoding: 'best' }, 'decoding must be one of'],
])('a wrong option, %j, is named and leaks nothing', (options, message) => {
  expect(() => new vtg.VslNet({ videoDim: 3, textDim: 3, dim: 8, ...options })).toThrow(message);
});
