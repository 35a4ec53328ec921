import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodeSafetensors } from '@vtg/core';
import { createFinder } from '@vtg/pipeline';
import { extractFeatures } from '@vtg/pipeline/node';
import { describe, expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { openMedia } from '../src/video/node/media.js';
import { countingEncoder } from './counting-encoder.js';
import { ffmpeg, tone } from './make-video.js';

vi.mock('node:child_process', async (original) => {
  const real = await original();
  return { ...real, spawn: vi.fn(real.spawn) };
});

const folder = folderWith();
const at = (name) => join(folder, name);
const MOVING = ['-f', 'lavfi', '-i', 'testsrc2=s=96x64:r=30000/1001:d=12'];
const moving = ffmpeg(at('moving.mp4'), [...MOVING, '-g', '40']);
const partials = (cache) =>
  existsSync(join(cache, 'partial-1'))
    ? readdirSync(join(cache, 'partial-1')).map((name) => join(cache, 'partial-1', name))
    : [];

/** For each time that ffmpeg has decoded frames since the last call, whether it began with a seek. */
function seeks() {
  const calls = spawn.mock.calls.filter(([, args]) => args.includes('rawvideo'));
  spawn.mockClear();
  return calls.map(([, args]) => args.includes('-ss'));
}

/** Indexes until `stop` steps are done, or to the end. */
async function run(source, { stop = Infinity, fields, ...options } = {}) {
  const clip = countingEncoder({ size: 32, step: 0.5, ...fields });
  const [controller, progress, warnings] = [new AbortController(), [], []];
  const finder = await createFinder({
    clip,
    speech: false,
    cache: folderWith(),
    onWarning: (one) => warnings.push(one),
    ...options,
  });
  const onProgress = ({ done }) => progress.push(done) && done >= stop && controller.abort('enough');
  seeks();
  const indexing = finder.index(source, { signal: controller.signal, onProgress });
  if (stop < Infinity) await expect(indexing).rejects.toBe('enough');
  const bytes = stop < Infinity ? undefined : (await indexing).toBytes();
  return { bytes, count: clip.count, progress, warnings, seeks: seeks() };
}
const whole = await run(moving);

async function stoppedAt(stop, source = moving, options = {}) {
  const cache = folderWith();
  await run(source, { ...options, cache, stop });
  return cache;
}

describe('a cancelled index goes on, and equals an unbroken one', () => {
  test('after any number of stops, with no frame encoded or decoded twice', async () => {
    const cache = await stoppedAt(4);
    expect(await run(moving, { cache, stop: 16 })).toMatchObject({ count: 12, progress: [4, 8, 12, 16] });
    expect(await run(moving, { cache })).toMatchObject({ bytes: whole.bytes, count: whole.count - 16, seeks: [true] });
    expect(partials(cache)).toEqual([]);
  });

  test('in the middle of skipped frames, with a drift that began before the stop', async () => {
    const drift = "color=black:s=32x32:r=2:d=100,geq=lum='16+T/20':cb=128:cr=128";
    const path = ffmpeg(at('drift.mp4'), ['-f', 'lavfi', '-i', drift, '-qp', '0']);
    const [unbroken, cache] = [await run(path), await stoppedAt(64, path)];
    const { bytes, progress, count } = await run(path, { cache });
    expect([bytes, progress[0], count, unbroken.count]).toEqual([unbroken.bytes, 64, 1, 2]);
  });

  test('with its warning, if the damage was before the stop or is after it', async () => {
    const path = join(import.meta.dirname, 'fixtures/media/video/glitch.mp4');
    const options = { skipSimilar: false, step: 0.25 };
    const { bytes, warnings, progress } = await run(path, options);
    expect(warnings).toHaveLength(1);
    // How ffmpeg hides the damage, in the steps 20 to 23, depends on the timing of its threads.
    const undamaged = (index) =>
      decodeSafetensors(index)
        .arrays.frames.values.slice()
        .fill(0, 4 * 20, 4 * 24);
    for (const stop of [progress[0], progress.at(-2)]) {
      const resumed = await run(path, { ...options, cache: await stoppedAt(stop, path, options) });
      expect([undamaged(resumed.bytes), resumed.warnings, resumed.progress[0]]).toEqual([
        undamaged(bytes),
        warnings,
        stop,
      ]);
    }
  });

  test('in memory for a File, while bytes start again, and neither is written down', async () => {
    const cache = folderWith();
    const clip = countingEncoder({ size: 32, step: 0.5 });
    const finder = await createFinder({ clip, cache });
    const bytes = readFileSync(moving);
    for (const [source, kept] of [
      [new File([bytes], 'up.mp4'), 4],
      [bytes, 0],
    ]) {
      const stop = new AbortController();
      await expect(finder.index(source, { signal: stop.signal, onProgress: () => stop.abort('enough') })).rejects.toBe(
        'enough',
      );
      clip.count = 0;
      expect(readdirSync(cache)).toEqual([]);
      expect([(await finder.index(source)).toBytes(), clip.count]).toEqual([whole.bytes, whole.count - kept]);
    }
  });

  test('for a File with words that is cancelled at its last frame', async () => {
    const [clip, stop] = [countingEncoder({ size: 32, step: 0.5 }), new AbortController()];
    const finder = await createFinder({ clip, text: countingEncoder({ id: 'words' }), cache: folderWith() });
    const [file, cues] = [new File([readFileSync(moving)], 'up.mp4'), [{ start: 0, end: 4, text: 'door' }]];
    const onProgress = ({ reads, done, total }) => reads === 'frames' && done === total && stop.abort('enough');
    await expect(finder.index(file, { cues, signal: stop.signal, onProgress })).rejects.toBe('enough');
    expect(clip.count).toBe(whole.count);
    async function index() {
      clip.count = 0;
      return { bytes: (await finder.index(file, { cues })).toBytes(), count: clip.count };
    }
    const [resumed, afresh] = [await index(), await index()];
    // A journal never has the last batch.
    expect(resumed).toEqual({ bytes: afresh.bytes, count: whole.count % 4 || 4 });
    expect(afresh.count).toBe(whole.count);
  });

  test('in an extraction', async () => {
    const [cache, out, stop] = [folderWith(), at('features'), new AbortController()];
    const clip = countingEncoder({ size: 32, step: 0.5 });
    const stopping = {
      ...clip,
      encodeFrames: (frames) => {
        if (clip.count === 8) stop.abort('enough');
        return clip.encodeFrames(frames);
      },
    };
    await expect(extractFeatures([moving], { clip: stopping, out, cache, signal: stop.signal })).rejects.toBe('enough');
    await extractFeatures([moving], { clip, out, cache });
    expect([clip.count, partials(cache)]).toEqual([whole.count, []]);
    await extractFeatures([moving], { clip, out: at('unbroken'), cache });
    expect(readFileSync(join(out, 'moving.safetensors'))).toEqual(readFileSync(at('unbroken/moving.safetensors')));
  });
});

test('a killed process loses one batch at most', async () => {
  const cache = folderWith();
  const script = `
    const { createFinder } = await import(process.argv[1]);
    const clip = (${countingEncoder})({ size: 32, step: 0.5 });
    const encodeFrames = (frames) => (clip.count === 12 ? process.kill(process.pid, 'SIGKILL') : clip.encodeFrames(frames));
    await (await createFinder({ clip: { ...clip, encodeFrames }, cache: process.argv[2] })).index(process.argv[3]);`;
  const built = pathToFileURL(join(import.meta.dirname, '../dist/index.js')).href;
  await once(
    spawn(process.execPath, ['--input-type=module', '-e', script, built, cache, moving], { stdio: 'inherit' }),
    'close',
  );
  expect(await run(moving, { cache })).toMatchObject({ bytes: whole.bytes, count: whole.count - 12 });
});

describe('a partial index', () => {
  const lines = (bytes) => String(bytes).split('\n');
  test.each([
    ['a torn tail', (bytes) => bytes.subarray(0, -9), 8],
    ['zeros after it', (bytes) => Buffer.concat([bytes, Buffer.from('\n'), Buffer.alloc(99)]), 12],
    [
      'a changed value in the middle',
      (bytes) =>
        lines(bytes)
          .map((line, at) => (at === 2 ? `${line.slice(0, -12)}AAAAAAAA${line.slice(-4)}` : line))
          .join('\n'),
      4,
    ],
    [
      'each record twice',
      (bytes) =>
        lines(bytes)
          .flatMap((line) => [line, line])
          .join('\n'),
      12,
    ],
    ['no start', (bytes) => lines(bytes).slice(2).join('\n'), 0],
    ['other content', () => 'not an index', 0],
  ])('with %s gives what is whole, and takes more', async (_, damage, kept) => {
    const cache = await stoppedAt(12);
    const [file] = partials(cache);
    writeFileSync(file, damage(readFileSync(file)));
    expect((await run(moving, { cache, stop: 16 })).count).toBe(16 - kept);
    expect(await run(moving, { cache })).toMatchObject({ bytes: whole.bytes, count: whole.count - 16 });
  });

  test('serves no other video, encoder or options', async () => {
    const path = at('changing.mp4');
    copyFileSync(moving, path);
    const cache = await stoppedAt(12, path);
    const others = [{ fields: { id: 'other' } }, { fields: { dtype: 'bf16' } }, { step: 0.4 }, { skipSimilar: false }];
    for (const options of others) expect((await run(path, { ...options, cache })).progress[0]).toBe(4);
    ffmpeg(path, [...MOVING, '-vf', 'hflip']);
    expect((await run(path, { cache })).progress[0]).toBe(4);
  });

  test('is shared by callers that run at once', async () => {
    const cache = await stoppedAt(4);
    await Promise.all([12, 16, 8].map((stop) => run(moving, { cache, stop })));
    const both = await Promise.all([run(moving, { cache }), run(moving, { cache })]);
    expect(both.map(({ bytes }) => bytes)).toEqual([whole.bytes, whole.bytes]);
    // The later caller may go on from what the earlier one has added meanwhile.
    expect(Math.min(...both.flatMap(({ progress }) => progress))).toBe(16);
    expect(partials(cache)).toEqual([]);
  });

  test('that cannot be written stops nothing', async () => {
    expect((await run(moving, { cache: folderWith({ 'partial-1': '' }) })).bytes).toEqual(whole.bytes);
  });
});

describe('the decoder', () => {
  async function framesOf(path, from) {
    const media = await openMedia(path);
    const frames = [];
    for await (const frame of media.frames({ step: 0.7, size: 16, from }))
      frames.push(Buffer.from(frame).toString('hex'));
    return frames;
  }

  test.each([
    ['b-frames.mp4', ['-g', '40', '-bf', '3'], true],
    ['open-gop.mp4', ['-x264-params', 'keyint=40:open-gop=1:b-adapt=0'], true],
    ['rare-frames.mkv', ['-vf', "select='lt(mod(t,5),0.3)'", '-vsync', 'vfr', '-g', '4'], true],
    ['late-start.mkv', ['-g', '40', '-output_ts_offset', '7.3'], true],
    ['longer-sound.mp4', [...tone(16), '-g', '40'], true],
    ['broadcast.ts', ['-g', '40'], false],
    ['old.avi', ['-g', '40'], false],
  ])('gives the same frames of %s from any step', async (name, args, isSought) => {
    const path = ffmpeg(at(name), [...MOVING, ...args]);
    const all = await framesOf(path);
    seeks();
    expect([await framesOf(path, 6), seeks()]).toEqual([all.slice(6), [isSought]]);
    for (const from of [1, 9, all.length - 1]) expect(await framesOf(path, from)).toEqual(all.slice(from));
  });

  test.runIf(process.platform === 'linux')('runs ahead of a reader that holds the thread, but not far', async () => {
    const bytes = 224 * 224 * 3;
    const path = ffmpeg(at('long.nut'), [
      '-f',
      'lavfi',
      '-i',
      'testsrc2=s=224x224:r=1:d=150',
      '-c:v',
      'rawvideo',
      '-pix_fmt',
      'rgb24',
    ]);
    const frames = (await openMedia(path)).frames({ step: 1, size: 224, fit: 'stretch' });
    await frames.next();
    const { pid } = spawn.mock.results.at(-1).value;
    const descriptor = readdirSync(`/proc/${pid}/fd`).find((one) =>
      readlinkSync(`/proc/${pid}/fd/${one}`).endsWith('long.nut'),
    );
    const framesRead = () =>
      Number(/pos:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, 'utf8'))[1]) / bytes;
    const hold = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    for (let waits = 0; framesRead() < 32 && waits < 600; waits++) hold(50);
    hold(300);
    expect(framesRead()).toBeGreaterThanOrEqual(32);
    expect(framesRead()).toBeLessThan(100);
    await frames.return();
  });
});
