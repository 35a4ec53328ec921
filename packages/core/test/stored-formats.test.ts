import { decodeTrainerState, loadModel, vslnet } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';
import checkpoint from './fixtures/checkpoint-1.safetensors';
import state from './fixtures/trainer-state-1.safetensors';
import { text, toyVideo } from './toy-data.js';

// What users stored must open in every later release. So these files, of a model trained on the toy data, are never
// made again: a new format version adds its own beside them.

test('a checkpoint and a trainer state of format 1 open whole, and the model answers as it did', async () => {
  await useFastBackend();
  using model = await loadModel(checkpoint, { models: [vslnet], encoders: [text] });
  using index = await model.index(toyVideo(6, { start: 2, end: 5 }));
  expect((await index.find('find it')).moments).toEqual([{ start: 3, end: 5, score: expect.closeTo(0.61718, 4) }]);

  const weights = await model.network.weights();
  const { moments, ...rest } = decodeTrainerState(state);
  expect(rest).toMatchObject({ step: 60, weights, log: { length: 20 }, best: { epoch: 20, weights } });
  expect(moments['video.linear.weight'].shape).toEqual([2, 4, 3]);
});
