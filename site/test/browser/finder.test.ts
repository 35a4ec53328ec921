import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeSafetensors } from '@vtg/core';
import { openModelFiles } from '@vtg/models/node';
import { createFinder } from '@vtg/pipeline';
import { describe, expect, test } from 'vitest';
import { openMedia as openWithFfmpeg } from '../../../packages/pipeline/src/video/node/media.js';
import { countingEncoder, encodedSteps } from '../../../packages/pipeline/test/counting-encoder.js';
import { colourAt, ffmpeg, makeVideo, tone } from '../../../packages/pipeline/test/make-video.js';
import { isFirefox } from '../../../test/browsers.js';
import { CLIP, SAMPLE, TEXT } from './real-models.js';
import { cosinesOf, indexOnBoth, startApp } from './start-app.js';
import { trainRun } from './train-run.js';

const app = await startApp();
const { at, worker, onServer } = app;

makeVideo(at('colours.mp4'), [
  ['red', 6],
  ['blue', 8],
  ['yellow', 6],
]);
const SRT = '1\r\n00:00:00,000 --> 00:00:10,000\r\nbook\r\n\r\n2\r\n00:00:10,000 --> 00:00:20,000\r\n<i>door</i>\r\n';
const closeTo = (moments) =>
  moments.map(({ citation, ...moment }) => ({ ...moment, score: expect.closeTo(moment.score, 3) }));

describe('the finder', () => {
  test('finds a colour in a File, reports its progress, and says nowhere', async () => {
    const { blue, green, progress } = await worker.evaluate(async () => {
      const progress = [];
      const video = await finder.index(await fileOf('colours.mp4'), { onProgress: (now) => progress.push(now) });
      return { blue: await video.find('blue'), green: await video.find('green'), progress };
    });
    expect(blue).toMatchObject([{ start: 6, end: 14 }]);
    expect(green).toEqual([]);
    expect(progress.at(-1)).toEqual({ reads: 'frames', done: 20, total: 20 });
  });

  test("gives Node's vectors", async () => {
    const { durations, cosines } = await indexOnBoth(app, 'colours.mp4');
    expect(durations).toEqual([20, 20]);
    expect(Math.min(...cosines)).toBeGreaterThan(0.99);
  });

  test("opens a server's index of frames and words, and gives one that the server opens", async () => {
    const video = await onServer.index(at('colours.mp4'), { cues: [{ start: 14, end: 20, text: 'door' }] });
    const { found, bytes } = await worker.evaluate(async (bytes) => {
      const opened = await finder.open(bytes);
      const own = await finder.index(await (await fileOf('colours.mp4')).bytes());
      return { found: await opened.find('blue', { minScore: 0 }), bytes: own.toBytes() };
    }, new Uint8Array(video.toBytes()));
    expect(found).toEqual(closeTo(await video.find('blue', { minScore: 0 })));
    expect(await (await onServer.open(bytes)).find('yellow')).toMatchObject([{ start: 14, end: 20 }]);
  });

  test('reads subtitles as a File, as Node does', async () => {
    writeFileSync(at('talk.srt'), `\uFEFF${SRT}`);
    const found = await worker.evaluate(async () => (await finder.index(await fileOf('talk.srt'))).find('door'));
    expect(found[0]).toMatchObject({ start: 10, end: 20 });
    expect(found).toEqual(closeTo(await (await onServer.index(at('talk.srt'))).find('door')));
  });

  test('stops on a signal, and then indexes two files at once', async () => {
    const { reason, found } = await worker.evaluate(async () => {
      const [file, stop] = [await fileOf('colours.mp4'), new AbortController()];
      const options = { signal: stop.signal, onProgress: () => stop.abort('enough') };
      const reason = await finder.index(file, options).catch((reason) => reason);
      const ask = async (query) => (await finder.index(file)).find(query);
      return { reason, found: await Promise.all([ask('red'), ask('blue')]) };
    });
    expect(reason).toBe('enough');
    expect(found).toMatchObject([[{ start: 0, end: 6 }], [{ start: 6, end: 14 }]]);
  });

  test('skips similar frames, and goes on in a File from where it stopped', async () => {
    ffmpeg(at('moving.mp4'), ['-f', 'lavfi', '-i', 'testsrc2=s=96x64:r=10:d=20', '-g', '15']);
    await worker.evaluate(`() => void (globalThis.countingEncoder = ${countingEncoder})`);
    const { still, whole, resumed, count } = await worker.evaluate(async () => {
      const clip = globalThis.countingEncoder({ size: 32 });
      const counting = await globalThis.createFinder({ clip });
      const [file, stop] = [await fileOf('moving.mp4'), new AbortController()];
      const still = (await counting.index(await fileOf('colours.mp4'))).toBytes();
      const whole = (await counting.index(file)).toBytes();
      const onProgress = ({ done }) => done === 12 && stop.abort();
      await counting.index(file, { signal: stop.signal, onProgress }).catch(() => {});
      clip.count = 0;
      return { still, whole, resumed: (await counting.index(file)).toBytes(), count: clip.count };
    });
    expect([encodedSteps(still), resumed, count]).toEqual([[0, 6, 14], whole, 8]);
  });

  test('refuses a path, and names a missing checkpoint', async () => {
    await expect(worker.evaluate(() => finder.index('colours.mp4'))).rejects.toThrow('a browser has no paths');
    await expect(worker.evaluate(() => tinyFinder({ model: served('none') }))).rejects.toThrow('none: status 404');
  });

  test.skipIf(isFirefox)("runs a checkpoint from a URL, with Node's moments, citations and pool", async () => {
    trainRun(at('run'), at('cache'));
    const trained = await createFinder({ model: at('run'), cache: at('cache'), threads: 1 });
    const video = await trained.index(at('colours.mp4'));
    const expected = await video.search('blue', { top: 1 });
    const { opened, indexed } = await worker.evaluate(async (bytes) => {
      const trained = await globalThis.createFinder({ model: served('run/model.safetensors'), text: served('clip') });
      return {
        opened: await (await trained.open(bytes)).search('blue', { top: 1 }),
        indexed: await (await trained.index(await fileOf('colours.mp4'))).find('blue'),
      };
    }, new Uint8Array(video.toBytes()));
    await trained.dispose();
    expect(opened.moments).toMatchObject(closeTo(expected.moments));
    expect(opened.moments[0].citation.id).toBe(expected.moments[0].citation.id);
    expect(opened.pool.map(({ end }) => end)).toEqual(expected.pool.map(({ end }) => expect.closeTo(end, 3)));
    expect(indexed[0]).toMatchObject({ start: 6, end: 14 });
  });
});

