import { execSync, spawn } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { newOwnerTag } from '../src/node/owner.js';
import { chooseWords } from '../src/subtitles/choose.js';
import { openMedia } from '../src/video/node/media.js';
import { colourAt, ffmpeg, makeVideo, tone } from './make-video.js';

vi.mock('node:child_process', async (original) => {
  const real = await original();
  return { ...real, spawn: vi.fn(real.spawn) };
});
afterEach(() => vi.unstubAllEnvs());

const folder = folderWith();
const at = (name) => join(folder, name);
const SCENES = [
  ['red', 1],
  ['lime', 2],
  ['blue', 1],
];
const plain = makeVideo(at('plain.mp4'), SCENES);
const lastChild = () => spawn.mock.results.at(-1).value;

async function read(source, step = 1, size = 8) {
  const media = await openMedia(source);
  try {
    const frames = [];
    for await (const frame of media.frames({ step, size })) frames.push(frame);
    expect(frames.map(({ length }) => length)).toEqual(Array(Math.ceil(media.duration / step)).fill(size * size * 3));
    return { duration: media.duration, frames, colours: frames.map((frame) => colourAt(frame)).join('') };
  } finally {
    await media.close();
  }
}

describe('times', () => {
  test.each([
    [1, 'rggb'],
    [0.5, 'rrggggbb'],
    [2, 'gb'],
    [1.9, 'rgb'],
    [0.3, 'rrrgggggggbbbb'],
    [60, 'b'],
  ])('a step of %d s shows its middle', async (step, colours) => {
    expect(await read(plain, step)).toMatchObject({ duration: 4, colours });
  });

  test.each([
    ...['mkv', 'webm', 'mov', 'avi', 'flv', 'wmv', 'gif'].map((extension) => [`a.${extension}`, []]),
    ['a.mpg', ['-r', '25']],
    ['bare.h264', []],
    ['ten-bit.mkv', ['-c:v', 'ffv1', '-pix_fmt', 'yuv444p10le']],
    ...['mp4', 'mkv', 'ts'].map((extension) => [`late.${extension}`, ['-output_ts_offset', '100']]),
    ['streamed.webm', ['-live', '1']],
    ['fragmented.mp4', ['-g', '5', '-movflags', 'frag_keyframe+empty_moov']],
    ['variable-rate.mkv', ['-vf', "select='eq(n,0)+between(n,10,13)+gte(n,30)'"]],
  ])('%s', async (name, args) => {
    const { duration, colours } = await read(makeVideo(at(name), SCENES, args));
    expect(duration).toBeCloseTo(4, 0);
    expect(colours).toMatch(/^rggbb?$/);
  });

  test('under one second, and a single frame', async () => {
    expect((await read(makeVideo(at('short.mp4'), [['red', 0.3]]))).colours).toBe('r');
    expect((await read(makeVideo(at('one.mp4'), [['blue', 0.1]]))).colours).toBe('b');
  });

  test.each(['mp4', 'mkv', 'ts'])('the first and last pictures stand in while only sound plays (%s)', async (type) => {
    const path = ffmpeg(at(`sound.${type}`), ['-itsoffset', '2', '-i', plain, ...tone(8.5), '-c:v', 'copy']);
    expect((await read(path)).colours).toBe('rrrggbbbb');
  });

  test('joined recordings, whose clock jumps and whose size changes', async () => {
    const parts = [
      makeVideo(at('part1.ts'), SCENES, ['-output_ts_offset', '100']),
      makeVideo(at('part2.ts'), SCENES, ['-s', '128x96']),
    ];
    const { colours } = await read(Buffer.concat(parts.map((part) => readFileSync(part))));
    expect(colours).toBe('rggbrggb');
  });
});

describe('the picture', () => {
  const box = (place, colour) => `drawbox=${place}:${colour}:fill`;
  const corners = ({ frames: [frame] }) => [9, 14, 49, 54].map((pixel) => colourAt(frame, pixel)).join('');

  test('is upright', async () => {
    const path = makeVideo(at('turned.mp4'), [['red', 1]], ['-vf', box('0:0:32:24', 'blue')]);
    expect(corners(await read(path))).toBe('brrr');
    // A quarter turn clockwise in the track's matrix. No one ffmpeg flag writes it in every version.
    const bytes = readFileSync(path);
    for (const [cell, value] of [0, 1, 0, -1, 0].entries()) {
      bytes.writeInt32BE(value << 16, bytes.indexOf('tkhd') + 44 + 4 * cell);
    }
    expect(corners(await read(bytes))).toBe('rbrr');
  });

  test.each([
    ['wide', `scale=192:48,setsar=1,${box('68:0:56:48', 'blue')}`],
    ['tall', `scale=48:192,setsar=1,${box('0:68:48:56', 'blue')}`],
    ['wide pixels', `setsar=3,${box('22:0:20:48', 'blue')}`],
  ])('is cropped at the centre: %s', async (name, filters) => {
    expect(corners(await read(makeVideo(at(`${name}.mp4`), [['red', 1]], ['-vf', filters])))).toBe('bbbb');
  });
});

