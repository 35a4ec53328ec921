import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openMedia as openWithFfmpeg } from '../../../packages/pipeline/src/video/node/media.js';
import {
  amplitudeOf,
  beep,
  edgesOf,
  listen,
  makeChangingRate,
  near,
  picture,
  RATE,
  signal,
} from '../../../packages/pipeline/test/make-sound.js';
import { ffmpeg } from '../../../packages/pipeline/test/make-video.js';
import { saying } from '../../../packages/pipeline/test/speak.js';
import { CALIBRATION } from '../../../packages/pipeline/test/tiny-clip.js';
import { startApp } from './start-app.js';

const { at, worker } = await startApp();
await worker.evaluate(`() => void (globalThis.listen = ${listen})`);
const BEEP = beep(440, 1, 1.5);

/** What a worker hears in a served file. */
async function hear(name, options = {}) {
  const { bytes, ...flaws } = await worker.evaluate(
    async ([name, options]) => {
      const { samples, ...flaws } = await globalThis.listen(await globalThis.openMedia(await fileOf(name)), options);
      return { bytes: new Uint8Array(samples.buffer), ...flaws };
    },
    [name, options],
  );
  return { samples: new Float32Array(new Uint8Array(bytes).buffer), ...flaws };
}

const COVER = [...picture(0.2), '-map', '0', '-map', '1', '-c:v', 'mjpeg', '-disposition:v', 'attached_pic'];
const GAP = [...signal([`${BEEP}+${beep(440, 5, 5.5)}`], 6), '-af', "aselect='not(between(t,2,4))'"];
test.each([
  ['phone.wav', signal([BEEP], 2, 8000)],
  ['opposite.mp3', [...signal([BEEP, `-${BEEP}`], 2, 44_100), ...COVER]],
  ['centre.opus', signal(['0', '0', BEEP, '0', '0', '0'], 2, 48_000, '5.1')],
  ['a.ogg', signal([BEEP], 2, 22_050)],
  ['late.mp4', [...picture(5), '-itsoffset', '2', ...signal([BEEP], 2)]],
  ['gap.m4a', GAP],
  ['drops.webm', [...signal([beep(440, 5, 5.5)], 6), '-af', "aselect='gt(t,4)+mod(n,4)'"]],
  ['changing.ts', undefined],
])('%s sounds as it does in Node', async (name, args) => {
  const path = args ? ffmpeg(at(name), args) : makeChangingRate(at(name), 'aac');
  const [{ samples, ...flaws }, theirs] = [await hear(name), (await listen(await openWithFfmpeg(path))).samples];
  const edges = edgesOf(theirs);
  expect(flaws).toEqual({ warnings: [] });
  expect(edgesOf(samples)).toEqual(near(edges, 0.06));
  const level = (samples) => amplitudeOf(samples, 440, edges[0] + 0.06, edges[1] - 0.06);
  expect(level(samples)).toBeCloseTo(level(theirs), 1);
});

test('takes the track of a language and no commentary, and gives the same samples from any time', async () => {
  const inputs = [0, 1, 2].flatMap((at) => signal([beep(440, 3 + at, 3.5 + at)], 6, 22_050));
  const labels =
    '-map 0 -map 1 -map 2 -disposition:0 comment -disposition:1 default -metadata:s:2 language=ger -c:a aac';
  ffmpeg(at('tracks.mka'), [...inputs, ...labels.split(' ')]);
  const { samples } = await hear('tracks.mka');
  expect(edgesOf(samples)).toEqual(near([4, 4.5], 0.06));
  expect((await hear('tracks.mka', { from: 4.25 })).samples.join()).toBe(samples.subarray(4.25 * RATE).join());
  expect(edgesOf((await hear('tracks.mka', { language: 'de' })).samples)).toEqual(near([5, 5.5], 0.06));
});

test('a glitch gives a warning, and moves nothing after it', async () => {
  const bytes = readFileSync(ffmpeg(at('glitch.m4a'), signal(['(random(0)-0.5)*lt(t,7)'], 8, RATE)));
  writeFileSync(at('glitch.m4a'), bytes.fill(0xff, 20_000, 21_000));
  const { samples, ...flaws } = await hear('glitch.m4a');
  expect(flaws).toEqual({ warnings: [expect.stringContaining('sound is damaged')] });
  expect(edgesOf(samples).slice(-1)).toEqual(near([7]));
});

test('a codec that the browser lacks is named', async () => {
  ffmpeg(at('disc.mkv'), [...picture(1), ...signal([BEEP], 1), '-c:a', 'wavpack']);
  const message = expect.stringMatching(/cannot decode its sound .*WAVPACK/);
  expect((await hear('disc.mkv')).error).toEqual({ code: 'UNSUPPORTED', message });
});

test('Whisper transcribes a File for a search, and goes on after it was cancelled', async () => {
  const lines = [
    [1.1, 'A red book is on the table.'],
    [10.1, 'The door opens.'],
  ];
  ffmpeg(at('podcast.m4a'), saying(lines, 13));
  const { stopped, first, cues, moments } = await worker.evaluate(async (calibration) => {
    const [finder, file] = [await tinyFinder({ calibration, speech: served('speech') }), await fileOf('podcast.m4a')];
    const [stop, seen] = [new AbortController(), []];
    const onProgress = ({ done }) => done > 0 && stop.abort();
    const stopped = await finder.index(file, { signal: stop.signal, onProgress }).catch(({ name }) => name);
    const video = await finder.index(file, { onProgress: ({ done }) => seen.push(done) });
    return { stopped, first: seen[0], cues: video.cues, moments: await video.find('door', { top: 1 }) };
  }, CALIBRATION);
  expect([stopped, first > 0]).toEqual(['AbortError', true]);
  expect(cues).toMatchObject(lines.map(([start, text]) => ({ start: expect.closeTo(start, 0), text })));
  expect(moments).toMatchObject([{ start: 10, text: 'The door opens.', matched: ['words'] }]);
});
