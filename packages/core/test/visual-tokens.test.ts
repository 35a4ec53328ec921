import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { encodeSafetensors, joinFeatures, loadModel, trainModel } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { useFastBackend } from '@vtg/kernels';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { preprocess } from '../src/data/preprocess.js';
import { roundToHalf } from '../src/io/floats.js';
import { withMean } from '../src/io/token-arrays.js';
import { expectVideoEncoder } from '../src/model/card.js';
import { tokenProbe } from './token-probe.js';
import { text as plainText } from './toy-data.js';

await useFastBackend();

describe('reading', () => {
  const fixtures = join(import.meta.dirname, 'fixtures/arrays');
  const tokens = Float32Array.from({ length: 24 }, (_, i) => i / 4);
  const shaped = (shape, values = tokens) => ({ shape, values });
  const read = async (path, video, options) => (await openFeatures(path, { step: 1, ...options })).read(video);
  const readFile = (arrays, metadata, options) =>
    read(folderWith({ 'a.safetensors': encodeSafetensors(arrays, metadata) }), 'a', options);

  test.each(readdirSync(join(fixtures, 'tokens')))('%s gives the tokens and their mean', async (file) => {
    expect(await read(join(fixtures, 'tokens'), parse(file).name)).toEqual({
      values: Float32Array.of(1.125, 1.375, 1.625, 4.125, 4.375, 4.625),
      visualTokens: { grid: [2, 2], values: tokens, deepstack: [] },
      ...{ steps: 2, dim: 3, step: 1, duration: 2 },
    });
  });

  test.each([undefined, 'tokens'])('in an archive, each video has its own DeepStack: array %s', async (array) => {
    const levelsOf = async (video) =>
      (await read(join(fixtures, 'all-tokens.h5'), video, { array })).visualTokens.deepstack;
    expect([await levelsOf('a'), await levelsOf('b')]).toEqual([[tokens.map((x) => -x)], []]);
  });

  test('a matrix stays a matrix, with spare axes or with tokens beside it', async () => {
    for (const arrays of [
      { x: shaped([8, 1, 3]) },
      { x: shaped([1, 8, 3]) },
      { x: shaped([8, 3]), y: shaped([2, 4, 3]) },
    ])
      expect(await readFile(arrays)).toEqual({ values: tokens, steps: 8, dim: 3, step: 1, duration: 8 });
  });

  test('steps that were stacked as batches of one are tokens too', async () =>
    expect(await readFile({ x: shaped([2, 1, 4, 3]) })).toEqual(await read(join(fixtures, 'tokens'), 'half')));

  test('a stated grid is used, and tells one step of tokens from a matrix', async () => {
    expect(await readFile({ x: shaped([1, 8, 3]) }, { grid: '2,4' })).toMatchObject({
      steps: 1,
      visualTokens: { grid: [2, 4] },
    });
    expect((await readFile({ x: shaped([2, 6, 2]) })).visualTokens.grid).toEqual([1, 6]);
  });

  test('only the mean is kept on request, and in joined features', async () => {
    const store = await openFeatures(join(fixtures, 'tokens'), { step: 1 });
    const lean = await read(join(fixtures, 'tokens'), 'half', { visualTokens: false });
    expect(lean).toEqual({ ...(await store.read('half')), visualTokens: undefined });
    expect(await joinFeatures([store, store]).read('half')).not.toHaveProperty('visualTokens');
  });

  const x = shaped([2, 4, 3]);
  test.each([
    [{ x }, { grid: '3,2' }, `its grid must be "rows,columns" of a step's 4 tokens, but is "3,2"`],
    [{ x, y: x }, {}, 'several arrays could be meant'],
    [{ x, 'deepstack.1': x }, {}, 'it has deepstack.1, but no deepstack.0'],
    [{ x, 'deepstack.0': shaped([4, 2, 3]) }, {}, "deepstack.0: it must be floats of the tokens' shape, [2, 4, 3]"],
    [{ x: shaped([2, 4, 3], tokens.with(19, Number.NaN)) }, {}, 'a.safetensors: step 1, token 2, column 1 is NaN'],
    [{ x: shaped([0, 4, 3], new Float32Array()) }, {}, 'the array is empty: [0, 4, 3]'],
  ])('a fault is named: %#', (arrays, metadata, message) =>
    expect(readFile(arrays, metadata)).rejects.toThrow(message),
  );

  test('the features of queries are never visual tokens', () =>
    expect(openText(folderWith({ '1.safetensors': encodeSafetensors({ x }) }))).rejects.toThrow(
      'it needs a [steps, width] array',
    ));

  test('half precision rounds to the nearest, and refuses what it cannot hold', () => {
    expect(roundToHalf(Float32Array.of(2049.1, -65_519))).toEqual(Float32Array.of(2050, -65_504));
    for (const value of [65_520, Number.NaN])
      expect(() => roundToHalf(Float32Array.of(value))).toThrow(`a value is ${value}, and half precision holds`);
  });
});

