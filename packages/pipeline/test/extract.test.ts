import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { openFeatures } from '@vtg/core/node';
import { afterEach, expect, test, vi } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { folderWith } from '../../../test/scratch.js';
import { lockFolder } from '../src/node/lock.js';
import { extractFeatures, openTextModel } from '../src/node.js';
import { toLines, vtg } from './run-vtg.js';
import { MAX_POOLED, TOY, toyWith, unit } from './toy-text-model.js';

afterEach(() => vi.restoreAllMocks());

const [DOOR, BOOK, NONE] = [unit(1, 1, 0, 0, 1, 0), unit(1, 1, 0, 0, 0, 1), [0, 0, 0, 0, 0, 0]];
const cue = (start, end, text) => ({ start, end, text });
const listed = (vid, ...captions) => ({ vid, captions });

function captionCase(contents, name = 'captions.jsonl') {
  const folder = folderWith({ [name]: Array.isArray(contents) ? toLines(contents) : contents });
  const file = (path) => join(folder, path);
  const shared = ['--text', TOY, '--out', file('out'), '--cache', file('cache'), '--threads', '1'];
  return {
    file,
    extract: (...more) => vtg('extract', file(name), shared, more),
    read: async (video) => (await openFeatures(file('out'))).read(video),
  };
}

test("a list gives a row for each caption, under the encoder's ID", async () => {
  const lines = toLines([listed('a', 'door', ' ', 'book'), listed(7, 'book')]);
  const { extract, read, file } = captionCase(gzipSync(lines), 'captions.jsonl.gz');
  await extract('--step', '0.1');
  expect(existsSync(file('cache/vectors-1'))).toBe(false);
  const { id } = await openTextModel(TOY, { cache: file('cache') });
  expect(await read('a')).toMatchObject({ encoder: id, step: 0.1, steps: 3 });
  expectClose((await read('a')).values, [...DOOR, ...NONE, ...BOOK]);
  expectClose((await read('7')).values, BOOK);
});

test('timed captions are averaged by their overlap with each clip', async () => {
  const { extract, read } = captionCase([
    {
      vid: 'a',
      duration: 9,
      captions: [cue(8.5, 30, 'door'), cue(0.5, 3, 'door'), cue(2.5, 4, 'book'), cue(9.5, 10, 'book')],
    },
    { vid: 'b', captions: [cue('2', 4.5, 'book'), cue(1, 1, 'door')] },
    { vid: 'silent', duration: 1, captions: [] },
  ]);
  expect(await extract()).toContain('start after their video ends: 2.');
  const mixed = DOOR.map((door, at) => 0.4 * door + 0.6 * BOOK[at]);
  expectClose((await read('a')).values, [...DOOR, ...mixed, ...NONE, ...NONE, ...DOOR]);
  expectClose((await read('b')).values, [...NONE, ...BOOK, ...BOOK]);
  expectClose((await read('silent')).values, NONE);
});

test.each([
  [{ duration: 60, captions: ['door', 'book'] }, 'end far from their duration: 1'],
  [{ duration: 9.5, captions: [cue(0, 4000, 'door')] }, 'end far from their duration: 1'],
  [{ duration: 4, captions: [] }, 'no usable caption, whose features are zeros: 1'],
])('%j gets a warning', async (doubtful, warning) => {
  const sound = [
    { ...listed('b', 'door'), duration: 3 },
    { vid: 'c', duration: 60, captions: [cue(0, 2, 'door')] },
  ];
  const printed = await captionCase([...sound, { vid: 'a', ...doubtful }]).extract('--step', '2');
  expect(printed).toMatch(new RegExp(`${warning}, first at .*line 3`));
});

test('a caption is encoded once, however far apart its repeats are', async () => {
  const text = await openTextModel(TOY, { cache: folderWith() });
  const encode = vi.spyOn(text, 'encodePassages');
  const videos = Array.from({ length: 5 }, (_, at) =>
    listed(at, ...Array(1100).fill('door'), at < 4 ? 'door' : 'book'),
  );
  const { file, read } = captionCase(videos);
  const options = { text, step: 2, out: file('out'), cache: file('cache') };
  expect(await extractFeatures([file('captions.jsonl')], options)).toEqual({ written: 5, kept: 0, failed: [] });
  expect(encode.mock.calls.flatMap(([texts]) => texts)).toEqual(['door', 'book']);
  expectClose((await read('4')).values.subarray(-12), [...DOOR, ...BOOK]);
});

test('a second run makes only what is missing, damaged or changed', async () => {
  const videos = ['kept', 'missing', 'damaged', 'changed'].map((vid) => listed(vid, 'door'));
  const { extract, read, file } = captionCase(videos);
  await extract('--step', '3');
  rmSync(file('out/missing.safetensors'));
  truncateSync(file('out/damaged.safetensors'), readFileSync(file('out/damaged.safetensors')).length - 4);
  writeFileSync(file('captions.jsonl'), toLines(videos.with(3, listed('changed', 'book'))));
  expect(await extract()).toMatch(/replaced: 1\..*clips \| \d+ s left.*: 3; already there: 1\./s);
  for (const { vid } of videos) expectClose((await read(vid)).values, vid === 'changed' ? BOOK : DOOR);
});