// The models are downloaded, so this runs only with the other tests on real data, and in one browser.
test.runIf(process.env.VTG_DATA && !isFirefox)("SigLIP and MiniLM give Node's IDs, vectors and answers", async () => {
  const cues = [
    { start: 0, end: 16, text: 'Keep the receipt for your tax return.' },
    { start: 16, end: 32, text: 'Knead the dough, and let it rise.' },
  ];
  // At int8, the two sides' kernels round differently.
  const options = { step: 8, dtype: 'f32' };
  const inNode = await createFinder({ ...options, cache: at('cache') });
  const video = await inNode.index(SAMPLE, { cues });
  const queries = ['a cartoon rabbit', 'baking bread'];
  const expected = await Promise.all(queries.map((query) => video.find(query, { top: 1, minScore: 0 })));
  const theirs = new Uint8Array(video.toBytes());
  await inNode.dispose();
  copyFileSync(SAMPLE, at('sample.mp4'));
  for (const [name, model] of Object.entries({ siglip: CLIP, minilm: TEXT }))
    symlinkSync((await openModelFiles(model, { cache: at('cache') })).folder, at(name));

  const { ours, opened, indexed } = await worker.evaluate(
    async ({ options, cues, queries, theirs }) => {
      const real = await globalThis.createFinder({ ...options, clip: served('siglip'), text: served('minilm') });
      const ask = (video) => Promise.all(queries.map((query) => video.find(query, { top: 1, minScore: 0 })));
      const own = await real.index(await fileOf('sample.mp4'), { cues });
      // An index opens only with encoders of the IDs that it names.
      const found = { ours: own.toBytes(), opened: await ask(await real.open(theirs)), indexed: await ask(own) };
      await real.dispose();
      return found;
    },
    { options, cues, queries, theirs },
  );
  expect(opened).toEqual(expected.map(closeTo));
  expect(indexed).toMatchObject(expected.map(([{ start, end }]) => [{ start, end }]));
  expect(indexed[0]).toMatchObject([{ start: 16, end: 24 }]);
  const [a, b] = [ours, theirs].map((bytes) => decodeSafetensors(bytes).arrays);
  expect(Math.min(...cosinesOf(a.words, b.words))).toBeGreaterThan(0.9999);
  // The two decoders' pixels differ a little.
  expect(Math.min(...cosinesOf(a.frames, b.frames))).toBeGreaterThan(0.97);
});

