import { mkdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { formatChapters } from '../src/results/chapters.js';
import { listMedia, statInput } from '../src/video/node/files.js';
import { sidecarsOf } from '../src/video/node/sidecars.js';
import { readSubtitleFile } from '../src/video/node/words.js';

vi.mock('node:fs/promises', async (original) => {
  const real = await original();
  return { ...real, readdir: vi.fn(real.readdir) };
});

const filled = (names, others = {}) =>
  folderWith({ ...Object.fromEntries(names.map((name) => [name, 'x'])), ...others });

test('a folder gives its videos, and the subtitles that belong to none', async () => {
  const listed = ['B.MOV', 'a.mp4', 'a.part2.srt', 'alone.VTT', 'sub.mkv/a.srt', 'sub.mkv/deep/c.webm'];
  const left = ['A.srt', 'a.fr.vtt', 'b.mov.srt', 'alone.json', 'code.ts', '._a.mp4', '.trash/d.mp4', 'notes.txt'];
  const folder = filled([...listed, ...left], {
    'tv.ts': 'G@\0',
    'words.json': '{"segments":[{"start":0,"end":1,"text":"a"}]}',
  });
  expect(await listMedia(folder)).toEqual([...listed, 'tv.ts', 'words.json'].map((name) => join(folder, name)));
});

test('links are followed, and each folder is read once', async () => {
  const folder = filled(['real/a.mp4']);
  symlinkSync(folder, join(folder, 'real/loop'));
  symlinkSync(join(folder, 'real'), join(folder, 'alias'));
  symlinkSync(filled(['b.mp4']), join(folder, 'outside'));
  symlinkSync(join(folder, 'self'), join(folder, 'self'));
  symlinkSync(join(folder, 'gone'), join(folder, 'broken.mp4'));
  expect(await listMedia(folder)).toEqual(
    ['broken.mp4', 'outside/b.mp4', 'real/a.mp4'].map((name) => join(folder, name)),
  );
});

test('what is no folder is refused', async () => {
  const folder = filled(['a.mp4']);
  await expect(listMedia(join(folder, 'gone'))).rejects.toThrow('gone: no such folder');
  await expect(listMedia(join(folder, 'a.mp4'))).rejects.toThrow('a.mp4: this is not a folder');
});

test('transcripts are listed even if they cannot be read, and other JSON is not', async () => {
  const listed = {
    'cut.json': '{"segments":[{"start":0,"end":1,"text":"a"},{"sta',
    'late.json': JSON.stringify({ text: 'word '.repeat(20_000), chunks: [{ text: 'a', timestamp: [0, 1] }] }),
    'other.ttml': '<tt/>',
    'void.srt': '',
    'wide.json': Buffer.from('\uFEFF[{"start":0,"end":1,"text":"a"}]', 'utf16le'),
  };
  const folder = folderWith({
    ...listed,
    'package.json': '{"scripts":{"start":"a"},"text":"b"}',
    'download.json': '{"chapters":[{"start_time":0}],"comments":[{"text":"a","timestamp":1}]}',
    'speakers.json': '{"segments":[{"start":0,"end":1,"speaker":"A"}]}',
    'broken.json': '{"a":',
  });
  expect(await listMedia(folder)).toEqual(Object.keys(listed).map((name) => join(folder, name)));
  await expect(readSubtitleFile(join(folder, 'other.ttml'))).rejects.toThrow('Convert them to SRT');
});

test('both files of the folder that have the dough are read', async () => {
  const files = await listMedia(join(import.meta.dirname, 'fixtures/media/folder'));
  const last = await Promise.all(files.map(async (file) => (await readSubtitleFile(file)).cues.at(-1).text));
  expect(last).toEqual(['Knead the dough for bread.', 'Knead the dough for bread.', 'The bicycle is red.']);
});

test("chapters are no video's subtitles, and are not listed", async () => {
  const chapters = formatChapters([{ start: 0, end: 1, score: 1 }], { query: 'a door' });
  const folder = filled(['a.mp4'], {
    'a.vtt': chapters,
    'a.chapters.vtt': `\uFEFF${chapters.replaceAll('\n', '\r\n')}`,
    'a.de.vtt': 'WEBVTT\nKind: chapters\n\n',
    'a.en.vtt': 'WEBVTT - chapters of a life\nKind: captions\n\n',
  });
  expect(await listMedia(folder)).toEqual([join(folder, 'a.mp4')]);
  expect(await sidecarsOf(join(folder, 'a.mp4'))).toMatchObject([{ name: 'a.en.vtt' }]);
  expect((await readSubtitleFile(join(folder, 'a.vtt'))).cues).toEqual([{ start: 0, end: 1, text: 'a door' }]);
});

test("sound is listed and owns its subtitles, unless it is a video's own", async () => {
  const folder = filled(['a.mp4', 'a.wav', 'b.mp3', 'b.de.srt', 'c.opus']);
  expect(await listMedia(folder)).toEqual(['a.mp4', 'b.mp3', 'c.opus'].map((name) => join(folder, name)));
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is named as the cause', async () => {
  const folder = folderWith({ 'fine\uFFFD/a.srt': '' });
  const raw = (name) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, 'latin1')]);
  writeFileSync(raw('café.srt'), 'x');
  mkdirSync(raw('été'));
  const passedOver = [];
  const files = await listMedia(folder, ({ message }) => passedOver.push(message));
  expect(files).toEqual(['caf\uFFFD.srt', 'fine\uFFFD/a.srt'].map((name) => join(folder, name)));
  expect(passedOver).toEqual([expect.stringContaining('its name is not valid UTF-8')]);
  for (const open of [statInput, readSubtitleFile])
    await expect(open(files[0])).rejects.toThrow('its name is not valid UTF-8');
  await expect(statInput(join(folder, 'gone'))).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test("a large folder is listed once for all of its videos' subtitles, and again when it changes", async () => {
  const names = Array.from({ length: 150 }, (_, at) => `v${at}`);
  const folder = filled(names.flatMap((name) => [`${name}.mp4`, `${name}.en.srt`]));
  const beside = async (name) => (await sidecarsOf(join(folder, `${name}.mp4`))).map(({ name }) => name);
  // A listing is kept only once the folder has been still for a moment.
  vi.setSystemTime(Date.now() + 5000);
  readdir.mockClear();
  for (const name of names) expect(await beside(name)).toEqual([`${name}.en.srt`]);
  vi.useRealTimers();
  expect(readdir).toHaveBeenCalledTimes(1);
  const changed = statSync(folder).ctimeMs;
  for (let more = 0; statSync(folder).ctimeMs === changed; more++) writeFileSync(join(folder, `${more}.txt`), '');
  writeFileSync(join(folder, 'v7.ass'), 'x');
  expect(await beside('v7')).toEqual(['v7.en.srt', 'v7.ass']);
});
