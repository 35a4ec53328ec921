import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors, gradients, Mask } from '@vtg/core';
import { Emb, Hero } from '@vtg/hero';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import fixtures from './fixtures/models.safetensors';

// fixtures/make-models.py makes the file, and holds the same masks and labels.
const { arrays } = decodeSafetensors(fixtures);
const small = { videoDim: 5, textDim: 3, dim: 6, heads: 2, dropout: 0, kernelSize: 3, blockSize: 2, elasticity: 0.5 };
const sequence = ({ values, shape }, lengths) => ({
  values: tf.tensor(values, shape),
  mask: Mask.fromLengths(lengths),
});

test.each([
  ['Emb', () => new Emb(small)],
  ['Hero', () => new Hero({ ...small, levels: 3, relevanceWeight: 0.1, consistencyWeight: 0.1 })],
])("%s's loss and its gradients are within 1e-4 of PyTorch", async (name, create) => {
  using model = create().load(arraysUnder(arrays, `${name}/weight/`));
  const unknown = Mask.from([1, 4, 9].map((place) => [0, 1, 2, 3, 4].map((token) => token === place)));
  const batch = {
    video: sequence(arrays.video, [11, 7, 1]),
    query: { ...sequence(arrays.query, [2, 5, 3]), unknown },
    targets: [
      [
        { first: 1, last: 4 },
        { first: 7, last: 9 },
      ],
      [{ first: 3, last: 6 }],
      [{ first: 0, last: 0 }],
    ],
  };
  let draws = 0;
  const hidesEveryThird = { uniform: () => (++draws % 3 === 2 ? 0 : 1) };
  const loss = () =>
    tf.addN(Object.values(model.loss(batch, undefined, { training: true, rng: hidesEveryThird, progress: 0.6 })));

  const found = gradients(loss, model.parameters());
  expectClose(await found.value.data(), arrays[`${name}/loss`].values, 1e-4, 'loss');
  const expected = arraysUnder(arrays, `${name}/gradient/`);
  expect(Object.keys(found.gradients).sort()).toEqual(Object.keys(expected).sort());
  for (const key in expected) expectClose(await found.gradients[key].data(), expected[key].values, 1e-4, key);
});
