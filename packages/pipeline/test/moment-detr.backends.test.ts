import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors, gradients, Mask } from '@vtg/core';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import { MomentDetr, momentDetr } from '../src/moment-detr.js';
import fixtures from './fixtures/moment-detr.safetensors';

// fixtures/make-moment-detr.py makes the file, and holds the same masks and spans.
const { arrays } = decodeSafetensors(fixtures);
const SMALL = { videoDim: 6, textDim: 7, dim: 8, heads: 2, queries: 3 };
const mask = Mask.fromLengths([7, 4, 11]);
const SPANS = [
  [[1, 4]],
  [
    [3, 4],
    [0, 2],
  ],
  [
    [0, 1],
    [2, 5],
    [6, 7],
    [8, 11],
  ],
];

function makeBatch() {
  const { video, query, similarity } = arraysUnder(arrays, 'input/', ({ values, shape }) => tf.tensor(values, shape));
  const ratings = arrays['input/ratings'].values;
  const unknown = Mask.from([1, 4, 9].map((place) => [0, 1, 2, 3, 4].map((token) => token === place)));
  return {
    video: { values: video, mask },
    query: { values: query, mask: Mask.fromLengths([2, 5, 3]), unknown, similarity: { values: similarity, mask } },
    times: mask.lengths.map((steps) => ({ steps, step: 1, duration: steps })),
    spans: SPANS.map((row) => row.map(([start, end]) => ({ start, end }))),
    targets: SPANS.map((row) => row.map(([first, end]) => ({ first, last: end - 1 }))),
    saliency: [ratings.subarray(0, 7), undefined, ratings.subarray(22)],
  };
}

test.each([
  ['default', { similarity: true }],
  ['paper', momentDetr.presets.paper.model],
])('the %s model is within 1e-4 of PyTorch in its outputs, losses and gradients', async (name, options) => {
  const expected = (kind) => arraysUnder(arrays, `${name}/${kind}/`);
  async function expectAll(kind, found) {
    expect(Object.keys(found).sort()).toEqual(Object.keys(expected(kind)).sort());
    for (const [key, { values }] of Object.entries(expected(kind)))
      expectClose(await found[key].data(), values, 1e-4, key);
  }
  using model = new MomentDetr({ ...options, ...SMALL }).load(expected('weight'));
  const batch = makeBatch();
  const { spans, logits, saliency } = model.forward(batch);
  const real = [...mask.toFlags()].flatMap((flag, at) => (flag ? [at] : []));
  await expectAll('output', { spans, logits, saliency: tf.gather(tf.reshape(saliency, [-1]), real) });
  await expectAll('loss', model.loss(batch));
  await expectAll('gradient', gradients(() => tf.addN(Object.values(model.loss(batch))), model.parameters()).gradients);
});

test('an answer is the set in seconds: rounded to steps, best first, and without overlaps unless they are allowed', async () => {
  const start = tf.memory().numTensors;
  {
    using model = new MomentDetr({ ...SMALL, seed: 0 });
    const spans = [
      [0.52, 0.41],
      [0.95, 0.3],
      [0.5, 0.6],
    ];
    model.forward = () => ({ spans: tf.tensor([spans]), logits: tf.tensor([[1, -1, 0]]), saliency: tf.zeros([1, 10]) });
    using index = await model.index({ values: new Float32Array(60), steps: 10, dim: 6, step: 2, duration: 19.5 });
    const text = { values: new Float32Array(7), steps: 1, dim: 7 };
    const find = async (options) => (await index.find(text, options)).moments.map(({ start, end }) => [start, end]);
    expect(await find({ limit: 9, overlap: 1 })).toEqual([
      [6, 14],
      [4, 16],
      [16, 19.5],
    ]);
    expect(await find({ limit: 9 })).toEqual([
      [6, 14],
      [16, 19.5],
    ]);
    expect(await index.find(text)).toEqual({
      moments: [{ start: 6, end: 14, score: expect.closeTo(1 / (1 + Math.exp(-1)), 5) }],
      saliency: { step: 2, scores: Array(10).fill(0.5) },
    });
    model.forward = () => ({ spans: tf.zeros([1, 3, 4]), logits: tf.zeros([1, 3]) });
    await expect(index.find(text)).rejects.toThrow('forward: spans must be [B, N, 2]');
  }
  expect(tf.memory().numTensors).toBe(start);
});

test.each([{ layers: 0 }, { layers: 1.5 }, { saliencyWeight: -1 }, { queries: 0 }, { heads: 3 }])(
  '%j is refused',
  (options) => {
    expect(() => new MomentDetr({ ...SMALL, ...options })).toThrow(RangeError);
  },
);
