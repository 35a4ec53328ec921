import * as tf from '@tensorflow/tfjs';
import { Mask } from '@vtg/core';
import { Hero } from '@vtg/hero';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { wordCosines } from '../src/word-cosines.js';

await useFastBackend();
const random = (shape, lengths) => ({
  values: tf.randomNormal(shape, 0, 1, 'float32', 1),
  mask: Mask.fromLengths(lengths),
});
const video = random([3, 2, 5], [2, 2, 2]);
const similarity = { values: tf.zeros([3, 2, 4]), mask: video.mask };
const batches = [{ video, query: { ...random([3, 7, 30], [7, 1, 5]), similarity } }];
const create = (options) => new Hero({ videoDim: 5, textDim: 30, seed: 0, ...options });

test('the cosine is the mean over pairs of different real words', async () => {
  const values = tf.tensor([
    [
      [1, 0],
      [0, 2],
      [3, 3],
    ],
    [
      [1, 0],
      [-2, 0],
      [9, 9],
    ],
  ]);
  expectClose(await wordCosines({ values, mask: Mask.fromLengths([3, 2]) }).data(), [Math.SQRT2 / 3, -1]);
});

test.each([false, true])(
  'a new HEM keeps the words apart at every level, with the similarity %s',
  async (similarity) => {
    using model = create({ similarity });
    const figures = await model.health({ batches });
    expect(Object.keys(figures)).toEqual([0, 1, 2, 3].map((level) => `cosine at level ${level}`));
    expect(Math.max(...Object.values(figures))).toBeLessThan(0.4);
    expect(model.faults(figures)).toEqual([]);
  },
);

test('a level that gives every word one vector is named, and so are those above it', async () => {
  using model = create();
  model.load({ 'hierarchy.encoders.1.0.mlp.linear2.bias': tf.range(0, 6400, 100) }, { strict: false });
  expect(model.faults(await model.health({ batches }))).toEqual(
    [2, 3].map((level) => expect.stringContaining(`HEM has collapsed at level ${level}`)),
  );
});

test('without HEM there is nothing to report', async () => {
  using model = create({ hem: false });
  expect(await model.health({ batches })).toEqual({});
});
