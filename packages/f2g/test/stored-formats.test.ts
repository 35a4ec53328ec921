import { loadModel } from '@vtg/core';
import { decodePool, f2g } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';
import { text, toyVideo } from '../../core/test/toy-data.js';
import { encodePool } from '../src/evidence/pool.js';
import checkpoint from './fixtures/checkpoint-1.safetensors';
import saved from './fixtures/checkpoint-1-pool.safetensors';

// These files, of a model trained on the toy data, are never made again: a new format version adds its own beside them.

test('a checkpoint and an evidence pool of format 1 open whole, and answer as they did', async () => {
  await useFastBackend();
  using model = await loadModel(checkpoint, { models: [f2g], encoders: [text] });
  const citation = { id: 1, start: expect.closeTo(0.70757, 4), end: expect.closeTo(4.2326, 4) };
  for (const options of [{}, { saved }]) {
    using index = await model.index(toyVideo(6, { start: 2, end: 5 }), options);
    expect((await index.find('find it')).moments).toMatchObject([
      { start: 2, end: 5, score: expect.closeTo(0.77939, 4), citation },
    ]);
  }
  expect(decodePool(saved).pool).toMatchObject({
    time: { steps: 6, step: 1, duration: 6 },
    units: { length: 3 },
    centerScores: { length: 6 },
    tokens: { shape: [3, 2, 4] },
  });
});

test('a pool whose tail is zeroed is refused', () => {
  const bytes = encodePool(decodePool(saved));
  expect(decodePool(bytes)).toEqual(decodePool(saved));
  expect(() => decodePool(bytes.fill(0, -4))).toThrow(expect.objectContaining({ code: 'DAMAGED' }));
});