/** Two tokens of width 3 a step. Each number of step t is `marks[t]`, and in DeepStack its negative. */
function video(marks, encoder = 'tower') {
  const values = Float32Array.from(marks.flatMap((mark) => new Array(6).fill(mark)));
  const tokens = { grid: [1, 2], values, deepstack: [values.map((x) => -x)] };
  return { ...withMean(tokens, 3), step: 1, duration: marks.length, encoder };
}
const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);
const marksOf = (level) => [...level.filter((_, at) => at % 6 === 0)];

test('tokens are cut with the steps, and never averaged or normalised', () => {
  const settings = { normalize: 'unit', maxSteps: 3, tokenGrid: [1, 2] };
  const seen = (features, run) => {
    const { values, deepstack } = preprocess(features, settings, run).visualTokens;
    expect(marksOf(deepstack[0])).toEqual(marksOf(values).map((x) => -x));
    return marksOf(values);
  };
  expect(seen({ ...video(upTo(5)), duration: 2 })).toEqual([1, 2]);
  expect(seen(video(upTo(9)), { first: 4, last: 6 })).toEqual([5, 6, 7]);
  expect(seen(video(upTo(9)))).toEqual([2, 5, 8]);
  expect(seen(video(upTo(9)), { first: 1, last: 5 })).toEqual([2, 4, 6]);
});

