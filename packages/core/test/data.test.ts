import { checkExamples, groundingData, preprocess, Rng } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { fitPreprocessing } from '../src/data/preprocess.js';
import { toyData } from './toy-data.js';

await useFastBackend();

const column = (values, more) => ({
  values: Float32Array.from(values),
  steps: values.length,
  dim: 1,
  step: 1,
  duration: values.length,
  ...more,
});
const raw = { normalize: 'none', maxSteps: 128, maxTokens: 128, videoBlind: false };

describe('preprocessing', () => {
  const videos = [column([0, 2]), column([10, 12, 10, 12, 999], { duration: 4 })];
  const apply = async (settings, features) => preprocess(features, await fitPreprocessing(videos, settings)).values;

  test('normalises with the statistics of the training rows that lie inside their video', async () => {
    expectClose(await apply({ normalize: 'video' }, column([100, 106])), [-3, 3]);
    const [mean, deviation] = [46 / 6, Math.sqrt(492 / 6 - (46 / 6) ** 2)];
    expectClose(await apply({ normalize: 'channel' }, column([0])), [-mean / deviation]);
    expectClose(await apply({ normalize: 'unit' }, column([3, 4, 0, 0], { dim: 2, steps: 2 })), [0.6, 0.8, 0, 0]);
    expectClose(await apply({ videoBlind: true }, column([3, 4])), [0, 0]);
  });

  test('stays finite for channels that never moved', async () => {
    const fitted = await fitPreprocessing([column([1, 0, 1, 2], { dim: 2, steps: 2 })]);
    expect(fitted.scale).toEqual([200, 1]);
    expect((await fitPreprocessing([column([5])])).scale).toEqual([1]);
  });

  test('pooling keeps the mean and the duration, and changes no input', () => {
    fc.assert(
      fc.property(
        fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 1, maxLength: 60, size: 'max' }),
        fc.integer({ min: 1, max: 20 }),
        (rows, maxSteps) => {
          const features = column(rows);
          const pooled = preprocess(features, { ...raw, maxSteps });
          const mean = (values) => values.reduce((a, b) => a + b) / values.length;
          expect(pooled.steps).toBe(Math.min(maxSteps, rows.length));
          expect(pooled.steps * pooled.step).toBeCloseTo(rows.length, 9);
          expect(mean(pooled.values)).toBeCloseTo(mean(rows), 4);
          expect(features).toEqual(column(rows));
        },
      ),
    );
  });
});

