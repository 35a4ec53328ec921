import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { illustrate } from '../src/commands/find/illustrate.js';
import { excerpt, thumbnail } from '../src/video/node/excerpts.js';
import { colourAt, ffmpeg, makeVideo, tone } from './make-video.js';

const folder = folderWith();
const at = (name) => join(folder, name);
const SCENES = [
  ['red', 20],
  ['lime', 2],
  ['blue', 12],
];

/** The streams and duration of a data URL, and the colour of each of its frames. */
function inspect(url) {
  const path = at('inspected');
  writeFileSync(path, Buffer.from(url.split(',')[1], 'base64'));
  const run = (program, args) => execFileSync(program, ['-v', 'error', '-i', path, ...args.split(' ')]);
  const { streams, format } = JSON.parse(run('ffprobe', '-show_streams -show_format -of json'));
  const pixels = streams[0].width ? run('ffmpeg', '-s 2x2 -pix_fmt rgb24 -f rawvideo -') : [];
  const colours = Array.from({ length: pixels.length / 12 }, (_, frame) => colourAt(pixels, frame * 4)).join('');
  return { type: url.split(';')[0], streams, duration: Number(format.duration), colours };
}

test.each([
  ['sound-is-longer.mp4', [...tone(40), '-g', '50']],
  ['late.ts', [...tone(40), '-c:v', 'libx264', '-g', '50', '-output_ts_offset', '100']],
  ['late.mp4', [...tone(40), '-g', '50', '-output_ts_offset', '10']],
  ['late.mkv', [...tone(40), '-g', '50', '-c:a', 'flac', '-output_ts_offset', '10']],
  ['-variable: rate.mkv', [...tone(40), '-vf', "select='eq(n,0)+eq(n,200)+gte(n,220)'", '-c:a', 'flac']],
])('thumbnails and excerpts of %s come from the right time', async (name, args) => {
  const path = makeVideo(at(name), SCENES, args);
  const stills = [];
  for (const seconds of [0, 19.7, 21, 39]) stills.push(inspect(await thumbnail(path, seconds)));
  expect(stills.map(({ colours }) => colours).join('')).toBe('rrgb');
  expect(stills[0]).toMatchObject({ type: 'data:image/jpeg', streams: [{ width: 320, height: 240 }] });
  const clip = inspect(await excerpt(path, { start: 19, end: 23 }));
  expect(clip).toMatchObject({
    type: 'data:video/mp4',
    streams: [{ codec_name: 'h264', pix_fmt: 'yuv420p', width: 64 }, { codec_name: 'aac' }],
    duration: expect.closeTo(4, 0),
    colours: expect.stringMatching(/^r{23,28}g{47,49}b{20,25}$/),
  });
  expect(inspect(await excerpt(path, { start: 38, end: 39 })).colours).toMatch(/^b{24}$/);
});

test('an excerpt is at most 30 s long and 480 pixels wide, with even sides', async () => {
  const long = makeVideo(at('long.mp4'), SCENES);
  expect(inspect(await excerpt(long, { start: 1, end: 34 })).duration).toBeCloseTo(30, 0);
  const wide = makeVideo(at('wide.mkv'), [['red', 1]], ['-vf', 'scale=321:45,setsar=2', '-c:v', 'ffv1']);
  expect(inspect(await excerpt(wide, { start: 0, end: 0.01 })).streams).toMatchObject([{ width: 480, height: 32 }]);
});

test('sound has an excerpt but no thumbnail', async () => {
  const path = ffmpeg(at('sound.wav'), tone(3));
  const clip = inspect(await excerpt(path, { start: 1, end: 2 }));
  expect(clip).toMatchObject({ type: 'data:audio/mp4', duration: expect.closeTo(1, 0) });
  await expect(thumbnail(path, 1)).rejects.toThrow('sound but no video');
});

test('wrong times are refused', async () => {
  await expect(thumbnail('a.mp4', Number.NaN)).rejects.toThrow('but is NaN');
  await expect(excerpt('a.mp4', { start: 2, end: 1 })).rejects.toThrow('but is 2 to 1');
});

test('a page names a file by its base name, or by its path inside the searched folder', async () => {
  const searched = (file) => ({ file, duration: 1, cues: [] });
  const names = async (files, folder) => (await illustrate(files.map(searched), [], folder)).map(({ name }) => name);
  expect(await names(['/home/ann/a.srt', '../private/b.srt'])).toEqual(['a.srt', 'b.srt']);
  expect(await names(['../talks/a.srt', '../talks/2024/b.srt'], '../talks/')).toEqual(['a.srt', '2024/b.srt']);
});

test('an excerpt has none of the metadata of its video', async () => {
  const path = makeVideo(
    at('tagged.mp4'),
    [['red', 1]],
    ['-metadata', 'title=SECRET', '-metadata:s', 'handler_name=SECRET'],
  );
  for (const url of [await excerpt(path, { start: 0, end: 1 }), await thumbnail(path, 0)])
    expect(Buffer.from(url.split(',')[1], 'base64').toString('latin1')).not.toMatch(/SECRET|tagged/);
});
