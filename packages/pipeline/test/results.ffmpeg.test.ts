import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { cutAll, cutClips } from '../src/results/node/clips.js';
import { placeFile, writeNewFile } from '../src/results/node/new-file.js';
import { formatSubtitles } from '../src/subtitles/format.js';
import { openMedia } from '../src/video/node/media.js';
import { beep, edgesOf, listen, makeChangingRate, near, signal } from './make-sound.js';
import { colourAt, ffmpeg, makeVideo, tone } from './make-video.js';
import { TRICKY } from './tricky-text.js';

const folder = folderWith();
const at = (name) => join(folder, name);
const run = (program, path, args) => execFileSync(program, ['-v', 'error', '-i', path, ...args.split(' ')]);

test.each(['srt', 'vtt'])('ffmpeg reads our %s with the same words and times, and finds no style in it', (format) => {
  const cues = TRICKY.map((text, start) => ({ start, end: start + 0.5, text }));
  writeFileSync(at(`tricky.${format}`), formatSubtitles(cues, format));
  const lines = String(run('ffmpeg', at(`tricky.${format}`), '-f ass -')).matchAll(
    /^Dialogue: 0,0:00:(.*?),0:00:(.*?),Default,,0,0,0,,(.*)/gm,
  );
  // ffmpeg escapes WebVTT's braces and backslashes for ASS.
  const shown = (text) => (format === 'vtt' ? text.replace(/\\([{}])|\u2060/g, '$1') : text).replaceAll('\u200B', '');
  expect([...lines].map(([, start, end, text]) => ({ start: +start, end: +end, text: shown(text) }))).toEqual(cues);
  writeFileSync(at(`empty.${format}`), formatSubtitles([], format));
  expect(String(run('ffmpeg', at(`empty.${format}`), '-f ass -'))).not.toContain('Dialogue');
});

