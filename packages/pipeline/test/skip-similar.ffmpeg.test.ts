import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeSafetensors } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { createFinder } from '@vtg/pipeline';
import { extractFeatures } from '@vtg/pipeline/node';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { TINY_SIGLIP } from '../../models/test/tiny-encoders.js';
import { countingEncoder, encodedSteps } from './counting-encoder.js';
import { ffmpeg, makeVideo } from './make-video.js';
import { vtg } from './run-vtg.js';
import { TINY_CLIP } from './tiny-clip.js';

const SAMPLE = join(import.meta.dirname, '../sample/sample.mp4');
const folder = folderWith();
const at = (name) => join(folder, name);

/** A line of letters, each a stroke of one pixel by seven. */
const line = (y, letters) =>
  Array.from({ length: letters }, (_, letter) => `drawbox=x=${40 + 5 * letter}:y=${y}:w=1:h=7:c=black:t=fill`);
const PICTURES = {
  room: ffmpeg(at('room.png'), ['-ss', '25', '-i', SAMPLE, '-frames:v', '1']),
  slide: ffmpeg(at('slide.png'), ['-f', 'lavfi', '-i', `color=white:s=480x270,${line(60, 50)}`, '-frames:v', '1']),
};

/** Eight seconds of one picture, with a key frame every third picture. */
const film = (picture, filters, quality = 23) =>
  ffmpeg(at('film.mp4'), [
    ...['-loop', '1', '-r', '1', '-i', PICTURES[picture], '-t', '8', '-vf', ['format=yuv420p', ...filters].join()],
    ...['-c:v', 'libx264', '-preset', 'veryfast', '-threads', '1', '-g', '3', '-crf', `${quality}`],
  ]);

async function encoded(path, options = {}) {
  const clip = countingEncoder();
  const finder = await createFinder({ clip, cache: folderWith(), ...options });
  const steps = encodedSteps((await finder.index(path)).toBytes());
  expect(clip.count).toBe(steps.length);
  return steps;
}

const NOISE = 'noise=alls=8:allf=t';
const during = (from, to) => `enable='between(t,${from},${to})'`;

test.each([
  ['key frames of low quality', 'room', ['noise=alls=2:allf=t'], 32],
  ['key frames of a slide', 'slide', ['noise=alls=2:allf=t'], 32],
  ["a sensor's noise", 'room', ['noise=alls=16:allf=t'], 23],
])('%s are skipped', async (_, picture, filters, quality) => {
  const path = film(picture, filters, quality);
  expect(await encoded(path)).toEqual([0]);
  expect(await encoded(path, { skipSimilar: false })).toHaveLength(8);
});

describe('in noise, what is encoded is', () => {
  test('a figure of 4 x 10 pixels that is there for one step', async () => {
    const figure = `drawbox=x=301:y=61:w=4:h=10:c=black@0.5:t=fill:${during(4, 4)}`;
    expect(await encoded(film('room', [figure, NOISE]))).toEqual([0, 4, 5]);
  });

  test('a new line on a slide', async () => {
    const added = line(80, 3).map((letter) => `${letter}:${during(5, 9)}`);
    expect(await encoded(film('slide', [...added, NOISE]))).toEqual([0, 5]);
  });

  test('a change of colour at equal brightness', async () => {
    const lamp = "geq=lum='lum(X,Y)':cb='cb(X,Y)':cr='cr(X,Y)+30*gte(T,3)*lt(hypot(X-50,Y-50),4)'";
    expect(await encoded(film('room', [lamp, NOISE]))).toEqual([0, 3]);
  });

  test('a drift that is too slow to see from one frame to the next', async () => {
    const steps = await encoded(film('room', ["geq=lum='lum(X,Y)+T':cb='cb(X,Y)':cr='cr(X,Y)'", NOISE]));
    expect(steps.length).toBeGreaterThanOrEqual(3);
    expect(steps.length).toBeLessThanOrEqual(4);
  });
});

test('real footage keeps its cuts, and every step of the passing cars and the rabbit', async () => {
  expect(await encoded(SAMPLE)).toEqual(
    expect.arrayContaining([0, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22]),
  );
});

test('the cache tells skipping from none, and one type of weights from another', async () => {
  const [cache, path] = [folderWith(), makeVideo(at('red.mp4'), [['red', 5]])];
  const counts = [];
  for (const [dtype, skipSimilar] of [['int8'], ['int8', true], ['int8', false], ['f32', true], ['f32']]) {
    const clip = countingEncoder({ dtype });
    await (await createFinder({ clip, cache, skipSimilar })).index(path);
    counts.push(clip.count);
  }
  expect(counts).toEqual([1, 0, 5, 1, 0]);
  await expect(createFinder({ skipSimilar: 'no' })).rejects.toThrow('skipSimilar must be true or false, but is "no"');
});

test('extraction skips too, and is done again only to be more exact', async () => {
  const [out, cache, path] = [at('features'), folderWith(), makeVideo(at('blue.mp4'), [['blue', 5]])];
  const counts = [];
  for (const [dtype, skipSimilar] of [['int8'], ['int8'], ['bf16'], ['int8'], ['bf16', false], ['bf16'], [undefined]]) {
    const clip = countingEncoder({ dtype });
    await extractFeatures([path], { clip, out, cache, dtype, skipSimilar });
    counts.push(clip.count);
  }
  expect(counts).toEqual([1, 0, 1, 0, 5, 0, 0]);
  expect((await (await openFeatures(out)).read('blue')).steps).toBe(5);
});

test('features that are made again to be more exact in one way stay as exact in the other', async () => {
  const [cache, path] = [folderWith(), makeVideo(at('white.mp4'), [['white', 5]])];
  const asked = [{ dtype: 'f32' }, { skipSimilar: false }];
  const files = [];
  for (const order of [asked, asked.toReversed()]) {
    const out = folderWith();
    for (const options of order)
      await extractFeatures([path], { clip: TINY_SIGLIP, out, cache, threads: 1, ...options });
    files.push(decodeSafetensors(readFileSync(join(out, 'white.safetensors'))));
  }
  expect([files[0].metadata.dtype, files[0].metadata.skipSimilar]).toEqual(['f32', undefined]);
  expect(files[1]).toEqual(files[0]);
});

test('--no-skip-similar reaches both commands', async () => {
  const [cache, path] = [folderWith(), makeVideo(at('green.mp4'), [['green', 3]])];
  const shared = ['--clip', TINY_CLIP, '--cache', cache, '--threads', '1'];
  const extract = (...flags) => vtg('extract', path, '--out', at('flagged'), shared, flags);
  await extract();
  expect(await extract('--no-skip-similar')).not.toContain('already there');
  for (const flags of [[], ['--no-skip-similar']]) await vtg('find', path, 'green', shared, flags);
  expect(readdirSync(join(cache, 'indexes-2'))).toHaveLength(2);
});
