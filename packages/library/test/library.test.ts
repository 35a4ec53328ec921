// What a library does, on both kinds of database.
import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { type Library, openLibrary } from '@vtg/library';
import { createFinder } from '@vtg/pipeline';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { makeVideo } from '../../pipeline/test/make-video.js';
import { DATABASES, idsIn, TOYS } from './databases.js';
import { colourEncoder, directionOf, randomVideo, writeSubtitles } from './toys.js';

const originals = folderWith();
const short = makeVideo(join(originals, 'short.mp4'), [
  ['red', 7],
  ['blue', 5],
]);
/** Three parts, with a scene across the edge of two. */
const long = makeVideo(
  join(originals, 'long.mp4'),
  [
    ['white', 250],
    ['yellow', 12],
    ['black', 260],
  ],
  ['-vf', 'fps=1'],
);
const finder = await createFinder({ ...TOYS, clip: colourEncoder(), cache: folderWith() });

/** A video with frames and words, one with frames, and subtitles alone. */
function recordings() {
  const folder = folderWith();
  const paths = { talk: join(folder, 'talk.mp4'), silent: join(folder, 'inner/silent.mp4') };
  cpSync(short, paths.talk);
  cpSync(long, paths.silent);
  writeSubtitles(join(folder, 'talk.srt'), ['leaves', 'roots']);
  return { folder, ...paths, notes: writeSubtitles(join(folder, 'notes.srt'), ['cells', 'genes', 'sugar']) };
}

const rejection = (promise) =>
  promise.then(
    () => expect.unreachable(),
    ({ code, message }) => `${code}: ${message}`,
  );

