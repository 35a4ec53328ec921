import {
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename } from 'node:path';
import { loadModel, vslnet } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { expect, test } from 'vitest';
import { timeline } from '../src/report/timeline.js';
import { generatedCase } from './generated-case.js';
import { parseLines, readLines, toLines, vtg } from './run-vtg.js';

async function trained(...more) {
  const data = await generatedCase();
  await vtg(data.train(), more);
  return data;
}

test('it needs no spans and no --text, and writes ranked windows inside the video', async () => {
  const { predict, file } = await trained();
  const queries = readLines(file('test.jsonl')).map(({ vid, query, duration }, at) => ({
    qid: at % 2 ? `q${at}` : at,
    vid,
    query,
    duration,
  }));
  writeFileSync(file('test.jsonl'), toLines(queries));
  await vtg(predict({ out: file('new/preds.jsonl') }));
  const lines = readLines(file('new/preds.jsonl'));
  expect(lines).toMatchObject(
    queries.map(({ qid, vid, query }) => ({ qid, vid, query, pred_relevant_windows: { length: 10 } })),
  );
  lines.forEach(({ pred_relevant_windows: windows }, at) => {
    expect(windows.every(([start, end]) => start >= 0 && start < end && end <= queries[at].duration)).toBe(true);
    expect(windows).toEqual(windows.toSorted((a, b) => b[2] - a[2]));
  });
  for (const out of ['test.jsonl', 'run/state.safetensors'].map(file))
    await expect(vtg(predict({ out }))).rejects.toThrow('is one of the inputs');
});

test("the checkpoint's step serves where features and queries give no time", async () => {
  const { predict, file } = await trained();
  const before = await vtg(predict());
  rmSync(file('features/features.json'));
  writeFileSync(file('test.jsonl'), toLines(readLines(file('test.jsonl')).map(({ duration: _, ...rest }) => rest)));
  expect(await vtg(predict())).toBe(before);
});

test('a video-blind model ignores the features', async () => {
  for (const blind of [true, false]) {
    const { predict, file, writeArray } = await trained(...(blind ? ['--video-blind'] : []));
    const before = await vtg(predict());
    writeArray('features/test-0.safetensors', [readLines(file('test.jsonl'))[0].duration, 32]);
    expect((await vtg(predict())) === before).toBe(blind);
  }
});

test('--text points to a new place, where a word unseen in training gets its true vector', async () => {
  const { predict, file, edit } = await trained();
  edit('test.jsonl', { 1: { query: 'opens the box' }, 2: { query: 'opens the crate' } });
  const glove = readFileSync(file('glove.txt'), 'utf8');
  renameSync(file('glove.txt'), file('moved.txt'));
  await expect(vtg(predict())).rejects.toThrow('any more. Give its place with --text');
  writeFileSync(file('moved.txt'), `${glove}crate${/^box(.*)$/m.exec(glove)[1]}\n`);
  const [box, crate] = parseLines(await vtg(predict({ text: file('moved.txt') })));
  expect(crate.pred_relevant_windows).toEqual(box.pred_relevant_windows);
});

test('other encoders are refused', async () => {
  const { predict, file, writeArray } = await trained();
  writeFileSync(file('other.txt'), readFileSync(file('glove.txt'), 'utf8').replaceAll('-', ''));
  await expect(vtg(predict({ text: file('other.txt') }))).rejects.toThrow(
    /model.safetensors: the model was trained with other glove vectors/,
  );
  writeFileSync(file('other.txt'), /^the .*/m.exec(readFileSync(file('glove.txt'), 'utf8'))[0]);
  await expect(vtg(predict({ text: file('other.txt') }))).rejects.toThrow('only 1 of the 3 words that identify them');
  writeFileSync(file('other.txt'), 'the 1 2\n');
  await expect(vtg(predict({ text: file('other.txt') }))).rejects.toThrow('glove (16 wide), not glove (2 wide)');

  writeArray('features/test-0.safetensors', [9, 5]);
  await expect(vtg(predict())).rejects.toThrow(
    /test.jsonl, line 1: .*test-0.safetensors: the width is 5, but the model needs 32/,
  );
  writeFileSync(file('features/features.json'), '{"version": 1, "encoder": "i3d"}');
  await expect(vtg(predict())).rejects.toThrow('trained on features from generated, but these are from i3d');
  writeFileSync(file('features/features.json'), '{"version": 1, "step": 2}');
  await expect(vtg(predict())).rejects.toThrow('1 s apart, but these are 2 s apart');
});

