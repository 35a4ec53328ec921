import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFinder } from '@vtg/pipeline';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { ffmpeg, makeVideo, tone } from './make-video.js';
import { CALIBRATION, TINY_CLIP } from './tiny-clip.js';
import { MAX_POOLED, TOY, toyWith } from './toy-text-model.js';

const SCENES = [
  ['red', 7],
  ['green', 5],
  ['blue', 9],
];
const SRT = '1\n00:00:00,000 --> 00:00:14,000\nbook\n\n2\n00:00:14,000 --> 00:00:20,000\ndoor\n';
const CUES = [
  { start: 0, end: 4, text: 'door' },
  { start: 4, end: 20, text: 'book' },
];
const folder = folderWith({ 'words.srt': SRT });
const at = (name) => join(folder, name);
const plain = makeVideo(at('plain.mp4'), SCENES);

async function open(options = {}) {
  const cache = options.cache ?? folderWith();
  const finder = await createFinder({
    clip: TINY_CLIP,
    text: TOY,
    speech: false,
    calibration: CALIBRATION,
    threads: 1,
    cache,
    ...options,
  });
  onTestFinished(() => finder.dispose());
  return finder;
}
/** The toy model's sentences all resemble each other, so only the best moment counts. */
const spans = async (video, query) => (await video.find(query, { top: 1 })).map(({ start, end }) => [start, end]);

test('a path, bytes and a File give the same moments, and what is not there is nowhere', async () => {
  const finder = await open();
  const bytes = readFileSync(plain);
  for (const source of [plain, bytes, new File([bytes], 'up.mp4')]) {
    const video = await finder.index(source);
    expect([
      video.duration,
      await spans(video, 'green'),
      await spans(video, 'blue'),
      await spans(video, 'yellow'),
    ]).toEqual([21, [[7, 12]], [[12, 21]], []]);
    expect(await video.find('yellow', { minScore: 0, top: 1 })).toHaveLength(1);
  }
});

test('words count beside frames: from a file beside the video, from inside it, or as given', async () => {
  const finder = await open();
  copyFileSync(plain, at('beside.mp4'));
  writeFileSync(at('beside.en.srt'), SRT);
  const inside = ffmpeg(at('inside.mkv'), ['-i', plain, '-i', at('words.srt'), '-c', 'copy']);
  for (const path of [at('beside.mp4'), inside]) {
    const video = await finder.index(path);
    expect([await spans(video, 'door'), await spans(video, 'green')]).toEqual([[[14, 20]], [[7, 12]]]);
  }
  expect(await spans(await finder.index(inside, { cues: CUES }), 'door')).toEqual([[0, 4]]);
  expect(await spans(await finder.index(inside, { cues: [] }), 'door')).toEqual([]);
});

test('words alone need no CLIP', async () => {
  const finder = await open({ clip: at('none') });
  for (const source of [at('words.srt'), new File([SRT], 'a.SRT')])
    expect(await spans(await finder.index(source), 'door')).toEqual([[14, 20]]);
  expect(await spans(await finder.index({ cues: CUES.toReversed() }), 'door')).toEqual([[0, 4]]);
  const sound = ffmpeg(at('sound.mp3'), tone(20));
  expect(await spans(await finder.index(sound, { cues: CUES }), 'door')).toEqual([[0, 4]]);
  await expect(finder.index(sound)).rejects.toThrow(
    `${sound}: there is nothing to search: it has no video stream and no subtitles`,
  );
});

test('an index goes to bytes and back, for the same encoders alone', async () => {
  const video = await (await open()).index(plain, { cues: CUES });
  const bytes = video.toBytes();
  const copy = await (await open()).open(bytes);
  expect([await copy.search('green'), copy.cues, copy.toBytes()]).toEqual([await video.search('green'), CUES, bytes]);
  await expect((await open({ text: toyWith(MAX_POOLED) })).open(bytes)).rejects.toThrow(
    "the index's words were read by",
  );
  await expect((await open()).open(bytes.slice(0, -9))).rejects.toThrow('truncated');
  await expect((await open()).open(bytes.slice().fill(0, -64))).rejects.toMatchObject({ code: 'DAMAGED' });
});

test('the cache goes by content and settings, and mends a damaged entry', async () => {
  const cache = folderWith();
  const isDecoded = async (path, options) => {
    const onProgress = vi.fn();
    const video = await (await open({ cache, ...options })).index(path, { onProgress });
    expect(await video.find('green')).toHaveLength(1);
    return onProgress.mock.calls.length > 0;
  };
  copyFileSync(plain, at('moved.mp4'));
  expect([await isDecoded(plain), await isDecoded(at('moved.mp4'))]).toEqual([true, false]);
  const [entry, ...others] = readdirSync(join(cache, 'indexes-2')).map((name) => join(cache, 'indexes-2', name));
  for (const damage of [() => 'damaged', (bytes) => bytes.fill(0, bytes.length - 64)]) {
    writeFileSync(entry, damage(readFileSync(entry)));
    expect([others, await isDecoded(plain), await isDecoded(plain)]).toEqual([[], true, false]);
  }
  makeVideo(at('moved.mp4'), SCENES.toReversed());
  expect([await isDecoded(at('moved.mp4')), await isDecoded(plain, { step: 0.5 })]).toEqual([true, true]);
});

