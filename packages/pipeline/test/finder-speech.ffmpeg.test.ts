import { appendFileSync, copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFinder } from '@vtg/pipeline';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startHub } from '../../../test/mock-hub.js';
import { folderWith } from '../../../test/scratch.js';
import { ffmpeg, makeVideo } from './make-video.js';
import { CALIBRATION, TINY_CLIP } from './tiny-clip.js';
import { TOY } from './toy-text-model.js';

const folder = folderWith();
const at = (name) => join(folder, name);
const SCENES = [
  ['red', 7],
  ['green', 5],
];
/** A tone of 12 s that is loud between two times. */
const sound = (from, to) => [
  '-f',
  'lavfi',
  '-i',
  `aevalsrc='sin(2000*t)*(0.1+0.6*between(t,${from},${to}))':s=8000:d=12`,
];
const talk = makeVideo(at('talk.mp4'), SCENES, sound(2, 6));
const podcast = ffmpeg(at('podcast.flac'), sound(8, 12));

/** Hears "door" in each 2 s that are loud, and "book" in the others. `heard` counts the seconds that it was given. */
function listener(language = 'en') {
  const transcriber = {
    id: 'loudness',
    sampleRate: 4000,
    heard: 0,
    languages: [],
    async *transcribe(pieces, options) {
      transcriber.languages.push(options.language ?? options.lastLanguage);
      let [count, power] = [0, 0];
      for await (const piece of pieces) {
        for (const sample of piece) {
          power += sample ** 2;
          if (++count % 8000 > 0) continue;
          const [until, text] = [count / 4000, power > 800 ? 'door' : 'book'];
          [power, transcriber.heard] = [0, transcriber.heard + 2];
          yield { segments: [{ start: until - 2, end: until, text }], until, language };
        }
      }
    },
  };
  return transcriber;
}

async function open(options = {}) {
  const usual = { clip: TINY_CLIP, text: TOY, calibration: CALIBRATION, threads: 1, cache: folderWith() };
  const finder = await createFinder({ ...usual, speech: listener(), ...options });
  onTestFinished(() => finder.dispose());
  return finder;
}
const best = async (video, query) => (await video.find(query, { top: 1 }))[0];
const textsOf = ({ cues }) => cues.map(({ text }) => text[0]).join('');

test('speech is searched beside the frames or alone, with progress', async () => {
  const [finder, onProgress] = [await open(), vi.fn()];
  const video = await finder.index(talk, { onProgress });
  expect(await best(video, 'door')).toMatchObject({ start: 2, end: 6, text: 'door', matched: ['words'] });
  expect(await best(video, 'green')).toMatchObject({ start: 7, end: 12 });
  expect((await video.search('door')).notes).toEqual([]);
  const seconds = onProgress.mock.calls.filter(([{ reads }]) => reads === 'speech').map(([{ done }]) => done);
  expect(seconds).toEqual([0, 2, 4, 6, 8, 10, 11, 12]);
  for (const source of [podcast, readFileSync(podcast)])
    expect(await best(await finder.index(source), 'door')).toMatchObject({ start: 8, end: 12 });
  expect(await best(await finder.index(await finder.transcribe(podcast)), 'door')).toMatchObject({ start: 8, end: 12 });
});

test('subtitles and given cues take the place of speech, but not in transcribe', async () => {
  const speech = listener();
  const finder = await open({ speech });
  copyFileSync(talk, at('subtitled.mp4'));
  writeFileSync(at('subtitled.srt'), '1\n00:00:00,000 --> 00:00:12,000\nopens\n');
  const indexes = [await finder.index(at('subtitled.mp4')), await finder.index(talk, { cues: [] })];
  expect([indexes.map(textsOf), speech.heard]).toEqual([['o', ''], 0]);
  expect(await finder.transcribe(at('subtitled.mp4'))).toMatchObject({ duration: 12, language: 'en', notes: [] });
});

