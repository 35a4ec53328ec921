// Which encoders a library takes, and which of them a query reaches.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { openLibrary } from '@vtg/library';
import { createFinder } from '@vtg/pipeline';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { makeVideo } from '../../pipeline/test/make-video.js';
import { openDatabase } from '../src/database/open.js';
import { spaceOf } from '../src/store/spaces.js';
import { newServerDatabase, open, TOYS } from './databases.js';
import { colourEncoder, randomVideo, text, writeSubtitles } from './toys.js';

const folder = folderWith();
const video = makeVideo(join(folder, 'talk.mp4'), [
  ['red', 7],
  ['blue', 5],
]);
writeSubtitles(join(folder, 'talk.srt'), ['leaves', 'листья']);

test('other encoders are refused before any work', async () => {
  const db = await newServerDatabase();
  await (await open(db)).add(video);
  const clip = colourEncoder({ id: 'other' });
  for (const [options, own] of [
    [{ clip }, 'frames are read by toy-frames'],
    [{ clip: undefined }, 'frames are read by toy-frames'],
    [{ text: { ...text, id: 'other' } }, 'words are read by toy-words'],
  ]) {
    const library = await open(db, options);
    const refusal = { code: 'MISMATCH', message: expect.stringContaining(own) };
    await expect(library.add(video, { id: 'again', queue: true })).rejects.toMatchObject(refusal);
    await expect(library.find('red')).rejects.toMatchObject(refusal);
    await expect(library.work({ untilEmpty: true })).rejects.toMatchObject(refusal);
    expect(await library.status()).toMatchObject({ videos: 1, queued: 0, unfinished: 0, failed: [] });
  }
  expect(clip.count).toBe(0);
});

test('the two default models of words share a library, and no third does', async () => {
  const database = await openDatabase(await newServerDatabase(), true);
  const add = (name) =>
    database.transaction((sql) => spaceOf(sql, { reads: 'words', encoder: name, model: name, dim: 4 }));
  const [english, multilingual] = ['all-MiniLM-L6-v2', 'paraphrase-multilingual-MiniLM-L12-v2'].map(
    (name) => `sentence-transformers/${name}`,
  );
  expect(await add(`${multilingual}@a`)).toBe(1);
  for (const other of ['intfloat/e5-small-v2@a', `${multilingual}@b`])
    await expect(add(other)).rejects.toThrow('not by');
  expect([await add(`${english}@a`), await add(`${multilingual}@a`)]).toEqual([2, 1]);
  await expect(add(`${english}@b`)).rejects.toThrow('not by');
  await database.close();
});

test('a query goes to the encoders that read its language, and frames can be left out', async () => {
  const db = await newServerDatabase();
  const clip = colourEncoder({ englishOnly: true });
  const library = await open(db, { clip });
  await library.add(video, { id: 'talk' });
  await library.add(randomVideo(0, 50), { id: 'silent' });
  expect(await library.search('листья')).toMatchObject({
    moments: [{ video: 'talk', start: 6, matched: ['words'] }],
    duration: 12,
    notes: [expect.stringMatching(/^2 of 2 videos: The frames were not searched/)],
  });
  await expect(library.find('листья', { videos: ['silent'] })).rejects.toMatchObject({ code: 'UNSUPPORTED' });
  const words = await open(db, { clip: undefined, frames: false });
  expect([await words.find('red'), await words.find('leaves')]).toMatchObject([[], [{ start: 0, end: 6 }]]);
});

test('scores that only rank have no threshold, and still compare videos', async () => {
  const clip = colourEncoder({ calibration: undefined });
  const library = await open(await newServerDatabase(), { clip });
  const finder = await createFinder({ ...TOYS, clip });
  const best = [];
  for (const id of [0, 1, 2]) {
    await library.add(randomVideo(id, 500), { id: `${id}` });
    best.push({ video: `${id}`, ...(await (await finder.open(randomVideo(id, 500))).find('topic 2'))[0] });
  }
  const [{ score, ...expected }] = best.sort((a, b) => b.score - a.score);
  expect(await library.search('topic 2', { top: 1 })).toMatchObject({
    moments: [{ ...expected, score: expect.closeTo(score, 6) }],
    minScore: 0,
    calibrated: false,
  });
});

test('a mistyped model is not remembered, and fails no video', async () => {
  const db = await newServerDatabase();
  const subtitles = writeSubtitles(join(folderWith(), 'notes.srt'), ['leaves']);
  const mistyped = await open(db, { text: join(folder, 'no model') });
  await expect(mistyped.add(subtitles)).rejects.toMatchObject({ code: 'MODEL_UNAVAILABLE' });
  expect((await mistyped.status()).failed).toEqual([]);
  for (const option of ['clip', 'text', 'speech']) {
    const queueing = (await open(db, { [option]: './no model' })).add(subtitles, { queue: true });
    await expect(queueing).rejects.toThrow(`./no model: no such folder. It was given as the model for ${option}.`);
  }
  await using library = await openLibrary({ db, text });
  expect((await library.add(subtitles)).added).toEqual([subtitles]);
});

test('leaving out frames or speech, or stating the step, keeps what is stored of an unchanged file', async () => {
  const db = await newServerDatabase();
  const own = folderWith();
  const path = join(own, 'talk.mp4');
  cpSync(video, path);
  writeSubtitles(join(own, 'talk.srt'), ['leaves']);
  const clip = colourEncoder();
  const library = await open(db, { clip, speech: undefined });
  await library.add(path);
  const add = async (options) => (await open(db, { clip, speech: undefined, ...options })).add(path);
  for (const options of [{ frames: false, skipSimilar: true }, { speech: false }, { step: 1 }])
    expect((await add(options)).unchanged).toEqual([path]);
  writeSubtitles(join(own, 'talk.srt'), ['leaves', 'roots']);
  await add({ frames: false });
  expect([clip.count, await library.find('red'), await library.find('roots')]).toMatchObject([12, [{}], [{}]]);
  await add({ step: 2 });
  expect(clip.count).toBe(18);
});