test('a folder never mixes encoders or steps', async () => {
  const { extract, file } = captionCase([listed('a', 'door')]);
  await extract('--step', '2');
  const before = readFileSync(file('out/a.safetensors'));
  await expect(extract('--step', '1')).rejects.toThrow(/a step of 2 s, but these would be from toy@[\w-]+ with 1 s/);
  await expect(extract('--text', toyWith(MAX_POOLED))).rejects.toThrow('Choose another --out');
  rmSync(file('out/features.json'));
  await expect(extract('--step', '2')).rejects.toThrow('has a.safetensors, and no features.json says what made it');
  expect(readFileSync(file('out/a.safetensors'))).toEqual(before);
});

test('a file whose values have changed is made again, and the folder holds no path', async () => {
  const { extract, read, file } = captionCase([listed('a', 'door')]);
  await extract('--step', '2');
  const bytes = readFileSync(file('out/a.safetensors'));
  writeFileSync(file('out/a.safetensors'), bytes.fill(0, bytes.length - 8));
  await expect(read('a')).rejects.toMatchObject({ code: 'DAMAGED' });
  await extract();
  expectClose((await read('a')).values, DOOR);
  expect(JSON.parse(readFileSync(file('out/features.json'), 'utf8')).source.model).toBe('text-model');
});

test('a folder has one writer at a time', async () => {
  const { extract, file } = captionCase([listed('a', 'door')]);
  {
    using _lock = await lockFolder(file('out'));
    await expect(extract('--step', '2')).rejects.toMatchObject({ code: 'BUSY' });
  }
  expect(await extract('--step', '2')).toContain(': 1.');
});

test('byte order marks, Windows line ends, blank lines and line separators in a caption are read', async () => {
  const { extract, read } = captionCase(`\uFEFF${toLines([listed('a', 'opens\u2028door')]).trim()}\r\n\r\n`);
  await extract('--step', '2');
  expectClose((await read('a')).values, unit(1, 1, 0, 1, 1, 0));
});

test.each(['\n', '\r\n', '\r'])('lines that end in %j are counted, wherever a chunk of the file ends', async (end) => {
  const chunk = 2 ** 16;
  for (const length of [100, chunk - 1, chunk]) {
    const lines = [JSON.stringify(listed('a', 'door')).padEnd(length), '', '{}', ''];
    await expect(captionCase(lines.join(end)).extract('--step', '2')).rejects.toThrow('line 3: vid is missing');
  }
});

test.each([
  [listed('../b', 'door'), 'vid "../b" cannot name a file'],
  [listed('..\\b', 'door'), 'vid "..\\\\b" cannot name a file'],
  [listed('a', 'book'), 'vid "a" is also at'],
  [{ captions: ['door'] }, 'vid is missing'],
  [listed('b', 'door', null), 'captions[1] must be text, but is null'],
  [listed('b', cue(0, 1, 'door'), 'book'), 'captions[1] must be {start, end, text}'],
  [listed('b', cue(2, 1, 'door')), 'captions[0] ends before it starts'],
  [listed('b', cue('0:01', 2, 'door')), 'captions[0].start must be a number of seconds, but is "0:01"'],
  [listed('b', cue(0, 7.2e6, 'door')), 'the video has 3600000 clips'],
  [listed('b'), 'the video has no duration'],
  [null, 'the record must be an object'],
])('%j is refused before anything is written', async (record, message) => {
  const { extract, file } = captionCase([listed('a', 'door'), record]);
  await expect(extract('--step', '2')).rejects.toThrow(`captions.jsonl, line 2: ${message}`);
  expect(readdirSync(file('.'))).toEqual(['captions.jsonl']);
});

test.each([
  ['a.jsonl', '\n', 'a.jsonl: the file is empty'],
  ['a.jsonl', '{"vid": "a", "capt', 'a.jsonl, line 1: not valid JSON'],
  ['a.jsonl', gzipSync('{}'), 'a.jsonl: this is not UTF-8 text'],
  ['a.gz', gzipSync('{}').subarray(0, 12), 'a.gz: the gzip file is cut off'],
  [
    'a.jsonl',
    [listed('a', 'door')],
    'line 1: the captions have no times. Give the seconds that each covers with --step',
  ],
  ['a.jsonl', [listed('a', cue(0, 1, 'door '.repeat(20)))], 'a.jsonl, line 1: captions[0]: the text has 22 tokens'],
])('a faulty file is named (%#)', async (name, contents, message) => {
  await expect(captionCase(contents, name).extract()).rejects.toThrow(message);
});

test('word vectors cannot encode captions', async () => {
  const { extract, file } = captionCase([listed('a', 'door')]);
  await expect(extract('--text', file('captions.jsonl'))).rejects.toThrow('is no pretrained model');
});
