import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { openMedia as openInBrowser } from '../src/video/browser/media.js';
import { openMedia } from '../src/video/node/media.js';
import { chooseSound, soundName } from '../src/video/sound/tracks.js';
import { amplitudeOf, beep, edgesOf, listen, makeChangingRate, near, picture, RATE, signal } from './make-sound.js';
import { ffmpeg } from './make-video.js';

const folder = folderWith();
const at = (name) => join(folder, name);
const BEEP = beep(440, 1, 1.5);
const hear = async (path, options) => listen(await openMedia(path), options);
const COVER = [...picture(0.2), '-map', '0', '-map', '1', '-c:v', 'mjpeg', '-disposition:v', 'attached_pic'];

describe('times', () => {
  test.each([
    ['a.wav', 8000, []],
    ['a.opus', 48_000, []],
    ['a.ogg', 44_100, []],
    ['cover.mp3', 44_100, COVER],
    ['cover.m4a', 22_050, COVER],
    ['cover.flac', 96_000, COVER],
  ])('%s at %d Hz keeps its pitch, level and time', async (name, rate, args) => {
    const media = await openMedia(ffmpeg(at(name), [...signal([BEEP], 2, rate), ...args]));
    const { samples, ...flaws } = await listen(media);
    expect([media.hasFrames, flaws]).toEqual([false, { warnings: [] }]);
    expect(edgesOf(samples)).toEqual(near([1, 1.5], 0.01));
    expect(amplitudeOf(samples, 440, 1.1, 1.4)).toBeCloseTo(0.5, 1);
    expect(samples.length / RATE).toBeCloseTo(2, 1);
  });

  test.each([
    ['late.mp4', 3, []],
    ['late.mkv', 3, ['-output_ts_offset', '10']],
    ['late.webm', 3, ['-c:v', 'libvpx']],
    ['late.ts', 3, []],
    ['very-late.ts', 20, []],
  ])('%s is silent until its track starts, %d s after the picture', async (name, delay, args) => {
    const path = ffmpeg(at(name), [...picture(delay + 3), '-itsoffset', `${delay}`, ...signal([BEEP], 2), ...args]);
    expect(edgesOf((await hear(path)).samples)).toEqual(near([delay + 1, delay + 1.5]));
  });

  test.each(['gap.mkv', 'gap.mp4', 'gap.ts'])(
    'the gap in %s is silence, and `from` changes no sample',
    async (name) => {
      const source = signal([`${BEEP}+${beep(440, 5, 5.5)}`], 6, 44_100);
      const media = await openMedia(
        ffmpeg(at(name), [...source, '-af', "aselect='not(between(t,2,4))'", '-c:a', 'aac']),
      );
      const { samples } = await listen(media);
      expect(edgesOf(samples)).toEqual(near([1, 1.5, 5, 5.5]));
      const tail = (await listen(media, { from: 1.2345 })).samples;
      expect(Buffer.compare(Buffer.from(tail.buffer), Buffer.from(samples.buffer, 4 * 19_752))).toBe(0);
    },
  );

  test('the rate and the channels may change midway', async () => {
    const { samples } = await hear(makeChangingRate(at('changing.ts'), 'aac'));
    expect(edgesOf(samples)).toEqual(near([1.02, 1.52, 3.07, 3.57], 0.06));
    expect(amplitudeOf(samples, 440, 3.2, 3.4)).toBeGreaterThan(0.3);
  });

  test('a jump of the clock in a broadcast takes no time', async () => {
    const part = (offset) =>
      readFileSync(ffmpeg(at('part.ts'), [...picture(2), ...signal([BEEP], 2), '-output_ts_offset', offset]));
    writeFileSync(at('jumps.ts'), Buffer.concat(['100', '500', '0'].map(part)));
    expect(edgesOf((await hear(at('jumps.ts'))).samples)).toEqual(near([1, 1.5, 3, 3.5, 5, 5.5], 0.25));
  });

  test('a file under a second gives all of its samples, and none from after its end', async () => {
    const media = await openMedia(ffmpeg(at('short.wav'), signal([beep(440, 0, 1)], 0.05)));
    expect((await listen(media)).samples.length).toBe(800);
    expect(await listen(media, { from: 1 })).toEqual({ samples: new Float32Array(), warnings: [] });
  });

  test('an MP3 with no index has its true length, and not the guess from its first bit rate', async () => {
    const source = signal(['gt(t,2)*(random(0)-0.5)'], 6);
    const media = await openMedia(ffmpeg(at('bare.mp3'), [...source, '-q:a', '2', '-write_xing', '0']));
    expect((await openInBrowser(readFileSync(at('bare.mp3')))).duration).toBeCloseTo(6, 0);
    const { samples, error } = await listen(media);
    expect([media.duration, samples.length / RATE, error]).toEqual([...near([6, 6], 0.1), undefined]);
  });
});

