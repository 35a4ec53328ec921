import * as tf from '@tensorflow/tfjs';
import { Mask, Rng } from '@vtg/core';
import { Hero, hero } from '@vtg/hero';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { resolveSettings } from '../../core/src/run/settings.js';

// What `--preset paper` builds. The equations that the defaults share with it are tested with their layers.

await useFastBackend();
const paper = resolveSettings(hero, [hero.presets.paper]);
const create = (options) => new Hero({ ...paper.model, videoDim: 5, textDim: 3, dim: 8, seed: 0, ...options });
const batch = {
  video: { values: tf.randomNormal([2, 5, 5], 0, 1, 'float32', 1), mask: Mask.fromLengths([5, 3]) },
  query: { values: tf.randomNormal([2, 4, 3], 0, 1, 'float32', 2), mask: Mask.fromLengths([2, 4]) },
  targets: [[{ first: 1, last: 3 }], [{ first: 0, last: 0 }]],
};

test("Eq. 16: a level's weight is the MLP's own output, of any sign and sum", async () => {
  using model = create();
  const { tokens, hidden, score } = model.aggregation;
  score.bias.assign(tf.tensor([-3]));
  const weights = await model.aggregation.levelWeights().data();
  expectClose(weights, await score.forward(tf.relu(hidden.forward(tokens))).data());
  expect(Math.max(...weights)).toBeLessThan(0);
});

test("Eq. 18 and 20: the relevance loss is a tenth of the sum over a video's steps", async () => {
  using model = create();
  const logits = await model.forward(batch).highlight.array();
  const sums = batch.targets.map(([{ first, last }], row) =>
    logits[row]
      .slice(0, batch.video.mask.lengths[row])
      .reduce((sum, logit, step) => sum + Math.log1p(Math.exp(step >= first && step <= last ? -logit : logit)), 0),
  );
  expectClose(await model.loss(batch).relevance.data(), [(0.1 * (sums[0] + sums[1])) / 2]);
});

test('Eq. 18: the consistency loss counts a tenth, and all layers share one rate', async () => {
  const [tenth, whole] = [{}, { consistencyWeight: 1 }].map((options) => {
    using model = create(options);
    return model.loss(batch, undefined, { training: true, rng: new Rng(0), progress: 0 }).consistency.dataSync()[0];
  });
  expect(tenth / whole).toBeCloseTo(0.1);
  expect(paper.trainer).toMatchObject({ groups: [], rate: 5e-4, epochs: 20, weightDecay: 0 });
});