test('forced subtitles are searched beside the speech', async () => {
  copyFileSync(talk, at('film.mp4'));
  writeFileSync(at('film.en.forced.srt'), '1\n00:00:09,000 --> 00:00:10,000\nopens\n');
  expect(textsOf(await (await open()).index(at('film.mp4')))).toBe('bddbbob');
});

describe('the cache', () => {
  test('goes by content, model and language, and only its owner can read it', async () => {
    const cache = folderWith();
    const heardIn = async (path, change = {}, language = undefined) => {
      const speech = Object.assign(listener(), change);
      expect(textsOf(await (await open({ cache, speech, language })).transcribe(path))).toBe('bddbbb');
      return speech.heard;
    };
    copyFileSync(talk, at('moved.mp4'));
    expect([await heardIn(talk), await heardIn(at('moved.mp4'))]).toEqual([12, 0]);
    const [file] = readdirSync(join(cache, 'transcripts-1'));
    expect(statSync(join(cache, 'transcripts-1', file)).mode & 0o077).toBe(0);
    expect([await heardIn(talk, { id: 'other' }), await heardIn(talk, {}, 'de')]).toEqual([12, 12]);
  });

  test.each([
    ['a path', () => talk],
    ['a File', () => new File([readFileSync(talk)], 'talk.mp4')],
  ])('lets a cancelled transcript of %s go on, in the language that was found', async (_, make) => {
    const [speech, stop, source, cache] = [listener('de'), new AbortController(), make(), folderWith()];
    const finder = await open({ speech, cache });
    const onProgress = ({ done }) => done === 4 && stop.abort();
    await expect(finder.transcribe(source, { signal: stop.signal, onProgress })).rejects.toThrow('aborted');
    if (source === talk)
      for (const file of readdirSync(join(cache, 'transcripts-1')))
        appendFileSync(join(cache, 'transcripts-1', file), '\ntorn');
    const whole = await (await open({ speech: listener('de') })).transcribe(talk);
    expect([await finder.transcribe(source), await finder.transcribe(source)]).toEqual([whole, whole]);
    expect([speech.heard, speech.languages]).toEqual([12, [undefined, 'de']]);
  });
});

test('the language that is heard, or stated, chooses the sentence model', async () => {
  const text = { id: 'english', dim: 1, englishOnly: true, encode: vi.fn() };
  const foreign = (await open({ text, speech: listener('de') })).index(podcast);
  await expect(foreign).rejects.toThrow('its spoken words seem to be in German');
  const speech = listener('en');
  expect(await (await open({ speech })).transcribe(podcast, { language: 'pt_br' })).toMatchObject({
    language: 'pt-BR',
  });
  expect(speech.languages).toEqual(['pt']);
  const { notes } = await (await open({ speech })).transcribe(podcast, { language: 'de' });
  expect(notes).toEqual([expect.stringContaining('seems to be in English, but was written down as German')]);
});

test('speech that cannot be searched leaves the frames, with a note', async () => {
  const text = { id: 'english', dim: 1, englishOnly: true, encode: vi.fn() };
  const wordless = { ...listener(), transcribe: () => [] };
  for (const [options, note] of [
    [{ text, speech: listener('de') }, 'its language could not be read'],
    [{ speech: wordless }, 'No speech was heard'],
  ]) {
    const video = await (await open({ ...options, onWarning: vi.fn() })).index(talk);
    expect(await video.search('green')).toMatchObject({
      moments: [{ start: 7 }],
      notes: [expect.stringContaining(note)],
    });
  }
});

test('of several sound tracks one is read, and that is said', async () => {
  const tags = ['-metadata:s:a:0', 'language=eng', '-metadata:s:a:1', 'language=ger'];
  const both = ffmpeg(at('both.mkv'), ['-i', talk, '-i', podcast, '-map', '0', '-map', '1', '-c', 'copy', ...tags]);
  const finder = await open();
  const [first, second] = [await finder.index(both), await finder.index(both, { language: 'de' })];
  expect([textsOf(first), textsOf(second)]).toEqual(['bddbbb', 'bbbbdd']);
  expect((await second.search('door')).notes[0]).toBe('Of 2 sound tracks, only sound track 2 (German) was read.');
  const inputs = ['-f', 'lavfi', '-i', 'anullsrc=d=12', '-i', podcast, '-map', '0', '-map', '1', '-c:a', 'flac'];
  expect(textsOf(await finder.index(ffmpeg(at('first-silent.mka'), inputs)))).toBe('bbbbdd');
});

