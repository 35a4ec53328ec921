import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { toyData, toyVideo } from './toy-data.js';

await useFastBackend();
const toy = await toyData(4);

class Step extends vtg.Module {
  constructor(compute) {
    super();
    this.forward = compute;
  }
}

/** Its modules give what the toy features are known to hold. */
class Probe extends vtg.SpanModel {
  weight = vtg.parameter([1], 0);
  rowNumber = new Step((video) => tf.slice(video.values, [0, 0, 0], [-1, -1, 1]));
  channelsFirst = new Step((video) => tf.transpose(video.values, [0, 2, 1]));
  words = new Step((query) => tf.clone(query.values));
  idle = new Step(() => tf.scalar(0));
  /** Two queries attend to the video and then the words: the first to the span, and the second evenly. */
  reader = new Step((video, query) => {
    const key = tf.concat([tf.slice(video.values, [0, 0, 1], [-1, -1, 1]), tf.zeros([1, query.mask.shape[1], 1])], 1);
    return vtg.attention({ query: tf.tensor3d([50, 0], [1, 2, 1]), key, value: key });
  });

  locate({ video, query }) {
    for (const step of [this.channelsFirst, this.reader]) step.forward(video, query);
    this.words.forward(query);
    const start = tf.squeeze(this.rowNumber.forward(video), [2]);
    return { start, end: tf.neg(start) };
  }
}

async function tracesOf(paths, features, { maxSteps = 128, ...more } = {}) {
  const definition = { kind: 'probe', version: 1, create: () => new Probe() };
  const fitted = await vtg.fitModelCard({ ...toy, definition });
  const preprocessing = { ...fitted.preprocessing, normalize: 'none', maxSteps };
  const card = { ...fitted, preprocessing, video: { ...fitted.video, duration: 10 } };
  using model = await vtg.createModel({ ...toy, definition, card });
  const before = tf.memory().numTensors;
  try {
    return await vtg.captureTraces(model, { features, query: 'find it now', paths, ...more });
  } finally {
    expect(tf.memory().numTensors).toBe(before);
  }
}

const short = toyVideo(3, { start: 1, end: 2 });

test('the time axis is found, though the width and the query are as long as the video', async () => {
  expect(await tracesOf(['rowNumber', 'channelsFirst', 'locate'], short)).toMatchObject([
    { name: 'rowNumber', step: 1, rows: [[0, 1, 2]], note: 'Output [1, 3, 1].' },
    {
      name: 'channelsFirst',
      rows: [
        [0, 1, 2],
        [0, 1, 0],
        [5, 5, 5],
      ],
    },
    { name: 'locate/start', rows: [[0, 1, 2]] },
    { name: 'locate/end', rows: [[0, -1, -2]] },
  ]);
});

test('attention over the video and the words shows the video, and says so', async () => {
  const [trace, ...others] = await tracesOf(['reader'], short);
  expect(others).toEqual([]);
  expectClose(trace.rows.flat(), [0, 1, 0, 1 / 6, 1 / 6, 1 / 6]);
  expect(trace.note).toBe(
    'Attention, with a row for each query vector. The first 3 of its 6 positions are taken to be the video.',
  );
});

test('a pooled video has longer steps', async () => {
  const traces = await tracesOf(['rowNumber'], toyVideo(8, { start: 0, end: 1 }), { maxSteps: 4 });
  expect(traces).toMatchObject([{ step: 2, rows: [[0.5, 2.5, 4.5, 6.5]] }]);
});

test.each([
  [37, {}, 7],
  [15, { seconds: 10 }, 2],
])("the windows of a video of %i s are joined on the video's clock", async (steps, more, windows) => {
  const [trace] = await tracesOf(['rowNumber'], toyVideo(steps, { start: 0, end: 1 }), more);
  expect(trace).toMatchObject({ step: 1, rows: [[...Array(steps).keys()]] });
  expect(trace.note).toContain(`joined from ${windows} windows`);
});

test.each([
  ['words', short, `"words" cannot be drawn along the video: it gives [1, 3, 2], with no axis over the video's steps.`],
  ['idle', short, 'it gives no tensor when the model searches'],
  ['nothing', short, 'no module "nothing"'],
  ['rowNumber', toyVideo(1, { start: 0, end: 1 }), 'only one step'],
])('%s is refused with the reason (%#)', async (path, features, message) => {
  await expect(tracesOf([path], features)).rejects.toThrow(message);
});
