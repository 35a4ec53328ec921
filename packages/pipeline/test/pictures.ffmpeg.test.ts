import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { excerpt, thumbnail } from '../src/video/node/excerpts.js';
import { openMedia } from '../src/video/node/media.js';
import { colourAt, ffmpeg, makeVideo, tone } from './make-video.js';

afterEach(() => vi.unstubAllEnvs());

const folder = folderWith();
const at = (name) => join(folder, name);
const given = (name) => join(import.meta.dirname, 'fixtures/media/video', name);
const SAMPLE = join(import.meta.dirname, '../sample/sample.mp4');

async function read(source, options = {}) {
  const media = await openMedia(source);
  const [frames, warnings] = [[], []];
  const onWarning = (message) => warnings.push(message);
  try {
    for await (const frame of media.frames({ step: 1, size: 32, onWarning, ...options })) frames.push(frame);
    return { duration: media.duration, frames, warnings };
  } finally {
    await media.close();
  }
}

/** The RGB bytes of a file's first picture after these filters, by ffmpeg alone. */
const firstPicture = (path, filters, args = []) =>
  execFileSync('ffmpeg', [
    '-v',
    'error',
    '-i',
    path,
    ...args,
    '-vf',
    `${filters},format=rgb24`,
    ...'-frames:v 1 -f rawvideo -'.split(' '),
  ]);
const meanDifference = (a, b) => a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) / a.length;
function saved(url, name) {
  writeFileSync(at(name), Buffer.from(url.split(',')[1], 'base64'));
  return at(name);
}
const joined = (name, parts) => {
  writeFileSync(at(name), Buffer.concat(parts.map((part) => readFileSync(part))));
  return at(name);
};

describe('fit', () => {
  test.each(['480:270', '270:480', '478:268', '474:266', '64:64', '30:20'])(
    'a crop of %s has the very pixels of scale and crop',
    async (shape) => {
      const path = ffmpeg(at('still.mp4'), [
        '-ss',
        '18',
        '-i',
        SAMPLE,
        '-vf',
        `scale=${shape},setsar=1`,
        '-frames:v',
        '1',
      ]);
      for (const size of [31, 224]) {
        const scale = `scale=w='max(${size},round(${size}*dar))':h='max(${size},round(${size}/dar))':flags=bicubic`;
        const expected = firstPicture(path, `${scale},format=rgb24,crop=${size}:${size}`);
        expect(meanDifference((await read(path, { size, fit: 'crop' })).frames[0], expected)).toBe(0);
      }
    },
  );

  test('a stretch keeps the edges, and averages fine detail', async () => {
    const edges = 'scale=256:48,setsar=1,drawbox=0:0:64:48:blue:fill,drawbox=192:0:64:48:lime:fill';
    const { frames } = await read(makeVideo(at('edges.mp4'), [['red', 1]], ['-vf', edges]), {
      size: 8,
      fit: 'stretch',
    });
    expect([0, 1, 2, 3, 4, 5, 6, 7].map((pixel) => colourAt(frames[0], pixel)).join('')).toBe('bbrrrrgg');

    const stripes = ['-vf', "scale=250:250,format=gray,geq='255*mod(X,2)'", '-c:v', 'ffv1'];
    const [grey] = (await read(makeVideo(at('stripes.mkv'), [['red', 1]], stripes), { fit: 'stretch' })).frames;
    expect(meanDifference(grey, Array(grey.length).fill(128))).toBeLessThan(4);
  });
});

describe('a change of shape', () => {
  /** A blue square in the middle of a red picture, as wide as its shorter side. */
  const part = (name, shape, place) =>
    makeVideo(
      at(name),
      [['red', 2]],
      ['-vf', `scale=${shape},setsar=1,drawbox=${place}:48:48:blue:fill`, '-c:v', 'libx264'],
    );
  const turning = joined('turning.ts', [part('wide.ts', '144:48', '48:0'), part('tall.ts', '48:144', '0:48')]);
  const sides = (frame) => [3, 24, 27].map((pixel) => colourAt(frame, pixel)).join('');

  test.each([
    ['crop', ['bbb', 'bbb', 'bbb', 'bbb']],
    ['stretch', ['brb', 'brb', 'rbb', 'rbb']],
  ])('each frame gets its own %s', async (fit, expected) => {
    expect((await read(turning, { size: 8, fit })).frames.map(sides)).toEqual(expected);
  });

  test('turn.mp4 gives what its portrait half gives alone', async () => {
    const alone = firstPicture(
      given('turn.mp4'),
      "select='gte(t,3.3)',scale=32:57:flags=bicubic,format=rgb24,crop=32:32",
      ['-autoscale', '0', '-vsync', '0'],
    );
    expect(meanDifference((await read(given('turn.mp4'))).frames[3], alone)).toBeLessThan(1);
  });

  test('an excerpt puts bars beside the other shape', async () => {
    const clip = saved(await excerpt(turning, { start: 0, end: 4 }), 'clip.mp4');
    const row = firstPicture(clip, "select='gte(t,3)',scale=9:3:flags=neighbor");
    expect([9, 13, 17].map((pixel) => colourAt(row, pixel)).join('')).toBe('kbk');
  });
});