describe('batches', () => {
  async function load(crop, seed = 0) {
    const data = groundingData({ ...(await toyData(203, 40)), preprocessing: raw, batchSize: 8, crop });
    const planned = data.epoch(new Rng(seed));
    expect(planned).toHaveLength(data.batchesPerEpoch);
    return {
      names: planned.map((batch) => batch.describe()),
      batches: await Promise.all(planned.map((batch) => batch.load())),
    };
  }

  test('hold every query once, with little padding, in an order that the seed decides', async () => {
    const { names, batches } = await load(0);
    expect(
      names
        .join()
        .match(/\d+/g)
        .map(Number)
        .sort((a, b) => a - b),
    ).toEqual([...Array(203).keys()]);
    const real = batches.flatMap(({ video }) => video.mask.lengths).reduce((a, b) => a + b);
    expect(batches.reduce((sum, { video }) => sum + video.values.size / 3, 0)).toBeLessThan(1.1 * real);
    expect((await load(0)).names).toEqual(names);
    expect((await load(0, 1)).names).not.toEqual(names);
  });

  test('a crop moves the span with its features', async () => {
    const firstRows = [];
    for (const { video, targets, spans } of (await load(1)).batches) {
      (await video.values.array()).forEach((rows, row) => {
        const inside = rows.flatMap(([, flag], step) => (flag ? [step] : []));
        expect(targets[row]).toEqual([{ first: inside[0], last: inside.at(-1) }]);
        expect(spans[row]).toEqual([{ start: inside[0], end: inside.at(-1) + 1 }]);
        firstRows.push(rows[0][0]);
      });
    }
    expect(firstRows.filter((row) => row > 0).length).toBeGreaterThan(80);
  });

  test('name their queries and videos, and say where each crop starts', async () => {
    const { examples } = await toyData(203, 40);
    for (const { video, queryIds, videoIds, offsets, spans, saliency } of (await load(1)).batches) {
      const rows = await video.values.array();
      const own = queryIds.map((id) => examples.find((example) => example.id === id));
      expect(videoIds).toEqual(own.map((example) => example.video));
      expect(offsets).toEqual(rows.map(([[second]]) => second));
      expect(spans.map(([{ start }], row) => start + offsets[row])).toEqual(own.map(({ spans }) => spans[0].start));
      expect(saliency).toEqual(own.map(() => undefined));
    }
  });

  test.each([128, 7])('crop the ratings with the video, and pool them to %i steps with it', async (maxSteps) => {
    const { examples: unrated, text } = await toyData(12, 40);
    // Each second's feature is the mean rating of its clip, so whatever happens to one must happen to the other.
    const ratingsOf = (clip) => (clip % 3 ? [clip % 5, 4, 1] : undefined);
    const meanOf = (clip) => (ratingsOf(clip) ? ((clip % 5) + 5) / 3 : 0);
    const features = {
      read: async (_, duration) => column(Array.from({ length: duration }, (_, at) => meanOf(at >> 1))),
    };
    const highlights = [...Array(20).keys()].filter(ratingsOf).map((clip) => ({ clip, ratings: ratingsOf(clip) }));
    const examples = unrated.map((example) => ({ ...example, highlights }));
    const data = groundingData({ examples, features, text, preprocessing: { ...raw, maxSteps }, crop: 1 });
    const { video, saliency, offsets } = await data.epoch(new Rng(0))[0].load();
    expect(offsets.some((offset) => offset % 2 === 1)).toBe(true);
    for (const [row, steps] of (await video.values.array()).entries())
      expectClose(saliency[row], steps.flat().slice(0, video.mask.lengths[row]));
  });
});

test('a faulty example is named by its line', async () => {
  const { examples, ...sources } = await toyData(2);
  const check = (change) => checkExamples([examples[0], { ...examples[1], ...change }], sources, 4);
  await expect(check({ query: ' ' })).rejects.toThrow('toy, line 2: the query is empty');
  await expect(check({ query: 'a b c d e' })).rejects.toThrow(
    'toy, line 2: the query has 5 tokens, and the limit (maxTokens) is 4',
  );
  const unlabelled = { ...sources, examples: [{ ...examples[0], spans: [] }], preprocessing: raw };
  expect(() => groundingData(unlabelled)).toThrow('toy, line 1: training needs at least one span');
});

test.each([1, 3, 8])(
  "batches of %i by video hold each query once, and a video's queries under one crop",
  async (batchSize) => {
    const { examples: videos, ...sources } = await toyData(9, 30);
    const examples = videos.flatMap((example, at) =>
      Array.from({ length: 1 + (at % 3) }, (_, copy) => ({ ...example, query: `${at} ${copy}` })),
    );
    const preprocessing = { normalize: 'none', maxSteps: 99 };
    const data = groundingData({ ...sources, examples, preprocessing, batchSize, crop: 1, byVideo: true });
    const batches = await Promise.all(data.epoch(new Rng(0)).map((planned) => planned.load()));
    expect(batches).toHaveLength(data.batchesPerEpoch);
    expect(batches.flatMap(({ texts }) => texts.map(({ query }) => query)).sort()).toEqual(
      examples.map(({ query }) => query),
    );
    for (const { video, firstRows } of batches) {
      const rows = await video.values.array();
      expect(firstRows.map((row) => rows[row])).toEqual(rows);
    }
    expect(batches.flatMap(({ firstRows }) => [...new Set(firstRows)])).toHaveLength(
      batchSize === 1 ? examples.length : videos.length,
    );
  },
);
