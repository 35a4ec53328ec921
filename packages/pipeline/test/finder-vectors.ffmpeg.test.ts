import { join } from 'node:path';
import { createFinder } from '@vtg/pipeline';
import { afterAll, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { makeVideo } from './make-video.js';
import { CALIBRATION, TINY_CLIP } from './tiny-clip.js';
import { TOY } from './toy-text-model.js';

const cues = [
  { start: 0, end: 4, text: 'door' },
  { start: 4, end: 20, text: 'book' },
];
const path = makeVideo(join(folderWith(), 'plain.mp4'), [
  ['red', 7],
  ['green', 5],
  ['blue', 9],
]);
const finder = await createFinder({
  clip: TINY_CLIP,
  text: TOY,
  // The toy model's sentences all resemble each other.
  calibration: { ...CALIBRATION, words: { midpoint: 0.95, slope: 100 } },
  skipSimilar: false,
  threads: 1,
  cache: folderWith(),
});
afterAll(() => finder.dispose());
const video = await finder.index(path, { cues });

test('a moment has its words, and says what matched', async () => {
  expect(await video.find('door', { top: 1 })).toMatchObject([{ start: 0, end: 4, matched: ['words'], text: 'door' }]);
  expect(await video.find('green', { top: 1 })).toMatchObject([{ start: 7, matched: ['frames'], text: 'book' }]);
  const [silent] = await (await finder.index(path)).find('green');
  expect(silent).toEqual({ start: 7, end: 12, score: expect.any(Number), matched: ['frames'] });
});

test('an index goes to vectors and back, and shares no memory with them', async () => {
  const vectors = video.toVectors();
  const copy = await finder.open(vectors);
  const bytes = video.toBytes();
  for (const { values } of vectors.tracks) values.fill(0);
  expect([await copy.search('green'), copy.toBytes(), video.toBytes()]).toEqual([
    await video.search('green'),
    bytes,
    bytes,
  ]);
});

test("a query's vector is nearest to the steps that match it", async () => {
  const nearest = async (query, { values, steps, dim, ...space }) => {
    const vector = await finder.encodeQuery(query, JSON.parse(JSON.stringify(space)));
    expect(Math.hypot(...vector)).toBeCloseTo(1, 5);
    const cosines = Array.from({ length: steps }, (_, at) =>
      vector.reduce((sum, value, i) => sum + value * values[at * dim + i], 0),
    );
    return [...cosines.keys()].filter((at) => cosines[at] > Math.max(...cosines) - 1e-3);
  };
  const [frames, words] = video.toVectors().tracks;
  expect([await nearest('green', frames), await nearest('door', words)]).toEqual([
    [7, 8, 9, 10, 11],
    [0, 1, 2, 3],
  ]);
  await expect(finder.encodeQuery('door', { ...words, encoder: 'other' })).rejects.toMatchObject({ code: 'MISMATCH' });
  await expect(finder.encodeQuery(' ', words)).rejects.toThrow('the query is empty');
});

test('the parts of a video add up to its index', async () => {
  const whole = video.toVectors();
  const part = (given) => finder.encodePart(path, given, { cues });
  const frames = [];
  for (let from = 0; from < 21; from += 8)
    frames.push(...(await part({ reads: 'frames', from, to: from + 8 })).tracks[0].values);
  expect(Math.max(...frames.map((value, at) => Math.abs(value - whole.tracks[0].values[at])))).toBeLessThan(1e-5);
  expect(frames).toHaveLength(whole.tracks[0].values.length);
  expect(await part({ reads: 'words' })).toEqual({ ...whole, tracks: [whole.tracks[1]] });
  expect(await part({ reads: 'frames', from: 0, to: 0 })).toEqual({ ...whole, tracks: [], cues: [] });
  await expect(part({ reads: 'frames', from: 2, to: 1 })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
});

test.each([
  ['a value is not finite', (track) => ({ ...track, values: track.values.fill(Number.NaN, 3, 4) }), 'not a finite'],
  ['a vector is missing', (track) => ({ ...track, values: track.values.subarray(track.dim) }), 'need 21 ×'],
  ['the steps do not fit the duration', (track) => ({ ...track, steps: 20 }), '21 s are 21 steps'],
  ['the values are a list', (track) => ({ ...track, values: [...track.values] }), 'must be a Float32Array'],
  ['two tracks are of one kind', (track) => ({ ...track, reads: 'words' }), 'one track of frames'],
])('vectors are refused if %s', async (_, change, message) => {
  const vectors = video.toVectors();
  await expect(finder.open({ ...vectors, tracks: vectors.tracks.map(change) })).rejects.toThrow(message);
});