describe('channels', () => {
  const only = (channel, count) => Array.from({ length: count }, (_, at) => (at === channel ? BEEP : '0'));
  test.each([
    ['both.wav', [BEEP, BEEP], 'stereo', 0.49],
    ['right.m4a', only(1, 2), 'stereo', 0.24],
    ['opposite.mp3', [BEEP, `-${BEEP}`], 'stereo', 0.45],
    ['centre.ac3', only(2, 6), '5.1', 0.14],
    ['centre.opus', only(2, 8), '7.1', 0.1],
  ])('the voice in %s is kept', async (name, channels, layout, least) => {
    const { samples } = await hear(ffmpeg(at(name), signal(channels, 2, 48_000, layout)));
    expect(amplitudeOf(samples, 440, 1.1, 1.4)).toBeGreaterThan(least);
  });

  test('no microphone of a recorder is dropped as the bass', async () => {
    const { samples } = await hear(ffmpeg(at('mics.mka'), [...signal(only(3, 6), 2), '-c:a', 'pcm_s16le']));
    expect(amplitudeOf(samples, 440, 1.1, 1.4)).toBeCloseTo(0.5 / 6, 2);
  });
});

test('of several tracks, it takes the default one or that of a language, and no commentary', async () => {
  const tracks = [
    ['eng', 'default+comment', ''],
    ['fra', '0', ''],
    ['ger', '0', 'Audiodeskription'],
    ['eng', 'default', ''],
    ['ger', '0', ''],
  ];
  const inputs = tracks.flatMap((_, at) => signal([beep(440, at / 2, at / 2 + 0.2)], 2.5, 8000));
  const labels = tracks.flatMap(([language, disposition, title], at) => [
    ...['-map', `${at}`, `-disposition:${at}`, disposition],
    ...[`-metadata:s:${at}`, `language=${language}`, `-metadata:s:${at}`, `title=${title}`],
  ]);
  const media = await openMedia(ffmpeg(at('tracks.mka'), [...inputs, ...labels, '-c:a', 'flac']));
  for (const [language, number] of [
    [undefined, 4],
    ['German', 5],
    ['fr-CA', 2],
    ['ja', 4],
  ]) {
    expect(chooseSound(media.soundTracks, language).number).toBe(number);
    expect(edgesOf((await listen(media, { language })).samples)[0]).toBeCloseTo((number - 1) / 2, 2);
  }
  expect(soundName(media.soundTracks[2])).toBe('sound track 3 (German, commentary)');
});

describe('bad input', () => {
  const noise = (name, args = []) => ffmpeg(at(name), [...signal(['random(0)-0.5'], 8, RATE), ...args]);
  function rewrite(path, change) {
    writeFileSync(path, change(readFileSync(path)));
    return path;
  }
  const halved = (path) => rewrite(path, (bytes) => bytes.subarray(0, bytes.length * 0.55));

  test.each([
    ['cut.m4a', ['-movflags', '+faststart']],
    ['cut.mka', ['-c:a', 'aac']],
    ['cut.flac', []],
    ['cut.mp3', []],
  ])('%s gives the sound that it has, and then an error', async (name, args) => {
    const { samples, error } = await hear(halved(noise(name, args)));
    expect(error).toEqual({ code: 'BAD_INPUT', message: expect.stringContaining('cut off') });
    expect(samples.length / RATE).toEqual(...near([4.2], 0.4));
  });

  test('a WAV that is shorter than its header says gives a warning', async () => {
    const { samples, ...flaws } = await hear(halved(noise('cut.wav')));
    expect(flaws).toEqual({ warnings: ['The file may be cut off. Its sound ends at 4.4 s.'] });
  });

  test('a glitch gives a warning, and moves nothing after it', async () => {
    const path = noise('glitch.m4a');
    const whole = (await hear(path)).samples;
    const { samples, ...flaws } = await hear(rewrite(path, (bytes) => bytes.fill(0xff, 20_000, 22_000)));
    expect(flaws).toEqual({ warnings: [expect.stringContaining('Part of the sound is damaged')] });
    expect(samples.length).toBe(whole.length);
  });

  test('a file with no sound, and wrong options, are refused', async () => {
    const media = await openMedia(ffmpeg(at('silent.mp4'), picture(1)));
    const refusal = async (options) => (await listen(media, options)).error.message;
    expect(await refusal()).toBe('the file has no sound.');
    expect(await refusal({ sampleRate: 0.5 })).toMatch('but is 0.5');
    expect(await refusal({ from: -1 })).toMatch('but is -1');
    expect(await refusal({ language: 'Elvish' })).toMatch('not a known language');
  });
});

test('ffmpeg waits for the reader, and ends on a return, a signal or a close', async () => {
  const media = await openMedia(ffmpeg(at('long.flac'), ['-f', 'lavfi', '-i', 'anullsrc=r=8000:d=120']));
  const running = () => process.getActiveResourcesInfo().filter((kind) => kind === 'ProcessWrap').length;
  const stop = new AbortController();
  const readers = [undefined, stop.signal, undefined].map((signal) => media.sound({ sampleRate: RATE, signal }));
  for (const reader of readers) expect((await reader.next()).value.length).toBe(RATE);
  await listen(media);
  await expect.poll(running).toBe(3);
  await readers[0].return();
  stop.abort('enough');
  await expect(readers[1].next()).rejects.toBe('enough');
  await media.close();
  await expect(readers[2].next()).rejects.toThrow('the file was closed');
  await expect.poll(running).toBe(0);
});
