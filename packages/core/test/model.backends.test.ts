import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { afterEach, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { text, toyData, toyVideo } from './toy-data.js';

const tensorsBefore = tf.memory().numTensors;
afterEach(() => expect(tf.memory().numTensors).toBe(tensorsBefore));

const options = { dim: 4, heads: 2, convolutions: 1, kernelSize: 3, dropout: 0.1 };
const toy = await toyData(12, 6);
const card = await vtg.fitModelCard({ ...toy, definition: vtg.vslnet, options });
const create = () => vtg.createModel({ definition: vtg.vslnet, card, text, seed: 1 });
const video = toyVideo(9, { start: 2, end: 5 });
const given = { models: [vtg.vslnet], encoders: [text] };

async function ask(model, features = video, query = 'find it') {
  using index = await model.index(features);
  return await index.find(query, { limit: 3 });
}

async function trainBriefly() {
  using model = await create();
  const data = vtg.groundingData({ ...toy, preprocessing: card.preprocessing, batchSize: 6 });
  // A large epsilon: Adam would turn the rounding noise of gradients that are truly 0 into full steps.
  const { log } = await vtg.train({ model: model.network, data, settings: { epochs: 3, rate: 0.05, epsilon: 1e-3 } });
  const weights = Object.values(await model.network.weights()).flatMap(({ values }) => [...values]);
  return { losses: log.map(({ losses }) => losses.boundary + losses.highlight), weights };
}

test('a short training run lowers the loss, and agrees with the cpu backend', async () => {
  const [backend, here] = [tf.getBackend(), await trainBriefly()];
  expect(here.losses[2]).toBeLessThan(here.losses[0]);
  await tf.setBackend('cpu');
  const reference = await trainBriefly().finally(() => tf.setBackend(backend));
  expectClose(here.losses, reference.losses, 1e-4);
  expectClose(here.weights, reference.weights, 1e-3);
});

test('a loaded checkpoint answers as the model did', async () => {
  using model = await create();
  using loaded = await vtg.loadModel(await model.save(), given);
  const found = await ask(model);
  expect(found.moments).toHaveLength(3);
  expect(found.saliency.scores).toHaveLength(9);
  expect(await ask(loaded)).toEqual(found);
  expect(loaded.card).toEqual(card);
});

test('a video of one step has one answer', async () => {
  using model = await create();
  expect((await ask(model, { ...toyVideo(1, {}), duration: 0.4 })).moments).toEqual([{ start: 0, end: 0.4, score: 1 }]);
});

test('wrong features and queries are refused', async () => {
  using model = await create();
  await expect(ask(model, { ...video, values: video.values.map(() => Number.NaN) })).rejects.toThrow(
    'row 0, column 0 is NaN',
  );
  await expect(ask(model, { ...video, steps: 27, dim: 1 })).rejects.toThrow(
    'trained on features 3 wide, but these are 1 wide',
  );
  await expect(ask(model, { ...video, duration: undefined })).rejects.toThrow('duration must be a positive number');
  await expect(ask(model, video, '')).rejects.toThrow('the query is empty');
  const index = await model.index(video);
  index.dispose();
  await expect(index.find('it')).rejects.toThrow('has been disposed');
});

test('a checkpoint that does not fit is refused with the reason', async () => {
  using model = await create();
  const bytes = await model.save();
  const { arrays, metadata } = vtg.decodeSafetensors(bytes);
  const future = vtg.encodeSafetensors(arrays, {
    'vtg.model': metadata['vtg.model'].replace('"format":2', '"format":3'),
  });
  for (const [file, change, message] of [
    [bytes, { models: [] }, 'no definition of that kind'],
    [bytes, { models: [{ ...vtg.vslnet, version: 2 }] }, 'version 1, but the definition is vslnet version 2'],
    [bytes, { encoders: [{ ...text, id: 'other' }] }, 'text encoder toy (2 wide), not other'],
    [bytes.subarray(0, -4), {}, 'truncated'],
    [future, {}, 'has version 3'],
    [vtg.encodeSafetensors(arrays), {}, 'not a vtg checkpoint'],
    [vtg.encodeCheckpoint({ card: model.card, weights: {} }), {}, 'missing video.linear.weight'],
  ]) {
    await expect(vtg.loadModel(file, { ...given, ...change })).rejects.toThrow(message);
  }
});