describe('HDR', () => {
  const chroma = (rgb) => {
    let sum = 0;
    for (let at = 0; at < rgb.length; at += 3)
      sum += Math.max(...rgb.subarray(at, at + 3)) - Math.min(...rgb.subarray(at, at + 3));
    return sum / (rgb.length / 3);
  };

  test.each(['smpte2084', 'arib-std-b67'])('%s looks like its SDR twin', async (transfer) => {
    const path = given(`hdr-${transfer}.mp4`);
    for (const fit of ['crop', 'stretch']) {
      const [[sdr], [hdr]] = [(await read(given('sdr.mp4'), { fit })).frames, (await read(path, { fit })).frames];
      expect(chroma(hdr) / chroma(sdr)).toBeGreaterThan(0.8);
      expect(meanDifference(hdr, sdr)).toBeLessThan(20);
    }
    const small = (file) => firstPicture(file, 'scale=32:18');
    const shown = [
      saved(await thumbnail(path, 0), 'hdr.jpg'),
      saved(await excerpt(path, { start: 0, end: 1 }), 'hdr.mp4'),
    ];
    for (const file of shown) expect(meanDifference(small(file), small(given('sdr.mp4')))).toBeLessThan(20);
  });

  // zscale, which not every ffmpeg has, is the reference.
  const hasZscale = execFileSync('ffmpeg', ['-v', 'error', '-filters']).includes('zscale');
  test.runIf(hasZscale).each(['smpte2084', 'arib-std-b67'])('real footage comes back from %s', async (transfer) => {
    const tags = 'setparams=color_trc=bt709:color_primaries=bt709:colorspace=smpte170m:range=tv';
    const toHdr = `${tags},zscale=t=${transfer}:p=2020:m=2020_ncl:npl=203,format=yuv420p10le`;
    const still = (name, filters) =>
      ffmpeg(at(name), ['-ss', '18', '-i', SAMPLE, '-vf', filters, '-frames:v', '1', '-c:v', 'ffv1']);
    const [sdr, hdr] = [await read(still('real.mkv', 'null')), await read(still('real-hdr.mkv', toHdr))];
    expect(meanDifference(hdr.frames[0], sdr.frames[0])).toBeLessThan(4);
  });

  test('an ffmpeg without a filter is named as the cause', async () => {
    writeFileSync(
      at('lesser-ffmpeg'),
      `#!/bin/sh\necho "[AVFilterGraph @ 0x1] [error] No such filter: 'lutrgb'" >&2\nexit 1\n`,
    );
    chmodSync(at('lesser-ffmpeg'), 0o755);
    vi.stubEnv('FFMPEG_PATH', at('lesser-ffmpeg'));
    await expect(read(given('hdr-smpte2084.mp4'))).rejects.toMatchObject({
      code: 'SETUP',
      message: expect.stringMatching(/lacks a filter/),
    });
  });
});

describe('streams', () => {
  test('the larger picture is read, unless the other is the default', async () => {
    const real = ffmpeg(at('real-stream.mkv'), ['-i', given('two.mkv'), '-map', '0:1', '-c', 'copy']);
    expect(await read(given('two.mkv'))).toEqual(await read(real));

    const [small, large] = [
      makeVideo(at('small.mkv'), [['red', 2]]),
      makeVideo(at('large.mkv'), [['blue', 9]], ['-s', '128x96']),
    ];
    const both = [
      '-i',
      large,
      '-i',
      small,
      ...'-map 0 -map 1 -c copy -disposition:0 0 -disposition:1 default'.split(' '),
    ];
    const { frames } = await read(ffmpeg(at('both.mkv'), both));
    expect(frames.map((frame) => colourAt(frame)).join('')).toBe('rr');
  });

  test('subtitles do not lengthen a video, but its sound does', async () => {
    const { duration, frames } = await read(given('long-subs.mkv'));
    expect([duration, frames.length]).toEqual([10, 10]);
    const mp4 = ffmpeg(at('long-subs.mp4'), ['-i', given('long-subs.mkv'), '-c:v', 'copy', '-c:s', 'mov_text']);
    expect((await read(mp4)).duration).toBeCloseTo(10, 1);
    const sound = ffmpeg(at('long-sound.mkv'), [
      '-i',
      given('long-subs.mkv'),
      ...tone(14),
      '-c',
      'copy',
      '-c:a',
      'flac',
    ]);
    expect((await read(sound)).duration).toBeCloseTo(14, 1);
  });
});

describe('damage', () => {
  test('a glitch is searched, with one warning', async () => {
    const { frames, warnings } = await read(given('glitch.mp4'));
    expect(frames).toHaveLength(10);
    expect(warnings).toEqual([expect.stringMatching(/^Part of the picture is damaged.*MB 4 2|macroblock 4 2/)]);
  });

  test('a lost picture is a glitch too', async () => {
    const path = makeVideo(at('intra.mp4'), [['red', 4]], ['-g', '1']);
    const places = execFileSync('ffprobe', [...'-v error -show_entries packet=pos -of csv=p=0'.split(' '), path]);
    const place = Number.parseInt(String(places).trim().split('\n')[20], 10);
    const { frames, warnings } = await read(readFileSync(path).fill(0xff, place, place + 8));
    expect(frames.map((frame) => colourAt(frame)).join('')).toBe('rrrr');
    expect(warnings).toHaveLength(1);
  });

  test('the sample has its four scenes, no sound and no flaw', async () => {
    const { duration, frames, warnings } = await read(SAMPLE, { step: 2, fit: 'stretch' });
    const cuts = frames.flatMap((frame, at) => (at > 0 && meanDifference(frame, frames[at - 1]) > 40 ? 2 * at : []));
    expect({ duration, cuts, warnings }).toEqual({ duration: 32, cuts: [10, 16, 22], warnings: [] });
    expect((await openMedia(SAMPLE)).hasSound).toBe(false);
  });
});