describe('training and use', () => {
  const text = { ...plainText, chat: {}, towerId: 'tower', location: 'owner/model' };
  const train = ['a', 'b'].map((id) => ({ id, video: id, query: 'it', spans: [{ start: 2, end: 3 }], origin: id }));
  async function run({ read = () => video(upTo(5)), settings, ...options } = {}, probe = tokenProbe()) {
    const features = { location: 'memory', encoder: 'tower', read: async (name) => read(name) };
    const { model } = await trainModel({
      definition: probe.definition,
      inputs: { features, text: options.text ?? text, train },
      settings: { data: { crop: 0, ...settings } },
      ...options,
    });
    return { model, ...probe };
  }

  test('a vision-language model brings its preset, and only its last stage gets the tokens', async () => {
    const { model, seen, definition } = await run();
    expect(model.card.preprocessing).toMatchObject({ tokenGrid: [1, 2], maxSteps: 6 });
    expect(seen.batches[0].visualTokens).toEqual([video(upTo(5)).visualTokens]);
    expect(seen.early[0]).toMatchObject({ visualTokens: undefined });
    await loadModel(await model.save(), { models: [definition], encoders: [text] });
    for (const inputs of seen.inputs)
      expect(inputs.visualTokens).toEqual({ grid: [1, 2], maxSteps: 6, towerId: 'tower' });
  });

  test('any other model gets only the mean, and an early stage of it starts one that reads tokens', async () => {
    const { seen } = await run({ text: plainText });
    for (const given of [...seen.inputs, ...seen.batches, ...seen.videos]) expect(given.visualTokens).toBeUndefined();
    const early = await run({ text: plainText, stages: [1] });
    const later = await run({ init: await early.model.save() });
    expect(later.seen.batches[0].visualTokens[0].grid).toEqual([1, 2]);
  });

  test("the settings of a whole model, or of a run that goes on, outweigh the language model's preset", async () => {
    const maxSteps = async (options) => (await run(options)).model.card.preprocessing.maxSteps;
    const files = new Map();
    const write = async (name, bytes) => void files.set(name, bytes);
    const open = async () => ({ locate: String, read: async (name) => files.get(name), write, [Symbol.dispose]() {} });
    const [out, settings] = [{ location: 'memory', open }, { maxSteps: 20 }];
    const init = await (await run({ settings, out })).model.save();
    expect(await maxSteps({ out })).toBe(20);
    expect(await maxSteps({ init })).toBe(20);
    expect(await maxSteps({ init, preset: ['language', 'video'] })).toBe(20);
    expect(await maxSteps({ init, settings: { maxSteps: 7 } })).toBe(7);
    expect(await maxSteps({ init: await (await run({ settings, stages: [1] })).model.save() })).toBe(6);
  });

  test('training warns if it must leave out some frames of a video', async () => {
    const warnings = [];
    const onWarning = (message) => warnings.push(message);
    await run({ read: () => video(upTo(6)), onWarning });
    await run({ read: () => video(upTo(7)), text: plainText, settings: { maxSteps: 6 }, onWarning });
    expect(warnings).toEqual([]);
    await run({ read: () => video(upTo(7)), onWarning });
    expect(warnings).toEqual([expect.stringContaining('more than 6 steps (maxSteps): 1 of 1.')]);
  });

  test('the blind twin gets one token of zeros a step', async () => {
    const { seen } = await run({ settings: { videoBlind: true } });
    const blind = { grid: [1, 1], values: new Float32Array(5 * 3), deepstack: [] };
    expect([seen.batches[0].visualTokens[0], seen.videos[0].visualTokens]).toEqual([blind, blind]);
    expect(seen.inputs.at(-1).visualTokens.grid).toEqual([1, 1]);
  });

  test.each([
    [video(upTo(5), 'other'), 'these are from the tower other'],
    [{ ...video(upTo(5)), visualTokens: undefined }, 'these features have none'],
  ])('wrong features are refused before training or indexing: %#', async (wrong, fault) => {
    const message = `but ${fault}. Make them with: vtg extract VIDEOS --reasoner owner/model --out FOLDER`;
    for (const faulty of ['a', 'b']) {
      const probe = tokenProbe();
      const read = (name) => (name === faulty ? wrong : video(upTo(5)));
      await expect(run({ read }, probe)).rejects.toThrow(message);
      expect(probe.seen.early).toEqual([]);
    }
    await expect((await run()).model.index(wrong)).rejects.toThrow(message);
  });

  test('a missing video is reported as such, and the check of a whole folder gives the command too', async () => {
    const probe = tokenProbe();
    await expect(run({ read: () => Promise.reject(new Error('it is gone.')) }, probe)).rejects.toThrow(
      'a: it is gone.',
    );
    expect(probe.seen.inputs).toEqual([]);
    const { card } = (await run()).model;
    expect(() => expectVideoEncoder(card, { encoder: 'other' })).toThrow('vtg extract VIDEOS --reasoner owner/model');
  });

  test.each([7, 200])('a video of %i steps is searched in windows that fit, and few are held', async (steps) => {
    const { model, seen } = await run({ read: () => video(upTo(12)), onWarning() {} });
    expect(seen.batches[0].times[0]).toMatchObject({ steps: 6, step: 2 });
    Object.assign(seen, { videos: [], mostAlive: 0 });
    const index = await model.index(video(upTo(steps).with(steps - 2, 300)));
    for (const _ of [1, 2])
      expect((await index.find('it')).moments).toMatchObject([{ start: steps - 2, end: steps - 1 }]);
    for (const window of seen.videos) expect(window).toMatchObject({ steps: 6, step: 1 });
    expect(seen.mostAlive).toBe(steps === 7 ? 2 : 5);
    index.dispose();
    expect(seen.alive).toBe(0);
  });
});