describe('on a server', () => {
  test("concurrent calls equal serial ones, and the host's handlers stay as they were", async () => {
    const handlers = () => ['uncaughtException', 'unhandledRejection'].map((name) => process.listeners(name));
    const before = handlers();
    const jobs = [plain, readFileSync(plain), at('words.srt')].flatMap((source) =>
      ['red', 'door'].map((query) => [source, query]),
    );
    const run = async (finder, [source, query]) => (await finder.index(source)).search(query, { minScore: 0 });
    const [one, other, serial] = [await open(), await open(), []];
    for (const job of jobs) serial.push(await run(one, job));
    expect(await Promise.all(jobs.map((job) => run(other, job)))).toEqual(serial);
    expect(handlers()).toEqual(before);
  });

  test('the event loop turns between batches, progress ends whole, and an abort stores no index', async () => {
    const cache = folderWith();
    const finder = await open({ cache, skipSimilar: false });
    const stop = new AbortController();
    const stopped = finder.index(plain, { signal: stop.signal, onProgress: () => stop.abort(new Error('enough')) });
    await expect(stopped).rejects.toThrow(/^enough$/);
    expect(readdirSync(cache)).not.toContain('indexes-2');

    const events = [];
    await finder.index(plain, {
      onProgress(progress) {
        events.push(progress);
        setImmediate(() => events.push('turn'));
      },
    });
    expect(events.findLast(({ done }) => done)).toEqual({ reads: 'frames', done: 21, total: 21 });
    // 21 frames are six batches.
    const meanwhile = events.slice(
      0,
      events.findLastIndex(({ done }) => done),
    );
    expect(meanwhile.filter((event) => event === 'turn').length).toBeGreaterThan(3);
  });

  test('dispose waits for the calls under way, and refuses later ones', async () => {
    const finder = await open();
    const video = await finder.index(plain);
    const [found] = await Promise.all([spans(video, 'red'), finder.dispose()]);
    expect(found).toEqual([[0, 7]]);
    await expect(video.find('red')).rejects.toThrow('this finder has been disposed');
  });
});

test('when nothing reaches the threshold, search gives the closest moment', async () => {
  const video = await (await open()).index(plain);
  const [best] = await video.find('yellow', { minScore: 0 });
  expect(await video.search('yellow')).toMatchObject({ moments: [], closest: best, calibrated: true, notes: [] });
  expect(await video.search('green')).not.toHaveProperty('closest');
});

test('an answer says that speech was not searched, also after the index is stored', async () => {
  const finder = await open();
  const talking = makeVideo(at('talking.mp4'), SCENES, [...tone(21)]);
  const video = await finder.open((await finder.index(talking)).toBytes());
  expect((await video.search('yellow')).notes).toEqual([expect.stringContaining('Speech was not searched')]);
  for (const cues of [CUES, []])
    expect((await (await finder.index(talking, { cues })).search('red')).notes).toEqual([]);
});

test('the end of a cue that is past the token limit is searched too, at its own time', async () => {
  const video = await (await open()).index({
    cues: [{ start: 0, end: 16, text: `${'book '.repeat(42)}${'door '.repeat(14)}` }],
  });
  expect(await spans(video, 'door')).toEqual([[12, 16]]);
});

test('a query past the limit is cut with a warning, and bad input is refused', async () => {
  const onWarning = vi.fn();
  const finder = await open({ onWarning });
  const video = await finder.index({ cues: CUES });
  expect(await spans(video, `${'door '.repeat(14)}${'book '.repeat(99)}`)).toEqual([[0, 4]]);
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining('cut to its first')]]);
  for (const [call, message] of [
    [() => video.find(' \n'), 'the query is empty'],
    [() => video.find(7), 'the query must be text'],
    [() => video.find('a', { top: 0 }), 'top'],
    [() => video.find('a', { minScore: 50 }), 'minScore'],
    [() => finder.index({}), 'give a path'],
    [() => finder.index({ cues: [{ start: 2, end: 1, text: 'a' }] }), 'cues[0] ends before it starts'],
    [() => finder.index({ cues: [{ start: 0, end: 9e6, text: 'a' }] }), 'Are its times in seconds?'],
    [() => finder.index(at('gone.srt')), 'gone.srt: no such file'],
    [() => createFinder({ calibration: { midpoint: 0.3, slope: 17 } }), 'calibration must be { frames, words }'],
    [() => createFinder({ calibration: { words: { slope: 17 } } }), 'needs a midpoint'],
    [() => createFinder({ text: { encode() {} } }), 'text must be a model'],
    [() => createFinder({ textSettings: { pooling: 'sum' } }), 'textSettings: pooling'],
    [() => createFinder({ language: 'Elvish' }), 'not a known language'],
    [() => createFinder({ step: 0 }), 'step must be a positive number'],
  ])
    await expect(call()).rejects.toMatchObject({ name: 'VtgError', message: expect.stringContaining(message) });
});