describe.each(DATABASES)('%s', (_, newDatabase) => {
  const clip = colourEncoder();
  let library: Library;
  beforeAll(async () => {
    library = await openLibrary({ db: await newDatabase(), clip, ...TOYS });
  });
  afterAll(() => library.close());
  beforeEach(async () => {
    const { failed } = await library.status();
    for (const id of [...(await idsIn(library)), ...failed.map(({ video }) => video)]) await library.remove(id);
    Object.assign(clip, { count: 0, before: async () => {} });
  });

  test('an empty library finds nothing', async () => {
    expect(await library.search('red')).toMatchObject({ moments: [], duration: 0 });
    expect(await library.status()).toMatchObject({ videos: 0, duration: 0, queued: 0, unfinished: 0, failed: [] });
  });

  test("a folder's moments are those that a finder gives for each file", async () => {
    const { folder, talk, silent, notes } = recordings();
    const progress = [];
    const { added } = await library.add(relative('.', folder), { onProgress: (one) => progress.push(one) });
    expect(added).toEqual([silent, notes, talk]);
    expect((await library.list()).map(({ reads }) => reads)).toEqual([['frames'], ['words'], ['frames', 'words']]);
    const done = progress.map((one) => one.done);
    expect([done, done.at(-1), new Set(progress.map(({ total }) => total))]).toEqual([
      done.toSorted(),
      3,
      new Set([3]),
    ]);
    expect(done.filter((value) => value > 0.2 && value < 1).length).toBeGreaterThan(100);

    for (const [query, video] of Object.entries({ blue: talk, roots: talk, yellow: silent, genes: notes })) {
      const [expected] = await (await finder.index(video)).find(query);
      expect((await library.find(query))[0]).toEqual({ video, ...expected });
    }
    expect(await library.find('yellow')).toMatchObject([{ start: 250, end: 262 }]);
    expect(await library.search('cyan')).toMatchObject({ moments: [], closest: { score: expect.any(Number) } });
  });

  test('adding a folder again does only what changed', async () => {
    const { folder, talk, silent, notes } = recordings();
    await library.add(folder, { metadata: { year: 2024 } });
    clip.count = 0;
    expect(await library.add(folder)).toMatchObject({ added: [], unchanged: [silent, notes, talk] });

    writeSubtitles(join(folder, 'talk.srt'), ['leaves', 'flowers']);
    rmSync(notes);
    expect(await library.add(folder)).toMatchObject({ added: [talk], unchanged: [silent], missing: [notes] });
    expect([clip.count, await library.find('roots'), await idsIn(library)]).toEqual([0, [], [silent, notes, talk]]);
    expect(await library.find('blue', { where: { year: 2024 } })).toMatchObject([{ start: 7, text: 'flowers' }]);

    utimesSync(talk, 1, 1);
    await library.add(folder, { prune: true, metadata: { year: 2025 } });
    expect([clip.count, await idsIn(library, { where: { year: 2025 } })]).toEqual([12, [silent, talk]]);
    expect(await library.status()).toMatchObject({ videos: 2, duration: 534 });
  });

  test('a file is stored once, though it has an ID of its own or has become part of a video', async () => {
    const folder = folderWith();
    const [named, alone, video] = ['named.srt', 'talk.en.srt', 'talk.mp4'].map((name) => join(folder, name));
    await library.add(writeSubtitles(named, ['cells']), { id: 'named' });
    writeSubtitles(alone, ['leaves']);
    expect(await library.add(folder)).toMatchObject({ added: [alone], unchanged: ['named'] });
    expect((await library.add(writeSubtitles(named, ['genes', 'sugar']))).added).toEqual(['named']);
    writeFileSync(video, 'Not yet a video.');
    expect(await library.add(folder, { prune: true })).toMatchObject({ missing: [], removed: [] });
    cpSync(short, video);
    expect(await library.add(folder)).toMatchObject({ added: [video], missing: [alone] });
    expect(await library.add(folder, { prune: true })).toMatchObject({ missing: [], removed: [alone] });
    expect(await idsIn(library)).toEqual([video, 'named']);
  });

  test('a drive that is not mounted is not pruned', async () => {
    const [folder, drive] = [folderWith(), folderWith()];
    for (const inner of ['deleted', 'mount/inner']) mkdirSync(join(folder, inner), { recursive: true });
    symlinkSync(drive, join(folder, 'link'));
    const [, deleted, linked, mounted] = ['a.srt', 'deleted/a.srt', 'link/a.srt', 'mount/inner/a.srt'].map((name) =>
      writeSubtitles(join(folder, name), ['cells']),
    );
    await library.add(folder);
    renameSync(drive, join(folderWith(), 'away'));
    for (const inner of ['deleted', 'mount/inner']) rmSync(join(folder, inner), { recursive: true });
    expect(await library.add(folder, { prune: true })).toMatchObject({
      missing: [linked, mounted],
      removed: [deleted],
    });
    expect(await idsIn(library)).toHaveLength(3);
  });

  test('a file that fails is listed, and the video that it was to replace stays', async () => {
    const { folder, talk } = recordings();
    rmSync(join(folder, 'inner'), { recursive: true });
    await library.add(talk);
    writeFileSync(talk, 'This is no video.');
    const failed = [{ video: talk, cause: expect.stringContaining('not a video') }];
    expect(await rejection(library.add(talk))).toMatch(/^BAD_INPUT: .*not a video/);
    expect(await library.add(folder)).toMatchObject({ added: [join(folder, 'notes.srt')], failed });
    expect([(await library.status()).failed, await library.find('red')]).toMatchObject([failed, [{ video: talk }]]);
    cpSync(short, talk);
    await library.add(talk);
    expect(await library.status()).toMatchObject({ videos: 2, failed: [] });
  });

  test('a video that is stopped is not searched, and goes on from its last part', async () => {
    const stop = new AbortController();
    clip.before = async () => clip.count > 300 && stop.abort(new Error('Enough.'));
    await expect(library.add(long, { signal: stop.signal })).rejects.toThrow('Enough.');
    expect([await library.find('white'), await library.list()]).toEqual([[], []]);
    expect(await library.status()).toMatchObject({ videos: 0, unfinished: 1 });
    clip.count = 0;
    await library.add(long);
    expect([clip.count, await library.find('yellow')]).toMatchObject([522 - 256, [{ start: 250, end: 262 }]]);
  });

  test('every call takes a signal', async () => {
    const signal = AbortSignal.abort(new Error('Enough.'));
    const { add, find, remove, list, status, work } = library;
    const calls = [add(short, { signal }), find('red', { signal }), remove('a', { signal }), list({ signal })];
    const outcomes = await Promise.allSettled([...calls, status({ signal }), work({ signal })]);
    expect(outcomes.map(({ reason }) => reason)).toEqual(Array(6).fill(signal.reason));
  });

  test('a file that changes while it is read is read again', async () => {
    const { talk } = recordings();
    clip.before = async () => {
      clip.before = async () => {};
      makeVideo(`${talk}.mp4`, [['cyan', 12]]);
      cpSync(`${talk}.mp4`, talk);
    };
    await library.add(talk);
    expect([await library.find('red'), await library.find('cyan')]).toMatchObject([[], [{ video: talk }]]);
    clip.before = async () => utimesSync(talk, clip.count + 1, clip.count + 1);
    expect(await rejection(library.add(talk, { id: 'growing' }))).toContain('keeps changing');
  });

  test('a worker does what is queued, whatever has become of the files', async () => {
    const { folder, talk, silent, notes } = recordings();
    const [gone, removed] = ['gone', 'removed'].map((name) => writeSubtitles(join(folder, `${name}.srt`), [name]));
    expect((await library.add(folder, { queue: true })).queued).toHaveLength(5);
    await library.add(folder, { queue: true });
    expect([clip.count, await library.status()]).toMatchObject([0, { videos: 0, queued: 5 }]);
    rmSync(gone);
    writeSubtitles(notes, ['changed']);
    expect([await library.remove(removed), await library.remove(removed)]).toEqual([true, false]);

    const outcomes = {};
    await library.work({
      untilEmpty: true,
      lease: 1,
      onVideo: ({ video, cause }) => (outcomes[video] = cause ?? 'added'),
    });
    const cause = expect.stringContaining('no such file');
    expect(outcomes).toEqual({ [talk]: 'added', [silent]: 'added', [notes]: 'added', [gone]: cause });
    expect([clip.count, await library.status()]).toMatchObject([
      534,
      { videos: 3, queued: 0, failed: [{ video: gone, cause }] },
    ]);
    expect([await library.find('yellow'), await library.find('changed')]).toMatchObject([
      [{ start: 250, end: 262 }],
      [{ video: notes }],
    ]);
  });

  test('the threshold follows the length that a filter keeps', async () => {
    await library.add(randomVideo(0, 100), { id: 'a', metadata: { course: 'art', tags: ['x', 'y'] } });
    await library.add(randomVideo(1, 900), { id: 'b', metadata: { course: 'biology', tags: ['y'] } });
    const filters = [{}, { where: { tags: ['y'] } }, { where: { tags: ['x'] } }, { videos: ['b'] }, { videos: [] }];
    const searches = await Promise.all(filters.map((filter) => library.search('topic 3', filter)));
    expect(searches.map(({ duration, minScore }) => [duration, minScore])).toEqual(
      [1999, 1999, 199.5, 1799.5, 0].map((seconds) => [seconds, finder.minScore(seconds)]),
    );
    const found = await library.find('topic 3', { where: { course: 'art' }, minScore: 0 });
    expect(found.map(({ video }) => video)).toEqual(Array(5).fill('a'));
  });

  test("users' text is never SQL", async () => {
    const odd = `'); DROP TABLE vtg.videos; -- $1 \\ "{a,b}" % 😀`;
    const metadata = JSON.parse(`{"__proto__":1,${JSON.stringify(odd)}:[${JSON.stringify(odd)}]}`);
    const vectors = { ...randomVideo(0, 1, { reads: ['words'] }), cues: [{ start: 0, end: 1.5, text: `${odd}\0` }] };
    vectors.tracks[0].values.fill(1);
    for (const id of [odd, 'NULL']) await library.add(vectors, { id, metadata });
    expect(JSON.stringify((await library.list({ videos: ['NULL'] }))[0].metadata)).toBe(JSON.stringify(metadata));
    expect(await library.find(odd, { where: metadata, videos: [odd], minScore: 0 })).toMatchObject([
      { video: odd, text: `${odd}\uFFFD` },
    ]);
    expect([await library.remove(odd), await idsIn(library)]).toEqual([true, ['NULL']]);
  });

  test('bad arguments are refused, and change nothing', async () => {
    const vectors = randomVideo(0, 4);
    await library.add(vectors, { id: 'a' });
    const circle = {};
    circle.self = circle;
    const withTrack = (fields) => ({ ...vectors, tracks: [{ ...vectors.tracks[0], ...fields }] });
    const { add, find, work } = library;
    for (const [call, message] of [
      [() => add(join(originals, 'none.mp4')), /^NOT_FOUND: .*none.mp4: no such file/],
      [() => add(folderWith()), /^BAD_INPUT: .*has no videos/],
      [() => add(originals, { id: 'a' }), /an ID is for one video/],
      [() => add(''), /the path is empty/],
      [() => add(5), /give the path/],
      [() => add(vectors), /vectors need an id/],
      [() => add(short, { id: '' }), /must be text/],
      [() => add(short, { id: 'a\0' }), /character 0/],
      [() => add(short, { id: 'é'.repeat(1001) }), /^TOO_LARGE: .*2002 bytes/],
      [() => add(short, { metadata: [] }), /metadata must be an object/],
      [() => add(short, { metadata: { at: new Date() } }), /"at" must be text/],
      [() => add(short, { metadata: { a: '\ud800' } }), /surrogate/],
      [() => add(short, { metadata: circle }), /holds itself/],
      [() => add(short, { metadata: { a: 'a'.repeat(70_000) } }), /^TOO_LARGE/],
      [() => add(withTrack({ values: new Float32Array(96).fill(Number.NaN) }), { id: 'a' }), /not a finite/],
      [() => add(withTrack({ encoder: 'other' }), { id: 'a' }), /^MISMATCH: .*toy-frames, and not by other/],
      [() => add(withTrack({ dim: 2, values: new Float32Array(8) }), { id: 'a' }), /^MISMATCH: .*2 wide/],
      [() => find(' '), /the query is empty/],
      [() => find('red', { where: { course: undefined } }), /"course" must be text/],
      [() => find('red', { where: 'course' }), /where must be an object/],
      [() => find('red', { videos: 'a' }), /videos must be a list/],
      [() => find('red', { top: 1001 }), /^TOO_LARGE/],
      [() => work({ lease: 0 }), /lease: must be from 1/],
    ])
      expect(await rejection(call())).toMatch(message);
    expect(await library.status()).toMatchObject({ videos: 1, duration: 7.5, unfinished: 0, failed: [] });
  });

  test('a search with the vector index and without it gives what a search of each whole video does', async () => {
    const kinds = [['frames'], ['words'], ['frames', 'words']];
    const indexes = new Map();
    async function addVideos(from, to, steps, options) {
      for (let at = from; at < to; at++) {
        const vectors = randomVideo(at, steps, { reads: kinds[at % 3], ...options });
        await library.add(vectors, { id: `${at}`, metadata: { rare: at === 2, most: at % 4 > 0 } });
        indexes.set(`${at}`, await finder.open(vectors));
      }
    }
    async function expectExhaustive(query, where, top) {
      const all = [];
      for (const video of await idsIn(library, { where }))
        for (const moment of await indexes.get(video).find(query, { top, minScore: 0 })) all.push({ video, ...moment });
      const expected = all.sort((a, b) => b.score - a.score).slice(0, top);
      const close = expected.map((moment) => ({ ...moment, score: expect.closeTo(moment.score, 9) }));
      expect(await library.find(query, { where, top, minScore: 0 })).toEqual(close);
    }
    await addVideos(0, 3, 700);
    for (let topic = 1; topic <= 8; topic++) await expectExhaustive(`topic ${topic}`, undefined, 5);
    await addVideos(3, 12, 2400, { topics: 400, longest: 4 });
    for (const where of [undefined, { rare: true }, { most: true }])
      for (const topic of [1, 20, 300]) await expectExhaustive(`topic ${topic}`, where, 2);
  });

  test('a few long moments with many places do not crowd out the next', async () => {
    const [crowded, other] = [randomVideo(0, 390), randomVideo(1, 10)];
    const [topic, aside] = [directionOf('topic'), directionOf('aside')];
    const row = (weight) => topic.map((value, i) => value + weight * aside[i]);
    // Three matches of 30 steps. Each step is a place of its own, since it differs much from the one before.
    for (let step = 0; step < 390; step++) {
      const vector = step % 130 < 30 ? row(step % 2 ? 0.5 : -0.5) : directionOf('elsewhere');
      crowded.tracks[0].values.set(vector, step * topic.length);
    }
    for (let step = 0; step < 10; step++) other.tracks[0].values.set(row(0.9), step * topic.length);
    await library.add(crowded, { id: 'crowded' });
    await library.add(other, { id: 'other' });
    const found = await library.find('topic', { top: 4 });
    expect(found.map(({ video }) => video)).toEqual(['crowded', 'crowded', 'crowded', 'other']);
  });
});
