import * as tf from '@tensorflow/tfjs';
import { checkExamples, createModel, fitModelCard, groundingData, Rng, similarity, vslnet } from '@vtg/core';
import { expect, test, vi } from 'vitest';
import { expectClose } from '../../../test/close.js';

const rows = [3, 0, 0, 2, 0, 5, -1, 0];
const video = { values: Float32Array.from(rows), steps: 4, dim: 2, step: 1, duration: 4 };
const query = { values: Float32Array.of(0, 1), steps: 1, dim: 2, sentence: Float32Array.of(0, 7) };
const whole = { maxSteps: 128, videoBlind: false };
const channel = ({ values }, at) => values.filter((_, place) => place % 4 === at);

test('the channels are the cosine, and the standardised cosine, likeness to the best steps and change', () => {
  const found = similarity(video, query, whole);
  expectClose(channel(found, 0), [0, 1, 1, 0]);
  expectClose(channel(found, 1), [-1, 1, 1, -1]);
  expectClose(channel(found, 2), [-1, 1, 1, -1]);
  expectClose(channel(found, 3), [-1, 1, -1, 1]);
});

test("a crop or a pooling is taken of the whole video's channels", () => {
  expectClose(channel(similarity(video, query, whole, { first: 1, last: 2 }), 1), [1, 1]);
  expectClose(channel(similarity(video, query, { ...whole, maxSteps: 2 }), 0), [0.5, 0.5]);
});

test('from one blank clip to the next, nothing changes', () => {
  const gaps = { ...video, values: Float32Array.of(1, 0, 0, 0, 0, 0, 0, 1) };
  expectClose(channel(similarity(gaps, query, whole), 3), [-1, 1, -1, 1]);
});

test.each([
  ['a video-blind model', video, { ...whole, videoBlind: true }],
  ['a video of zeros', { ...video, values: new Float32Array(8), steps: 1, duration: 1 }, whole],
])('%s has a similarity of zero', (_, features, preprocessing) => {
  expect(similarity(features, query, preprocessing).values.every((value) => value === 0)).toBe(true);
});

function sources({ encoder = 'shared', encoded = query } = {}) {
  const features = { location: 'toy', encoder, read: async () => video };
  const text = { id: 'shared', dim: 2, encode: async (texts) => texts.map(() => encoded) };
  const examples = [{ id: 1, video: 'a', query: 'it', duration: 4, spans: [{ start: 1, end: 3 }], origin: 'toy' }];
  return { definition: vslnet, options: { dim: 4, heads: 2 }, features, text, examples };
}

test.each([
  ['auto', {}, true],
  ['auto', { encoder: 'other' }, false],
  ['auto', { encoded: { ...query, sentence: undefined } }, false],
  [false, {}, false],
  [true, { encoder: 'other' }, true],
])('the setting %s with %j gives %s', async (setting, change, taken) => {
  const card = await fitModelCard({ ...sources(change), data: { similarity: setting } });
  expect(card.preprocessing.similarity).toBe(taken);
});

test.each([
  [undefined, 'the text encoder gives none'],
  [Float32Array.of(1, 2, 3), 'clips are 2 wide and queries 3'],
])('a similarity that cannot be had is refused at once', async (sentence, message) => {
  const given = sources({ encoded: { ...query, sentence } });
  await expect(fitModelCard({ ...given, data: { similarity: true } })).rejects.toThrow(message);
});

test('training and prediction give the network the same similarity', async () => {
  const given = sources();
  const card = await fitModelCard(given);
  const { examples } = await checkExamples(given.examples, given);
  const [planned] = groundingData({ ...given, examples, preprocessing: card.preprocessing, crop: 0 }).epoch(new Rng(0));
  const batch = await planned.load();
  const expected = similarity(video, query, whole).values;
  expectClose(batch.query.similarity.values.dataSync(), expected);
  tf.dispose([batch.video.values, batch.query.values, batch.query.similarity.values]);

  using model = await createModel({ ...given, card, seed: 0 });
  const locate = model.network.locate.bind(model.network);
  let seen = new Float32Array();
  vi.spyOn(model.network, 'locate').mockImplementation((pair) => {
    seen = pair.query.similarity.values.dataSync();
    return locate(pair);
  });
  using index = await model.index(video);
  await index.find('it');
  expectClose(seen, expected);
});