describe('the default model', () => {
  async function withEmptyHub(options) {
    const hub = await startHub({});
    onTestFinished(hub.stop);
    for (const [name, value] of Object.entries(hub.environment(folderWith()))) vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    return { hub, finder: await open({ speech: undefined, ...options }) };
  }

  test('is not asked for where there is no sound, or the track is silent', async () => {
    const { hub, finder } = await withEmptyHub();
    const hum = ['-f', 'lavfi', '-i', "aevalsrc='0.2+0.00005*random(0)':s=16000:d=12", '-c:a', 'flac'];
    const silent = makeVideo(at('silent.mkv'), SCENES, hum);
    for (const path of [makeVideo(at('mute.mp4'), SCENES), silent, silent])
      expect(await (await finder.index(path)).search('green')).toMatchObject({ moments: [{ start: 7 }], notes: [] });
    await expect(finder.index(ffmpeg(at('silent.flac'), hum))).rejects.toThrow('Its sound is silent');
    await expect(finder.transcribe(at('mute.mp4'))).rejects.toThrow('it has no sound');
    expect(hub.requests).toEqual([]);
  });

  test('may be missing if there are frames to search, unless it was named', async () => {
    const onWarning = vi.fn();
    const { finder } = await withEmptyHub({ onWarning });
    const found = await (await finder.index(talk)).search('green');
    expect(found).toMatchObject({ moments: [{ start: 7 }], notes: [expect.stringContaining('could not be had')] });
    expect(onWarning).toHaveBeenCalledWith(expect.stringMatching(/talk.mp4: its speech is not searched: .*whisper/));
    const missing = { code: 'MODEL_UNAVAILABLE' };
    await expect(finder.index(podcast)).rejects.toMatchObject(missing);
    await expect(finder.encodePart(talk, { reads: 'words' })).rejects.toMatchObject(missing);
    await expect((await open({ speech: 'some/model' })).index(talk)).rejects.toThrow('--no-speech');
  });
});

test('sound that is cut off gives the words that it has, and says so each time', async () => {
  const bytes = readFileSync(podcast);
  writeFileSync(at('cut.flac'), bytes.subarray(0, bytes.length * 0.7));
  const finder = await open();
  for (const onWarning of [vi.fn(), vi.fn()]) {
    const speech = await finder.transcribe(at('cut.flac'), { onWarning });
    expect([textsOf(speech), speech.notes]).toEqual([
      expect.stringMatching(/^bb+$/),
      [expect.stringContaining('breaks off')],
    ]);
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('cut off'));
  }
});

test("a transcriber's faults are its own", async () => {
  const giving = (part) => ({ ...listener(), transcribe: () => [part] });
  const failing = { ...listener(), transcribe: () => [].map(0) };
  const backwards = giving({ segments: [{ start: 2, end: 1, text: 'door' }], until: 2 });
  for (const speech of [failing, backwards, giving({ segments: [] })])
    await expect((await open({ speech })).index(talk)).rejects.toMatchObject({ code: 'MODEL_UNAVAILABLE' });
  const late = giving({ segments: [11, 13].map((start) => ({ start, end: 30, text: ' door ' })), until: 30 });
  expect((await (await open({ speech: late })).transcribe(podcast)).cues).toEqual([
    { start: 11, end: 12, text: 'door' },
  ]);
  for (const speech of [true, '', { id: 'a' }])
    await expect(createFinder({ speech })).rejects.toThrow('speech must be');
  await expect((await open({ speech: false })).transcribe(talk)).rejects.toThrow('speech: false');
});