describe('other streams', () => {
  const cover = makeVideo(at('cover.png'), [['red', 0.1]]);

  test.each([
    ['sound.wav', []],
    ['cover.m4a', ['-i', cover, '-map', '0', '-map', '1', '-c:v', 'copy', '-disposition:v', 'attached_pic']],
  ])('%s has no frames', async (name, args) => {
    const media = await openMedia(ffmpeg(at(name), [...tone(2), ...args]));
    expect(media).toMatchObject({ hasFrames: false, duration: expect.closeTo(2, 0) });
    expect(media).toMatchObject({ hasSound: true, subtitles: [] });
    await expect(media.frames({ step: 1, size: 8 }).next()).rejects.toThrow('sound but no video');
  });

  test.each([
    ['mp4', 'mov_text'],
    ['mkv', 'ass'],
    ['mkv', 'srt'],
    ['mkv', 'webvtt'],
  ])('English subtitles are read from %s (%s)', async (type, codec) => {
    writeFileSync(at('fr.srt'), '1\n00:00:01,000 --> 00:00:02,500\nBonjour\n');
    writeFileSync(at('en.srt'), '1\n00:00:01,000 --> 00:00:02,500\n<i>A café</i>\nopens\n');
    const inputs = [plain, at('fr.srt'), at('en.srt')].flatMap((path) => ['-i', path]);
    const maps = ['-map', '0', '-map', '1', '-map', '2', '-metadata:s:s:1', 'language=eng'];
    const media = await openMedia(ffmpeg(at(`${codec}.${type}`), [...inputs, ...maps, '-c:v', 'copy', '-c:s', codec]));
    expect((await chooseWords(media.subtitles)).cues).toEqual([{ start: 1, end: 2.5, text: 'A café opens' }]);
  });

  test('a track is chosen by its language, and keeps its words as spoken', async () => {
    writeFileSync(at('code.srt'), '1\n00:00:01,000 --> 00:00:02,500\nsolange i<p and j>0\n');
    const tracks = ['eng', 'ger'].flatMap((code, at) => ['-map', '1', `-metadata:s:s:${at}`, `language=${code}`]);
    const { subtitles } = await openMedia(
      ffmpeg(at('two.mkv'), ['-i', plain, '-i', at('code.srt'), '-map', '0', ...tracks, '-c', 'copy']),
    );
    expect(await chooseWords(subtitles, { language: 'German' })).toMatchObject({
      language: 'de',
      cues: [{ text: 'solange i<p and j>0' }],
    });
    await expect(chooseWords(subtitles, { language: 'fr' })).rejects.toThrow('only in English (en), German (de).');
  });

  test("ASS's drawings and comments are not speech", async () => {
    const { subtitles } = await openMedia(join(import.meta.dirname, 'fixtures/media/video/ass.mkv'));
    expect((await chooseWords(subtitles)).cues).toEqual([
      { start: 1, end: 3, text: 'knead the dough' },
      { start: 6, end: 8, text: 'bake it' },
    ]);
  });
});