test('a folder that is no run is named', async () => {
  const { predict, file } = await generatedCase();
  await expect(vtg(predict())).rejects.toThrow('no such run folder or checkpoint');
  await expect(vtg(predict().with(1, file('features')))).rejects.toThrow('has no model.safetensors');
  await expect(vtg(predict().with(1, file('glove.txt')))).rejects.toThrow('glove.txt: this is not a safetensors file');
});

test('--out never changes what is read, but earlier predictions may be replaced', async () => {
  const { predict, file } = await trained();
  writeFileSync(file('features/notes.txt'), 'mine');
  renameSync(file('features/test-1.safetensors'), file('linked.bin'));
  symlinkSync(file('linked.bin'), file('features/test-1.safetensors'));
  const names = ['test-0.safetensors', 'features.json', 'test-0.npy', 'notes.txt', '../linked.bin', '../glove.txt'];
  for (const name of names)
    await expect(vtg(predict({ out: file(`features/${name}`) }))).rejects.toThrow('is one of the inputs');
  for (const _ of ['new', 'again']) await vtg(predict({ out: file('features/preds.jsonl') }));
  expect(readLines(file('features/preds.jsonl'))).toHaveLength(6);
});

test('no control or direction character is printed, and the text stays the same', async () => {
  const { predict, edit } = await trained();
  const query = 'opens \u009b2J the \u202ebox';
  edit('test.jsonl', { 1: { query } });
  const printed = await vtg(predict());
  expect(printed).not.toMatch(/[\u009b\u202e]/);
  expect(parseLines(printed.slice(printed.indexOf('{')))[0].query).toBe(query);
});

test('no file of a run holds a path, and yet the text encoder is found', async () => {
  const { predict, file } = await trained();
  for (const name of readdirSync(file('run')))
    expect(readFileSync(file(`run/${name}`), 'latin1')).not.toContain(basename(file('.')));
  const answers = await vtg(predict());
  expect(await vtg(predict({ cache: file('no-cache') }))).toBe(answers);
  copyFileSync(file('run/model.safetensors'), file('copy.safetensors'));
  expect(await vtg(predict().with(1, file('copy.safetensors')))).toBe(answers);
  await expect(vtg(predict({ cache: file('no-cache') }).with(1, file('copy.safetensors')))).rejects.toThrow(
    'came from glove.txt, which cannot be found',
  );
});

test('a reworded query does not get the token features of its old sentence', async () => {
  const { train, predict, file, edit, writeArray } = await generatedCase();
  mkdirSync(file('tokens'));
  for (let qid = 0; qid < 42; qid++) writeArray(`tokens/qid${qid}.safetensors`, [2, 5], qid);
  await vtg(train({ text: file('tokens') }));
  await vtg(predict());
  const reworded = { query: 'other words' };
  edit('test.jsonl', { 1: { query: readLines(file('test.jsonl'))[0].query.toUpperCase() }, 2: reworded });
  await expect(vtg(predict())).rejects.toThrow(/line 2: qid 37 is also the ID of another sentence.*delete/);
  writeArray('tokens/qid37.safetensors', [3, 5], 0.5);
  await vtg(predict());

  // The checkpoint alone knows its own run's sentences, wherever their features lie.
  renameSync(file('tokens'), file('moved'));
  edit('val.jsonl', { 6: reworded });
  await expect(
    vtg(predict({ queries: file('val.jsonl'), text: file('moved'), cache: file('no-cache') })),
  ).rejects.toThrow('line 6: qid 35 is also');
  const encoders = [await openText(file('moved'))];
  using model = await loadModel(readFileSync(file('run/model.safetensors')), { models: [vslnet], encoders });
  using index = await model.index(await (await openFeatures(file('features'))).read('val-1'));
  await expect(index.find(reworded.query, { id: 35 })).rejects.toMatchObject({ code: 'MISMATCH' });
});

test('a timeline shows even the shortest span', () => {
  expect(timeline({ start: 2, end: 5 }, 10, 10)).toBe('··███····· 2.0–5.0 s');
  expect(timeline({ start: 9.9, end: 10 }, 10, 5)).toBe('····█ 9.9–10.0 s');
});
