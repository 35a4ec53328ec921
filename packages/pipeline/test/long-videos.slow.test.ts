import { readFileSync, writeFileSync } from 'node:fs';
import { encodeSafetensors, loadModel, preprocess, Rng, trainModel, vslnet } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { f2g } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { iou } from '@vtg/metrics';
import { expect, test } from 'vitest';
import { generatedCase } from './generated-case.js';
import { parseLines, toLines, vtg } from './run-vtg.js';

const WORDS = ['door', 'book', 'window', 'chair'];
const DIM = 8;
const SMALL = { model: { dim: 16, heads: 2, convolutions: 1, dropout: 0 }, trainer: { epochs: 4, rate: 1e-2 } };

/** Noise, in which a word's channel is high during its event. */
function film(rng, seconds, events) {
  const values = new Float32Array(seconds * DIM).map(() => 0.2 * rng.normal());
  for (const { word, start, end } of events)
    for (let at = start; at < end; at++) values[at * DIM + WORDS.indexOf(word)] += 2;
  return { values, steps: seconds, dim: DIM, step: 1, duration: seconds };
}

/** Videos of 30 s with two events each. */
function shortVideos(encoder) {
  const rng = new Rng(0);
  const videos = new Map();
  const train = Array.from({ length: 100 }, (_, number) => {
    const video = `v${number}`;
    const events = rng
      .shuffled(WORDS)
      .slice(0, 2)
      .map((word, half) => {
        const start = 15 * half + rng.integer(0, 8);
        return { word, start, end: start + rng.integer(3, 6) };
      });
    videos.set(video, { ...film(rng, 30, events), encoder });
    return events.map(({ word, ...span }) => ({ id: video + word, video, query: word, spans: [span], origin: video }));
  }).flat();
  return { features: { location: 'memory', encoder, step: 1, read: async (video) => videos.get(video) }, train };
}

const HOUR = film(new Rng(1), 3600, [
  { word: 'book', start: 600, end: 605 },
  { word: 'window', start: 2000, end: 2004 },
  { word: 'door', start: 3585, end: 3589 },
]);

const oneHot = (word) => Float32Array.from({ length: DIM }, (_, at) => Number(WORDS[at] === word));

test('a model with two encoders, trained on 30 s, finds four seconds at the end of an hour', async () => {
  const { predict, file } = await generatedCase();
  await useFastBackend({ threads: 1 });
  writeFileSync(file('words.txt'), WORDS.map((word) => `${word} ${oneHot(word).toReversed().join(' ')}\n`).join(''));
  const text = await openText(file('words.txt'));
  using model = (await trainModel({ definition: vslnet, inputs: { ...shortVideos(), text }, settings: SMALL })).model;
  using index = await model.index(HOUR);
  expect((await index.find('door')).moments).toMatchObject([{ start: 3585, end: 3589 }]);
  expect(iou((await index.find('book')).moments[0], { start: 600, end: 605 })).toBeGreaterThan(0.7);

  writeFileSync(file('hour.model'), await model.save());
  writeFileSync(file('hour.safetensors'), encodeSafetensors({ hour: { shape: [3600, DIM], values: HOUR.values } }));
  writeFileSync(file('test.jsonl'), toLines([{ qid: 0, vid: 'hour', query: 'door', duration: 3600 }]));
  const printed = await vtg(
    predict({ features: file('hour.safetensors'), text: file('words.txt') }).with(1, file('hour.model')),
  );
  expect(parseLines(printed)[0].pred_relevant_windows[0]).toEqual([3585, 3589, expect.any(Number)]);

  // Up to twice the training length, the answer is the network's own. Scores that compare are low where the event is not.
  const [present, absent] = ['door', 'book'].map((word) => film(new Rng(2), 60, [{ word, start: 40, end: 45 }]));
  using whole = await model.network.index(preprocess(present, model.card.preprocessing));
  using short = await model.index(present);
  expect(await short.find('door')).toEqual(await whole.find((await text.encode(['door']))[0]));
  const scores = [];
  for (const video of [present, absent]) {
    using compared = await model.index(video, { comparable: true });
    scores.push((await compared.find('door')).moments[0].score);
  }
  expect(scores[0]).toBeGreaterThan(2 * scores[1]);
});

test('so does a model with a shared space, and it encodes the query once', async () => {
  await useFastBackend({ threads: 1 });
  let calls = 0;
  const encode = async (words) => {
    calls++;
    return words.map((word) => ({ values: oneHot(word), sentence: oneHot(word), steps: 1, dim: DIM }));
  };
  const inputs = { ...shortVideos('shared'), text: { id: 'shared', dim: DIM, encode } };
  using model = (await trainModel({ definition: vslnet, inputs, settings: SMALL })).model;
  using index = await model.index({ ...HOUR, encoder: 'shared' });
  calls = 0;
  expect((await index.find('door')).moments).toMatchObject([{ start: 3585, end: 3589 }]);
  expect([model.card.preprocessing.similarity, calls]).toEqual([true, 1]);
});

test("a long video's windows are saved and opened together", async () => {
  const { train, file } = await generatedCase();
  await vtg(train({ model: 'f2g', set: ['dim=8', 'heads=2', 'temporalLayers=1', 'evidenceLayers=1', 'minBatches=1'] }));
  const encoders = [await openText(file('glove.txt'))];
  using model = await loadModel(readFileSync(file('run/model.safetensors')), { models: [f2g], encoders });
  const short = await (await openFeatures(file('features'))).read('test-0');
  const values = new Float32Array(100 * short.dim).map((_, at) => short.values[at % short.values.length]);
  const video = { ...short, values, steps: 100, duration: 100 };
  using built = await model.index(video);
  const saved = await built.save();
  using opened = await model.index(video, { saved });
  expect(await opened.find('opens the box')).toEqual(await built.find('opens the box'));
  await expect(model.index(video, { saved: saved.subarray(0, -9) })).rejects.toMatchObject({ code: 'DAMAGED' });
  const other = { ...video, values: values.map((value) => -value) };
  await expect(model.index(other, { saved })).rejects.toThrow('built from other features');
});