describe('cutClips', () => {
  const SCENES = [
    ['red', 17],
    ['lime', 1],
    ['blue', 3],
  ];
  const BEEP = signal([beep(440, 17, 18)], 19, 8000);
  /** The colour of each tenth of a second, and the times of the sound. */
  async function inspect(path) {
    const media = await openMedia(path);
    let colours = '';
    if (media.hasFrames) for await (const frame of media.frames({ step: 0.1, size: 2 })) colours += colourAt(frame);
    return { duration: media.duration, colours, sound: edgesOf((await listen(media)).samples) };
  }
  const EXACT = { duration: near([2])[0], colours: `rrrrr${'g'.repeat(10)}bbbbb`, sound: near([0.5, 1.5]) };
  const MOMENT = { start: 16.5, end: 18.5 };

  test.each([
    ['plain.mp4', [...BEEP, '-g', '100']],
    ['late.mkv', [...BEEP, '-c:a', 'flac', '-output_ts_offset', '10']],
    ['late.ts', [...BEEP, '-c:v', 'libx264', '-g', '50', '-ar', '48000', '-c:a', 'mp2']],
    ['late-sound.webm', ['-itsoffset', '17', ...signal([beep(440, 0, 1)], 1), '-c:v', 'libvpx']],
  ])('a clip of %s starts and ends between key frames, in step with its sound', async (name, args) => {
    const [clip] = await cutClips(makeVideo(at(name), SCENES, args), [MOMENT], folderWith());
    expect(await inspect(clip)).toEqual(EXACT);
  });

  test.each(['brief.mkv', 'brief.ts'])(
    'a clip of %s is silent before and after its track, and ends with the video',
    async (name) => {
      const video = makeVideo(at(name), SCENES, ['-itsoffset', '10', ...tone(1), '-g', '10', '-c:a', 'aac']);
      const clips = await cutClips(
        video,
        [
          { start: 20, end: 99 },
          { start: 1, end: 2 },
        ],
        folderWith(),
      );
      expect(await inspect(clips[0])).toEqual({ duration: near([1])[0], colours: 'b'.repeat(10), sound: [] });
      expect(await inspect(clips[1])).toEqual({ duration: near([1])[0], colours: 'r'.repeat(10), sound: [] });
    },
  );

  test('a broadcast whose clock jumps is cut by the time that it has played', async () => {
    const part = (colour, offset) =>
      readFileSync(makeVideo(at('part.ts'), [[colour, 17]], ['-output_ts_offset', offset]));
    writeFileSync(at('jumps.ts'), Buffer.concat([part('red', '0'), part('blue', '500'), part('lime', '100')]));
    const [clip] = await cutClips(at('jumps.ts'), [{ start: 33, end: 35 }], folderWith());
    expect((await inspect(clip)).colours).toMatch(/^b{9,11}g{9,11}$/);
  });

  test('a sound file gives an M4A', async () => {
    const [clip] = await cutClips(ffmpeg(at('talk.mp3'), [...BEEP, '-q:a', '4']), [MOMENT], folderWith());
    expect(basename(clip)).toBe('01-talk-0h00m17s-0h00m19s.m4a');
    expect(await inspect(clip)).toEqual({ ...EXACT, colours: '' });
  });

  test('the rate of the sound may change within a clip', async () => {
    const [changing] = await cutClips(
      makeChangingRate(at('changing.ts'), 'aac'),
      [{ start: 0.5, end: 4 }],
      folderWith(),
    );
    expect((await inspect(changing)).sound).toEqual(near([0.52, 1.02, 2.57, 3.07], 0.15));
  });

  test('a clip is H.264 and AAC in stereo, with even sides, square pixels and no metadata', async () => {
    const args = [
      ...tone(1),
      '-ac',
      '6',
      '-vf',
      'scale=33:45,setsar=2,format=yuv444p10',
      '-c:v',
      'ffv1',
      '-metadata',
      'title=SECRET',
    ];
    const [clip] = await cutClips(
      makeVideo(at('odd.mkv'), [['red', 1]], args),
      [{ start: 0, end: 0.001 }],
      folderWith(),
    );
    expect(JSON.parse(run('ffprobe', clip, '-show_streams -of json')).streams).toMatchObject([
      { codec_name: 'h264', pix_fmt: 'yuv420p', width: 66, height: 44, nb_frames: '1' },
      { codec_name: 'aac', channels: 2 },
    ]);
    expect(readFileSync(clip, 'latin1')).not.toContain('SECRET');
  });

  const span = { start: 0, end: 1 };
  const short = () => (existsSync(at('a.wav')) ? at('a.wav') : ffmpeg(at('a.wav'), tone(1)));

  test('videos of one name get safe names of their own', async () => {
    const videos = ['one', 'two'].map((parent) => {
      mkdirSync(at(parent));
      const video = join(at(parent), `-$(a) %d: "é\n${'長'.repeat(70)}.wav`);
      symlinkSync(short(), video);
      return video;
    });
    const out = join(folderWith(), '100%d', 'new');
    await cutAll(
      videos.map((video) => ({ video, ...span, text: '../words' })),
      out,
    );
    expect(readdirSync(out)).toEqual([1, 2].map((rank) => `0${rank}--_a_d_é_${'長'.repeat(42)}-0h00m00s-0h00m01s.m4a`));
  });

  test('one name that is taken stops all of the work, unless it may be overwritten', async () => {
    const taken = '02-a-0h00m00s-0h00m01s.m4a';
    const out = folderWith({ [taken]: 'mine' });
    await expect(cutClips(short(), [span, span], out)).rejects.toThrow(`${taken} is there already`);
    expect([readdirSync(out), readFileSync(join(out, taken), 'utf8')]).toEqual([[taken], 'mine']);
    await cutClips(short(), [{ ...span, rank: 2 }], out, { overwrite: true });
    expect([readdirSync(out), readFileSync(join(out, taken), 'latin1')]).toEqual([
      [taken],
      expect.stringContaining('moov'),
    ]);
  });

  test('a stop while ffmpeg writes leaves no file', async () => {
    const [out, stop] = [folderWith(), new AbortController()];
    const video = makeVideo(at('still.mp4'), [['red', 1]], ['-vf', 'setpts=PTS*20000', '-r', '0.0005']);
    const cutting = cutClips(video, [{ start: 0, end: 18_000 }], out, { signal: stop.signal });
    await expect
      .poll(() => readdirSync(out), { timeout: 30_000, interval: 10 })
      .toEqual([expect.stringMatching(/^\.vtg-.*\.tmp$/)]);
    stop.abort('enough');
    await expect(cutting).rejects.toBe('enough');
    expect(readdirSync(out)).toEqual([]);
  });

  test('wrong moments, videos and folders are refused before any work', async () => {
    const out = at('never');
    await expect(cutClips(short(), [span, { start: 2, end: 1 }], out)).rejects.toThrow('moments[1] must have 0 <=');
    await expect(cutClips(short(), [{ start: 5, end: 6 }], out)).rejects.toThrow('a.wav ends at 1 s');
    await expect(cutClips(short(), [span, { ...span, rank: 1 }], out)).rejects.toThrow('a whole rank of its own');
    await expect(cutClips(at('none.mp4'), [span], out)).rejects.toThrow('none.mp4: no such file');
    await expect(cutClips(short(), [span], short())).rejects.toThrow('a file stands where a folder is needed');
    expect(await cutClips(short(), [], out)).toEqual([]);
    expect(existsSync(out)).toBe(false);
  });
});

test('a new file replaces none unasked, not even one that appears while it is written', async () => {
  const out = folderWith();
  const [path, late] = [join(out, 'a.vtt'), join(out, 'b.vtt')];
  await writeNewFile(path, 'first');
  await expect(writeNewFile(path, 'second')).rejects.toThrow('a.vtt is there already');
  expect(readFileSync(path, 'utf8')).toBe('first');
  await writeNewFile(path, 'third', { overwrite: true });
  await expect(writeNewFile(out, 'text', { overwrite: true })).rejects.toThrow('it is a folder');
  const race = async (temporary) => {
    writeFileSync(temporary, 'ours');
    writeFileSync(late, 'theirs');
  };
  await expect(placeFile(late, race)).rejects.toThrow('b.vtt is there already');
  expect(readdirSync(out).map((name) => readFileSync(join(out, name), 'utf8'))).toEqual(['third', 'theirs']);
});