describe('the decoder', () => {
  const SCENES = [
    ['red', 1],
    ['lime', 2],
    ['blue', 1],
  ];
  const plain = makeVideo(at('plain.mp4'), SCENES);

  async function read(name, step = 1, size = 8) {
    const { duration, frames } = await worker.evaluate(
      async ([name, step, size]) => {
        const media = await openMedia(await fileOf(name));
        const frames = await Array.fromAsync(media.frames({ step, size })).finally(media.close);
        return { duration: media.duration, frames };
      },
      [name, step, size],
    );
    return { duration, frames, colours: frames.map((frame) => colourAt(frame)).join('') };
  }

  test.each([
    [0.5, 'rrggggbb'],
    [2, 'gb'],
    [0.3, 'rrrgggggggbbbb'],
    [60, 'b'],
  ])('a step of %d s shows its middle', async (step, colours) => {
    expect(await read('plain.mp4', step)).toMatchObject({ duration: 4, colours });
  });

  test.each([
    ...['mkv', 'webm', 'mov'].map((extension) => [`a.${extension}`, []]),
    ...['mp4', 'mkv', 'ts'].map((extension) => [`late.${extension}`, ['-c:v', 'libx264', '-output_ts_offset', '100']]),
    ['streamed.webm', ['-live', '1']],
    ['fragmented.mp4', ['-g', '5', '-movflags', 'frag_keyframe+empty_moov']],
    ...['mp4', 'mkv'].map((extension) => [
      `variable-rate.${extension}`,
      ['-vf', "select='eq(n,0)+between(n,10,13)+gte(n,30)'", '-vsync', 'vfr'],
    ]),
  ])('%s', async (name, args) => {
    makeVideo(at(name), SCENES, args);
    expect(await read(name)).toMatchObject({ duration: expect.closeTo(4, 1), colours: 'rggb' });
  });

  test('a single frame, and a file that was trimmed without encoding it again', async () => {
    makeVideo(at('one.mp4'), [['blue', 0.1]]);
    ffmpeg(at('trimmed.mp4'), ['-ss', '2', '-i', plain, '-c', 'copy']);
    expect((await read('one.mp4')).colours).toBe('b');
    expect((await read('trimmed.mp4')).colours).toBe('gb');
  });

  test.each(['mp4', 'mkv', 'ts'])('the first and last pictures stand in while only sound plays (%s)', async (type) => {
    ffmpeg(at(`sound.${type}`), ['-itsoffset', '2', '-i', plain, ...tone(8.5), '-c:v', 'copy', '-c:a', 'aac']);
    expect((await read(`sound.${type}`)).colours).toBe('rrrggbbbb');
  });

  test('a stretch keeps the edges', async () => {
    makeVideo(at('edges.mp4'), [['red', 1]], ['-vf', 'scale=256:48,setsar=1,drawbox=0:0:64:48:blue:fill']);
    const [frame] = await worker.evaluate(async () => {
      const media = await openMedia(await fileOf('edges.mp4'));
      return Array.fromAsync(media.frames({ step: 1, size: 8, fit: 'stretch' })).finally(media.close);
    });
    expect([0, 1, 2, 7].map((pixel) => colourAt(frame, pixel)).join('')).toBe('bbrr');
  });

  test.each(['two.mkv', 'long-subs.mkv'])("%s has Node's stream and duration", async (name) => {
    copyFileSync(join(import.meta.dirname, '../../../packages/pipeline/test/fixtures/media/video', name), at(name));
    const means = await differences(name, 8);
    expect(means).toHaveLength(10);
    expect(Math.max(...means)).toBeLessThan(4);
  });

  test('decoding goes on after a damaged picture', async () => {
    const scenes = SCENES.map(([colour, seconds]) => [colour, 10 * seconds]);
    const bytes = readFileSync(makeVideo(at('glitch.mp4'), scenes, ['-g', '1']));
    const listing = ['-v', 'error', '-show_entries', 'packet=pos', '-of', 'csv=p=0', at('glitch.mp4')];
    const place = Number.parseInt(String(execFileSync('ffprobe', listing)).trim().split('\n')[205], 10);
    writeFileSync(at('glitch.mp4'), bytes.fill(0, place + 5, place + 12));
    expect((await read('glitch.mp4')).colours).toBe('r'.repeat(10) + 'g'.repeat(20) + 'b'.repeat(10));
  });

  const box = (place) => `drawbox=${place}:blue:fill`;
  const corners = ({ frames: [frame] }) => [9, 14, 49, 54].map((pixel) => colourAt(frame, pixel)).join('');

  test('the picture is upright', async () => {
    const bytes = readFileSync(makeVideo(at('unturned.mp4'), [['red', 1]], ['-vf', box('0:0:32:24')]));
    // A quarter turn clockwise in the track's matrix.
    for (const [cell, value] of [0, 1, 0, -1, 0].entries())
      bytes.writeInt32BE(value << 16, bytes.indexOf('tkhd') + 44 + 4 * cell);
    writeFileSync(at('turned.mp4'), bytes);
    expect(corners(await read('unturned.mp4'))).toBe('brrr');
    expect(corners(await read('turned.mp4'))).toBe('rbrr');
  });

  test.each([
    ['wide', `scale=192:48,setsar=1,${box('68:0:56:48')}`],
    ['tall', `scale=48:192,setsar=1,${box('0:68:48:56')}`],
    ['wide-pixels', `setsar=3,${box('22:0:20:48')}`],
  ])('the picture is cropped at the centre: %s', async (name, filters) => {
    makeVideo(at(`${name}.mp4`), [['red', 1]], ['-vf', filters]);
    expect(corners(await read(`${name}.mp4`))).toBe('bbbb');
  });

  /** For each frame, the mean difference from ffmpeg's, in levels of 255. */
  async function differences(name, size, reference = name) {
    const { frames } = await read(name, 1, size);
    const media = await openWithFfmpeg(at(reference));
    const means = [];
    for await (const theirs of media.frames({ step: 1, size })) {
      const ours = frames[means.length];
      means.push(theirs.reduce((sum, level, i) => sum + Math.abs(level - ours[i]), 0) / theirs.length);
    }
    expect(means).toHaveLength(frames.length);
    return means;
  }

  const BT709 = ['-colorspace', 'bt709', '-color_primaries', 'bt709', '-color_trc', 'bt709'];
  test.each([
    ['untagged.mp4', []],
    ['untagged.webm', []],
    // In Firefox 153, this one's colours match neither matrix. docs/media.md states that limit.
    ...(isFirefox ? [] : [['untagged-hd.mp4', ['-s', '1280x720', '-preset', 'ultrafast']]]),
    ['bt709.mp4', BT709],
    ['stripes.mp4', ['-vf', "scale=480:270,geq=lum='16+219*mod(X,2)':cb=128:cr=128"]],
  ])("%s has ffmpeg's colours", async (name, args) => {
    makeVideo(at(name), [['0x30a050', 0.2]], args);
    // Firefox reads an untagged video as BT.709, whatever it is told.
    const reference = isFirefox && name.startsWith('untagged') ? `tagged-${name}` : name;
    if (reference !== name) makeVideo(at(reference), [['0x30a050', 0.2]], [...args, ...BT709]);
    expect(Math.max(...(await differences(name, 8, reference)))).toBeLessThan(4);
  });

  // The real videos are not part of the repository.
  const { VTG_DATA } = process.env;
  test.each(VTG_DATA ? ['3MSZA.mp4', 'bigbuckbunny.mp4'] : [])("%s has Node's frames and vectors", async (name) => {
    copyFileSync(join(VTG_DATA, 'videos', name), at(name));
    const { durations, cosines } = await indexOnBoth(app, name);
    expect(durations[0]).toBeCloseTo(durations[1], 1);
    expect(Math.max(...(await differences(name, 224)))).toBeLessThan(3);
    // The median: ffmpeg crops at whole pixels, and on 32 of them half a pixel moves some of the tiny CLIP's vectors far.
    expect(cosines.toSorted((a, b) => a - b)[cosines.length >> 1]).toBeGreaterThan(0.99);
  });

  const noisy = (name, args = []) =>
    readFileSync(makeVideo(at(name), SCENES, ['-vf', 'noise=alls=60:allf=t', ...args]));
  const index = (name) => worker.evaluate(async (name) => void (await finder.index(await fileOf(name))), name);

  test.each([
    ['cut.mp4', []],
    ['cut-faststart.mp4', ['-movflags', '+faststart']],
    ['cut.mkv', []],
  ])('%s is refused by name', async (name, args) => {
    const bytes = noisy(name, args);
    writeFileSync(at(name), bytes.subarray(0, Math.round(bytes.length * 0.6)));
    await expect(index(name)).rejects.toThrow(new RegExp(`${name}: .*cut off`));
  });

  test('a hole in the middle', async () => {
    const bytes = noisy('hole.mp4');
    writeFileSync(at('hole.mp4'), bytes.fill(0, bytes.length >> 2, bytes.length >> 1));
    await expect(index('hole.mp4')).rejects.toThrow('damaged');
  });

  test.each([
    ['notes.mp4', (path) => writeFileSync(path, 'Some notes.\n'.repeat(99)), 'not a video'],
    ['empty.mp4', (path) => writeFileSync(path, ''), 'not a video'],
    ['sound.wav', (path) => ffmpeg(path, tone(2)), 'no video stream'],
    ['mpeg2.ts', (path) => makeVideo(path, SCENES), 'no video or sound that a browser can read'],
    ['lossless.mkv', (path) => makeVideo(path, SCENES, ['-c:v', 'ffv1']), 'cannot decode its video'],
  ])('%s is refused with a reason', async (name, write, reason) => {
    write(at(name));
    await expect(index(name)).rejects.toThrow(reason);
  });
});

test("ONNX Runtime's wasm file, like all else, came from the app", () => {
  const urls = app.requests.map((request) => request.url());
  expect(urls).toContainEqual(expect.stringMatching(/ort-wasm.*\.wasm$/));
  expect(app.foreign(app.requests)).toEqual([]);
});
