import { readFileSync } from 'node:fs';
import { decodeCheckpoint, decodeTrainerState, loadModel } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { f2g } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { createFinder } from '@vtg/pipeline';
import { describe, expect, test } from 'vitest';
import { readLines, vtg } from './run-vtg.js';
import { CALIBRATION } from './tiny-clip.js';
import { commands, releasedAnswer, version1 } from './version-1.js';

const releasedQueries = (name) => releasedAnswer(name).map(({ qid }) => qid);

describe('a checkpoint of version 1', () => {
  test.each([
    ['emb'],
    ['hero'],
    ['vslnet-tokens'],
    ['f2g-language'],
    ['f2g-frames', { queries: 'frames.jsonl', features: 'frame-features' }],
    ['vslnet-words', { queries: 'words.jsonl', features: 'word-features' }],
  ])('of %s finds its text encoder, and answers as it did', async (name, paths = {}) => {
    expect(await commands().predict(`${name}.safetensors`, paths)).toMatchObject(releasedAnswer(`${name}.jsonl`));
  });

  test('with a language model also opens at int8', async () => {
    const answers = await commands('int8').predict('f2g-language.safetensors');
    expect(answers.map(({ qid }) => qid)).toEqual(releasedQueries('f2g-language.jsonl'));
  });

  test('from the first stage starts the later ones', async () => {
    const { train, predict, file } = commands();
    const settings = ['--epochs', '1', '--set', 'minBatches=1', '--set', 'freeze=[temporal]'];
    await train('f2g', { init: 'f2g-stage-1.safetensors', out: 'later' }, settings);
    const [first, later] = ['f2g-stage-1.safetensors', 'later/model.safetensors'].map(
      (name) => decodeCheckpoint(readFileSync(file(name))).weights,
    );
    expect(later).toMatchObject(first);
    expect((await predict('later')).map(({ qid }) => qid)).toEqual(releasedQueries('f2g-stage-1.jsonl'));
  });
});

describe('a run of version 1', () => {
  test('that has finished predicts as it did, before and after --resume', async () => {
    const { train, predict } = commands();
    expect(await predict('f2g-finished')).toMatchObject(releasedAnswer('f2g-finished.jsonl'));
    await train('f2g', { out: 'f2g-finished' }, '--resume');
    expect(await predict('f2g-finished')).toMatchObject(releasedAnswer('f2g-finished.jsonl'));
  });

  async function resumed(model, epochs) {
    const { train, predict, file } = commands();
    const run = `${model}-interrupted`;
    const before = readLines(file(`${run}/log.jsonl`));
    await train(model, { out: run }, '--resume');
    const after = readLines(file(`${run}/log.jsonl`));
    expect([after.slice(0, before.length), after.length]).toEqual([before, epochs]);
    return { log: after, answers: await predict(run) };
  }

  test('of VSLNet that was killed goes on to the answers that the release came to', async () => {
    expect((await resumed('vslnet', 3)).answers).toMatchObject(releasedAnswer('vslnet-interrupted.jsonl'));
  });

  // Its first two stages now have other losses, so only the schedule can be the release's.
  test('of F2G that was killed goes on with its own schedule, and answers', async () => {
    const { log, answers } = await resumed('f2g', 9);
    const updates = log.map(({ step, epoch }) => step / epoch);
    expect(updates.slice(3, 6)).toEqual(updates.slice(0, 3));
    expect(answers.map(({ qid }) => qid)).toEqual(releasedQueries('f2g-interrupted.jsonl'));
  });

  test('needs its flags once more, and then no longer', async () => {
    const { train, file } = commands();
    const resume = ['train', '--resume', '--out', file('vslnet-interrupted')];
    await expect(vtg(resume)).rejects.toThrow('has not saved its flags, so --model <name|file> is needed');
    await train('vslnet', { out: 'vslnet-interrupted' }, '--resume');
    expect(await vtg(resume, '--epochs', '4')).toContain('Epoch 4/4');
  });

  test('gives its settings.json as a --config file', async () => {
    const { train, file } = commands();
    await train('f2g', { config: 'f2g-finished/settings.json', out: 'again' });
    const [{ version: _, ...old }, again] = ['f2g-finished', 'again'].map((run) =>
      JSON.parse(readFileSync(file(`${run}/settings.json`), 'utf8')),
    );
    expect(again).toMatchObject(old);
  });

  test.each([
    ['state-1', 1, 2],
    ['state-2', 2, 2],
    ['state', 3, 4],
  ])('has all of its %s', (name, stage, step) => {
    const { file } = version1();
    const state = decodeTrainerState(readFileSync(file(`f2g-finished/${name}.safetensors`)));
    const log = readLines(file('f2g-finished/log.jsonl')).filter((epoch) => epoch.stage === stage);
    expect(state).toMatchObject({ step, log: log.map(({ stage: _, ...epoch }) => epoch) });
    expect(state.best).toEqual({ epoch: 2, weights: state.weights });
    expect(Object.keys(state.moments).length).toBeGreaterThan(10);
    for (const [path, { shape }] of Object.entries(state.moments))
      expect(shape).toEqual([2, ...state.weights[path].shape]);
  });
});

test.each([
  ['frame-features', 'frames', 'tiny-clip', 1],
  ['word-features', 'words', 'text-model', 2],
])('%s of version 1 open with their source and their length', async (name, reads, model, step) => {
  const { file } = version1();
  const features = await openFeatures(file(name));
  expect(features).toMatchObject({ source: { model: file(model), reads }, step, videos: ['a', 'b', 'c'] });
  expect(await features.read('a')).toMatchObject({ duration: 12, steps: 12 / step });
});

test('a pool of version 1 answers as it did', async () => {
  const { file } = version1();
  await useFastBackend();
  const encoders = [await openText(file('glove.txt'))];
  using model = await loadModel(readFileSync(file('f2g-finished/model.safetensors')), { models: [f2g], encoders });
  const video = await (await openFeatures(file('features'))).read('v5');
  using index = await model.index(video, { saved: readFileSync(file('pool.safetensors')) });
  expect(await index.find('zorblat opens the door', { limit: 2 })).toMatchObject(releasedAnswer('pool.json'));
});

test.each([
  ['index', { clip: 'tiny-clip', text: 'text-model' }],
  ['f2g-frames-index', { model: 'f2g-frames.safetensors' }],
  ['vslnet-words-index', { model: 'vslnet-words.safetensors' }],
])('the %s of version 1 answers as it did', async (name, paths) => {
  const { file } = version1();
  const options = Object.entries({ ...paths, cache: 'cache' }).map(([option, path]) => [option, file(path)]);
  const finder = await createFinder({ ...Object.fromEntries(options), calibration: CALIBRATION, threads: 1 });
  const video = await finder.open(readFileSync(file(`${name}.safetensors`)));
  expect(video.cues.map(({ text }) => text)).toEqual(name.includes('frames') ? [] : ['door', 'book', 'opens']);
  for (const [query, moments] of Object.entries(releasedAnswer(`${name}.json`)))
    expect(await video.find(query, { top: 1, minScore: 0 })).toMatchObject(moments);
  video.dispose();
  await finder.dispose();
});
