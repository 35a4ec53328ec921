import * as tf from '@tensorflow/tfjs';
import { gradients } from '@vtg/core';
import { F2G, f2g, objectnessLoss, readProposals, selectProposals } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { loadLanguageModel } from '@vtg/models';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { resolveSettings } from '../../core/src/run/settings.js';
import { sourceOf } from '../../models/test/memory-files.js';
import { tinyFiles } from '../../models/test/tiny-decoders.js';
import { matchProposals } from '../src/evidence/proposal-losses.js';
import { toShares } from '../src/evidence/warm-up.js';
import { batch, features, read, scalar, TINY, training } from './inputs.js';

// What `--preset paper` builds. The equations that the defaults share with it are tested with their layers.

await useFastBackend();
const paper = resolveSettings(f2g, [f2g.presets.paper]);
const options = { ...paper.model, ...TINY };

test('Eq. 7 and 9: the prediction loss is the sum over three views of each squared distance', async () => {
  using model = new F2G(options);
  using stage = f2g.stages[0].create(model, { ...options, sigregWeight: 0 });
  const { video } = batch();
  const { explained, deviation } = await stage.validate([{ video }]);
  const [views, meanSteps] = [3, 4.5];
  const squaresOfAStep = (1 - explained / 100) * deviation ** 2 * TINY.dim;
  expectClose([await scalar(stage.loss({ video }).prediction)], [views * meanSteps * squaresOfAStep], 1e-3);
});

test('Eq. 10: the head reads the latents as they are, and nothing else', async () => {
  using model = new F2G(options);
  const { layers, norm, objectness } = model.proposals;
  const latents = model.temporal.forward(batch().video);
  const wanted = objectness.forward(norm.forward(layers[0].forward(latents).values));
  expectClose(await read(model.proposals.forward(latents).objectness), await read(wanted));
});

test('Eq. 11-12: the targets of the objectness are IoUs, and the pool is the plain top K', async () => {
  using model = new F2G(options);
  using stage = f2g.stages[1].create(model, options);
  const videos = batch();
  const found = model.proposals.forward(model.temporal.forward(videos.video));
  const rows = await readProposals(found);
  const matches = rows.map((list, row) => matchProposals(list, toShares(videos.spans[row], videos.times[row])));
  expectClose(await read(stage.loss(videos, rows).objectness), await read(objectnessLoss(found, matches, 0)));
  expect(await model.prepare(videos)).toEqual(
    rows.map((list) => selectProposals(list, { poolSize: 3, diversity: 'none' })),
  );
});

test("Eq. 16-18: with a language model, the citation is its next token, and the loss has the paper's terms alone", async () => {
  using text = await loadLanguageModel(sourceOf(tinyFiles('qwen2')));
  using model = new F2G({ ...options, reasoner: 'language', text, videoTokens: 2, rank: 2 });
  const pairs = { ...batch(), texts: [{ query: 'sits' }, { query: 'eats' }] };
  const pools = await model.prepare(pairs, training());
  const losses = () => model.loss(pairs, pools, training());
  expect(Object.keys(losses())).toEqual(['language', 'id', 'time', 'proposal']);
  // The IDs' output rows start at zero, so nothing else may tell the units apart.
  expectClose(await read(losses().id), [(Math.log(3) + Math.log(2)) / 2]);
  const { weight } = model.reasoner.ownRows;
  const before = await scalar(losses().id);
  weight.assign(tf.mul(gradients(() => losses().id, { weight }).gradients.weight, -0.01));
  expect(await scalar(losses().id)).toBeLessThan(before);
  weight.assign(tf.zerosLike(weight));

  using index = await model.index(features(9));
  const { moments, saliency } = await index.find({ text: 'sits' });
  expect([moments[0].citation.probability, saliency]).toEqual([expect.closeTo(1 / 3), undefined]);
});

test('Table 7: no layer is frozen, and only Stage 3 slows perception', () => {
  expect([paper.stage1, paper.stage2, paper.stage3].map(({ freeze, groups }) => [freeze, groups])).toEqual([
    [[], []],
    [[], []],
    [[], [{ paths: ['temporal', 'proposals'], rateScale: 0.1 }]],
  ]);
});