describe('bad input', () => {
  const noisy = (name, args = []) =>
    readFileSync(makeVideo(at(name), SCENES, ['-vf', 'noise=alls=60:allf=t', ...args]));

  test.each([
    ['cut.mp4', []],
    ['cut-faststart.mp4', ['-movflags', '+faststart']],
    ['cut.mkv', []],
    ['cut-streamed.mkv', ['-live', '1']],
    ['cut.flv', []],
    ['cut.avi', []],
  ])('%s', async (name, args) => {
    const bytes = noisy(name, args);
    writeFileSync(at(name), bytes.subarray(0, Math.round(bytes.length * 0.6)));
    await expect(read(at(name))).rejects.toThrow('cut off');
  });

  test('an FLV that is cut between its packets', async () => {
    const bytes = readFileSync(makeVideo(at('whole.flv'), [['red', 20]]));
    await expect(read(bytes.subarray(0, bytes.length >> 1))).rejects.toThrow('cut off');
  });

  test('a hole in the middle', async () => {
    const bytes = noisy('hole.mp4');
    await expect(read(bytes.fill(0, bytes.length >> 2, bytes.length >> 1))).rejects.toThrow('damaged');
  });

  test.each([
    ['notes.mp4', 'Some notes.\n'.repeat(99), 'not a video'],
    ['notes.txt', 'Some notes.\n'.repeat(99), 'not a video'],
    ['empty.mp4', '', 'the file is empty'],
    ['concat.mp4', 'ffconcat version 1.0\nfile plain.mp4\n', 'Playlists'],
    ['list.m3u8', '#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nplain.mp4\n#EXT-X-ENDLIST\n', 'Playlists'],
    ['frame%d.png', 'x', 'images'],
  ])('%s', async (name, contents, message) => {
    writeFileSync(at(name), contents);
    await expect(openMedia(at(name))).rejects.toThrow(message);
  });

  test('a folder, a missing file and wrong options', async () => {
    await expect(openMedia(folder)).rejects.toThrow('a folder, not a file');
    await expect(openMedia(`concat:${plain}|${plain}`)).rejects.toThrow('no such file');
    await expect(read(plain, 0)).rejects.toThrow('step must be');
    await expect(read(plain, 1, 1.5)).rejects.toThrow('size must be');
  });

  test.each(['a b.mp4', `it's "it".mp4`, 'pipe:0', 'café 映画.MP4', '100%d %03d.mp4', '-i.mp4'])(
    'the name %s',
    async (name) => {
      copyFileSync(plain, at(name));
      const cwd = process.cwd();
      process.chdir(folder);
      expect((await read(name).finally(() => process.chdir(cwd))).colours).toBe('rggb');
    },
  );

  test('without ffmpeg, the message says how to get it', async () => {
    for (const variable of ['FFMPEG_PATH', 'FFPROBE_PATH']) vi.stubEnv(variable, '');
    vi.stubEnv('PATH', folderWith());
    await expect(openMedia(plain)).rejects.toMatchObject({
      code: 'SETUP',
      message: expect.stringContaining('apt install ffmpeg'),
    });
  });

  test('FFMPEG_PATH and FFPROBE_PATH are honoured, and named when they are wrong', async () => {
    const [tools, elsewhere] = [folderWith(), folderWith()];
    const real = (program) => String(execSync(`command -v ${program}`)).trim();
    symlinkSync(real('ffmpeg'), join(tools, 'my ffmpeg'));
    symlinkSync(real('ffprobe'), join(elsewhere, 'probe'));
    symlinkSync(real('ffprobe'), join(tools, 'ffprobe'));
    vi.stubEnv('PATH', folderWith());
    vi.stubEnv('FFMPEG_PATH', join(tools, 'my ffmpeg'));
    expect((await read(plain)).colours).toBe('rggb');
    vi.stubEnv('FFPROBE_PATH', join(elsewhere, 'probe'));
    await openMedia(plain);
    expect(spawn.mock.lastCall[0]).toBe(join(elsewhere, 'probe'));
    vi.stubEnv('FFMPEG_PATH', join(tools, 'gone'));
    await expect(read(plain)).rejects.toThrow(/^FFMPEG_PATH is .*gone, which does not exist/);
    for (const wrong of [tools, join(tools, 'my ffmpeg')]) {
      vi.stubEnv('FFPROBE_PATH', wrong);
      await expect(read(plain)).rejects.toMatchObject({
        code: 'SETUP',
        message: expect.stringMatching(/^FFPROBE_PATH is/),
      });
    }
  });
});

describe('resources', () => {
  test.each(['return', 'abort', 'close'])('%s kills an ffmpeg that waits for its reader', async (how) => {
    const media = await openMedia(plain);
    const controller = new AbortController();
    const frames = media.frames({ step: 0.01, size: 224, signal: controller.signal });
    await frames.next();
    expect(lastChild().exitCode).toBe(null);
    if (how === 'return') await frames.return();
    else {
      await (how === 'abort' ? controller.abort(new Error('enough')) : media.close());
      await expect(frames.next()).rejects.toThrow(how === 'abort' ? 'enough' : 'was closed');
    }
    expect(lastChild().signalCode).toBe('SIGKILL');
  });

  test('frames that are read after ffmpeg has left are all there', async () => {
    const frames = (await openMedia(plain)).frames({ step: 0.5, size: 64 });
    let colours = colourAt((await frames.next()).value);
    if (lastChild().exitCode === null) await new Promise((done) => lastChild().once('exit', done));
    for await (const frame of frames) colours += colourAt(frame);
    expect(colours).toBe('rrggggbb');
  });

  test("a killed process's file is removed, and a running one's stays", async () => {
    const temporary = folderWith();
    const [running, other] = [`vtg-media-${newOwnerTag()}`, 'vtg-media-notes'];
    const killed = running.replace(`-${process.pid}-`, `-${Number(execSync('echo $$'))}-`);
    for (const name of [running, other, killed]) {
      mkdirSync(join(temporary, name));
      writeFileSync(join(temporary, name, 'media'), 'x');
    }
    vi.stubEnv('TMPDIR', temporary);
    await (await openMedia(readFileSync(plain))).close();
    expect(readdirSync(temporary).sort()).toEqual([running, other].sort());
  });

  test('bytes leave no file behind', async () => {
    const temporary = folderWith();
    vi.stubEnv('TMPDIR', temporary);
    const media = await openMedia(readFileSync(plain));
    expect(readdirSync(temporary)).toHaveLength(1);
    await media.close();
    await media.close();
    await expect(openMedia(new Uint8Array(99))).rejects.toThrow('this is not a video');
    const controller = new AbortController();
    const opening = openMedia(readFileSync(plain), controller.signal);
    controller.abort(new Error('enough'));
    await expect(opening).rejects.toThrow('enough');
    expect(readdirSync(temporary)).toEqual([]);
  });
});
