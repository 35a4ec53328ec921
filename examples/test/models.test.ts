import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeSafetensors, Rng } from '@vtg/core';
import { iou } from '@vtg/metrics';
import { beforeAll, expect, test } from 'vitest';
import { makeVideo } from '../../packages/pipeline/test/make-video.js';
import { TINY_CLIP } from '../../packages/pipeline/test/tiny-clip.js';
import { folderWith } from '../../test/scratch.js';
import { example, vtgIn } from './run.js';

const HEAD = example('filtered-evidence.mjs');
const CACHE = ['--cache', 'cache'];

const folder = folderWith({ 'videos/.keep': '' });
const vtg = vtgIn(folder);

/** Writes a video of four colours in random order, and gives a query for each. */
function colourVideo(vid: string) {
  const rng = new Rng(vid);
  const scenes = rng.shuffled(['red', 'green', 'blue', 'yellow']).map((colour) => [colour, rng.integer(3, 8)]);
  makeVideo(join(folder, `videos/${vid}.mp4`), scenes);
  const duration = scenes.reduce((sum, [, seconds]) => sum + seconds, 0);
  let end = 0;
  return scenes.map(([query, seconds]) => {
    end += seconds;
    return { qid: `${vid} ${query}`, vid, duration, query, relevant_windows: [[end - seconds, end]] };
  });
}

const train = (model: string, out: string, ...flags: unknown[]) =>
  vtg(
    'train',
    '--model',
    model,
    '--out',
    out,
    '--train',
    'train.jsonl',
    '--features',
    'features',
    '--text',
    TINY_CLIP,
    ...CACHE,
    ...flags,
  );

/** The held-out mIoU of each epoch. */
const scores = (run: string): number[] =>
  readFileSync(join(folder, run, 'log.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).validation.mIoU);

beforeAll(async () => {
  const queries = Array.from({ length: 20 }, (_, at) => colourVideo(`video-${at}`)).flat();
  writeFileSync(join(folder, 'train.jsonl'), queries.map((query) => JSON.stringify(query)).join('\n'));
  await vtg('extract', 'videos', '--clip', TINY_CLIP, '--out', 'features', CACHE);
});

test('the new head has under 60 lines', () => {
  expect(readFileSync(HEAD, 'utf8').trimEnd().split('\n').length).toBeLessThan(60);
});

test('the new head is trained, is resumed, and finds the colours of a new video', async () => {
  await train(HEAD, 'head', '--set', 'rate=4e-3', '--epochs', 2);
  const first = scores('head');
  const resumed = await train(HEAD, 'head', '--set', 'rate=4e-3', '--epochs', 30, '--resume');
  expect(resumed.stderr).toContain('Going on from update');
  expect(scores('head').slice(0, 2)).toEqual(first);
  expect(Math.max(...scores('head'))).toBeGreaterThan(70);

  for (const { query, relevant_windows: windows } of colourVideo('new').slice(1, 3)) {
    const [[start, end]] = windows;
    const { stdout } = await vtg('find', 'videos/new.mp4', query, '--model', 'head', '--model', HEAD, '--json', CACHE);
    expect(iou(JSON.parse(stdout).moments[0], { start, end }), stdout).toBeGreaterThan(0.5);
  }
});

test("HERO learns around a base model of the user's, with the losses of both", async () => {
  const small = ['dim=16', 'levels=2', 'layersPerLevel=1', 'rate=0.01'].flatMap((setting) => ['--set', setting]);
  const { stderr } = await train(example('hero-base.mjs'), 'hero', small, '--epochs', 20);
  expect(stderr).toMatch(/boundary [\d.]+, relevance [\d.]+, consistency/);
  expect(Math.max(...scores('hero'))).toBeGreaterThan(70);
  const { arrays } = decodeSafetensors(readFileSync(join(folder, 'hero/model.safetensors')));
  expect(Object.keys(arrays)).toEqual(expect.arrayContaining(['fuser.lstm.weight_ih_l0', 'predictor.edges.weight']));
});
