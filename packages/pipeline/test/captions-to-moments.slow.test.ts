import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeCheckpoint } from '@vtg/core';
import { createFinder } from '@vtg/pipeline';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { readLines, spawnVtg, toLines, vtg } from './run-vtg.js';
import { TOY } from './toy-text-model.js';

const CLIPS = 12;

/** Each video shows the door for three clips, and the book for the rest. */
const videos = Array.from({ length: 40 }, (_, qid) => {
  const first = (qid * 7) % (CLIPS - 2);
  return {
    qid,
    vid: `v${qid}`,
    duration: 2 * CLIPS,
    query: 'door',
    relevant_windows: [[2 * first, 2 * first + 6]],
    captions: Array.from({ length: CLIPS }, (_, clip) => (clip >= first && clip < first + 3 ? 'door' : 'book')),
  };
});

async function extracted(...extracting) {
  const folder = folderWith({ 'train.jsonl': toLines(videos.slice(4)), 'test.jsonl': toLines(videos.slice(0, 4)) });
  const file = (name) => join(folder, name);
  const shared = ['--cache', file('cache'), '--threads', '1'];
  const inputs = [file('train.jsonl'), file('test.jsonl')];
  await vtg('extract', inputs, '--text', TOY, '--step', '2', '--out', file('features'), shared, extracting);
  shared.push('--features', file('features'));
  const small = ['dim=8', 'heads=2', 'batchSize=4', 'rate=0.01'].flatMap((setting) => ['--set', setting]);
  return {
    file,
    train: (model, out, ...more) =>
      vtg('train', '--model', model, '--train', inputs[0], '--text', TOY, '--out', file(out), small, shared, more),
    predict: (...more) => vtg('predict', file('run'), '--queries', inputs[1], '--out', file('out.jsonl'), shared, more),
    takesSimilarity: (run) =>
      decodeCheckpoint(readFileSync(file(`${run}/model.safetensors`))).card.preprocessing.similarity,
  };
}

test.each([
  ['vslnet', 15],
  ['emb', 4],
  ['hero', 4],
])('%s learns from captions in its %i epochs, and writes a leaderboard file', async (model, epochs) => {
  const { file, train, predict, takesSimilarity } = await extracted();
  await train(model, 'run');
  expect(takesSimilarity('run')).toBe(true);
  expect(readLines(file('run/log.jsonl'))).toHaveLength(epochs);
  await predict('--format', 'qvhighlights');
  const lines = readLines(file('out.jsonl'));
  expect(lines.map((line) => [line.qid, line.pred_relevant_windows[0].slice(0, 2)])).toEqual(
    videos.slice(0, 4).map(({ qid, relevant_windows }) => [qid, relevant_windows[0]]),
  );
  for (const line of lines) {
    expect(line.pred_relevant_windows).toHaveLength(10);
    expect(line.pred_saliency_scores).toHaveLength(CLIPS);
  }
});

test("--init keeps a run's choice to do without the similarity", async () => {
  const { train, takesSimilarity, file } = await extracted();
  await train('emb', 'first', '--epochs', '1', '--set', 'similarity=false');
  await train('emb', 'second', '--epochs', '1', '--init', file('first'));
  expect(takesSimilarity('second')).toBe(false);
});

test("the features' encoder is opened with their settings, in training and in prediction", async () => {
  const { train, predict, takesSimilarity, file } = await extracted('--pooling', 'max', '--query-prefix', 'opens ');
  await train('vslnet', 'run', '--epochs', '1');
  expect(takesSimilarity('run')).toBe(true);
  expect(await predict()).toContain('Wrote 4 predictions');
  await train('vslnet', 'run', '--epochs', '2', '--resume');
  expect(readLines(file('run/log.jsonl'))).toHaveLength(2);
});

test('a finder ranks the windows of an hour with a model of two encoders', async () => {
  const { train, takesSimilarity, file } = await extracted();
  writeFileSync(file('glove.txt'), 'door 1 0\nbook 0 1\n');
  await train('vslnet', 'run', '--text', file('glove.txt'));
  expect(takesSimilarity('run')).toBe(false);
  const stamp = (seconds) => new Date(1000 * seconds).toISOString().slice(11, 23);
  const cues = Array.from({ length: 1800 }, (_, at) => {
    const word = at >= 1792 && at < 1795 ? 'door' : 'book';
    return `${stamp(2 * at)} --> ${stamp(2 * at + 2)}\n${word}.\n\n`;
  });
  writeFileSync(file('hour.vtt'), `WEBVTT\n\n${cues.join('')}`);
  const finder = await createFinder({ model: file('run'), cache: file('cache'), threads: 1 });
  const video = await finder.index(file('hour.vtt'));
  const [best, next] = await video.find('door', { top: 2 });
  expect(best).toMatchObject({ start: 3584, end: 3590 });
  expect(best.score).toBeGreaterThan(2 * next.score);
  video.dispose();
  await finder.dispose();
});

test("the manual's HERO around a base of one's own takes HERO's options", async () => {
  const manual = readFileSync(join(import.meta.dirname, '../../../docs/hero.md'), 'utf8');
  const { file } = await extracted();
  writeFileSync(file('my-hero.mjs'), /```js\n(.*?)```/s.exec(manual)[1]);
  const flags =
    '--model my-hero.mjs --train test.jsonl --features features --cache cache --out run --epochs 1 --set cmtr=false';
  expect(await spawnVtg(['train', '--text', TOY, ...flags.split(' ')], file('.'))).toMatchObject({ code: 0 });
  expect(Object.keys(readLines(file('run/log.jsonl'))[0].losses)).toEqual(['boundary', 'highlight', 'relevance']);
});
