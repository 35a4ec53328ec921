import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { Rng } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { openTranscriber, type PretrainedTranscriber, Whisper } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { parseWhisperConfig } from '../src/whisper/config.js';
import { languageCode, parseVocabulary, promptOf } from '../src/whisper/vocabulary.js';
import { changed, nudged, TINY_BERT } from './tiny-encoders.js';
import { expectSegments, RATE, spoken, TONES, transcript } from './tiny-whisper.js';

const TINY_WHISPER = join(import.meta.dirname, 'fixtures/whisper');
const open = async (folder = TINY_WHISPER, options = {}) => openTranscriber(await openModelFiles(folder), options);
const [DOOR, BOOK, ZEBRAS, PORTE] = Object.keys(TONES);

/** Sentences at uneven times, so that the ends of full windows fall everywhere in them. */
function talk(count, from = 0.1) {
  const rng = new Rng(count);
  let end = from;
  return Array.from({ length: count }, (_, at) => {
    const start = end + rng.uniform(0.6, 1);
    end = start + rng.uniform(0.7, 0.9);
    return { start, end, text: [DOOR, BOOK, ZEBRAS][at % 3] };
  });
}

function hiss(seconds) {
  const rng = new Rng(1);
  return new Float32Array(seconds * RATE).map(() => 0.05 * rng.normal());
}

const inPieces = (samples, size) =>
  Array.from({ length: Math.ceil(samples.length / size) }, (_, at) => samples.subarray(at * size, (at + 1) * size));

let transcriber: PretrainedTranscriber;
beforeAll(async () => {
  await useFastBackend();
  transcriber = await open();
});

describe('a long recording', () => {
  const said = talk(15);
  const sound = spoken(said);

  test('loses and doubles nothing at a seam, however its sound is cut into pieces', async () => {
    const whole = await transcript(transcriber, [sound]);
    expectSegments(whole.segments, said);
    expect(whole.parts.length).toBeGreaterThan(5);
    expect([whole.language, whole.parts.at(-1).until]).toEqual(['en', sound.length / RATE]);
    expect(await transcript(transcriber, [new Float32Array(0), ...inPieces(sound, 997)])).toEqual(whole);
  });

  test('resumed after any part gives the same transcript', async () => {
    const { parts } = await transcript(transcriber, [sound]);
    for (const [at, { until, language }] of parts.entries()) {
      const rest = await transcript(transcriber, [sound.subarray(Math.round(until * RATE))], {
        lastLanguage: language,
      });
      const near = (seconds) => expect.closeTo(seconds - until, 9);
      const wanted = parts.slice(at + 1).flatMap(({ segments }) => segments);
      expect(rest.segments).toEqual(
        wanted.map(({ start, end, text }) => ({ start: near(start), end: near(end), text })),
      );
    }
  });

  test('is read no further ahead than a window, and its source is closed when the reader stops', async () => {
    let [seconds, isClosed] = [0, false];
    function* source() {
      try {
        for (const piece of inPieces(sound, RATE / 4)) {
          seconds += 0.25;
          yield piece;
        }
      } finally {
        isClosed = true;
      }
    }
    let last = 0;
    for await (const { until } of transcriber.transcribe(source())) {
      expect(seconds - last).toBeLessThanOrEqual(4.25);
      last = until;
      if (until > 12) break;
    }
    expect([isClosed, seconds < 17]).toEqual([true, true]);
  });

  test('can be transcribed beside another, and while the network is unloaded', async () => {
    const french = [{ start: 5, end: 5.6, text: PORTE }];
    const both = Promise.all([transcript(transcriber, [sound]), transcript(transcriber, [spoken(french)])]);
    setTimeout(() => transcriber.unload(), 20);
    const [first, second] = await both;
    expectSegments(first.segments, said);
    expectSegments(second.segments, french);
  });

  test('stops within a window when it is aborted, leaves no tensor, and can start again', async () => {
    await transcriber.unload();
    const before = tf.memory().numTensors;
    const controller = new AbortController();
    using logits = vi.spyOn(Whisper.prototype, 'logits');
    using windows = vi.spyOn(Whisper.prototype, 'keysAndValues');
    logits.mockImplementationOnce(function (states) {
      controller.abort(new Error('enough'));
      return this.logits(states);
    });
    await expect(transcript(transcriber, [sound], { signal: controller.signal })).rejects.toThrow('enough');
    await transcriber.unload();
    expect([windows.mock.calls.length, logits.mock.calls.length, tf.memory().numTensors]).toEqual([1, 2, before]);
    expectSegments((await transcript(transcriber, [spoken(said.slice(0, 2))])).segments, said.slice(0, 2));
  });
});

test('silence loads nothing, even with an offset or dither, and speech loads the network once', async () => {
  const prepare = vi.fn(async () => {});
  using lazy = await open(TINY_WHISPER, { prepare });
  const dithered = new Float32Array(9 * RATE).map((_, at) => 0.01 + (at % 3) / 2 ** 15);
  const { parts } = await transcript(lazy, [dithered]);
  expect([parts.at(-1), prepare.mock.calls.length]).toEqual([{ segments: [], until: 9 }, 0]);
  expect((await transcript(lazy, [])).parts).toEqual([]);

  using passes = vi.spyOn(Whisper.prototype, 'features');
  const said = [
    { start: 31, end: 31.5, text: DOOR },
    { start: 67, end: 67.5, text: BOOK },
  ];
  expectSegments((await transcript(lazy, [spoken(said, 90)])).segments, said);
  expect([prepare.mock.calls.length, passes.mock.calls.length]).toEqual([1, 2]);
});

test('noise gives no words and no language, which the speech after it then sets', async () => {
  const said = [{ start: 2, end: 2.7, text: PORTE }];
  expect(await transcript(transcriber, [hiss(9)])).toMatchObject({ segments: [], language: undefined });
  const { segments, language } = await transcript(transcriber, [hiss(7), new Float32Array(3 * RATE), spoken(said)]);
  expectSegments(segments, [{ start: 12, end: 12.7, text: PORTE }]);
  expect(language).toBe('fr');
});

test('a clip under a second is kept, also when it is very quiet, and one of a single sample is no error', async () => {
  const said = [{ start: 0, end: 0.61, text: ZEBRAS }];
  for (const gain of [1, 0.003]) {
    const { segments } = await transcript(transcriber, [spoken(said, 0.61).map((sample) => sample * gain)]);
    expectSegments(segments, said);
    expect(segments[0].end).toBeLessThanOrEqual(0.61);
  }
  expect((await transcript(transcriber, [Float32Array.of(0.5)])).parts).toEqual([{ segments: [], until: 1 / RATE }]);
});

test('a given language goes into the prompt and the parts, and an unknown one is refused', async () => {
  using forward = vi.spyOn(Whisper.prototype, 'forward');
  const promptFor = async (language) => {
    const { parts } = await transcript(transcriber, [spoken(talk(1))], { language });
    return [parts[0].language, forward.mock.lastCall[0].inputIds[1]];
  };
  const [[english, token], french] = [await promptFor('EN'), await promptFor('fr-CA')];
  expect([english, french]).toEqual(['en', ['fr', token + 1]]);
  await expect(promptFor('German')).rejects.toMatchObject({
    code: 'UNSUPPORTED',
    message: 'the speech model does not know the language "German". Its codes are en, fr.',
  });
});

test.each([
  ['bare samples', new Float32Array(5), 'INVALID_ARGUMENT', /such as \[samples\]/],
  ['16-bit samples', [new Int16Array(5)], 'INVALID_ARGUMENT', /Float32Array/],
  ['a NaN', [Float32Array.of(0, Number.NaN)], 'BAD_INPUT', /not a finite number/],
])('sound with %s is refused', async (_, sound, code, message) => {
  await expect(transcript(transcriber, sound)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test('the ID follows the weights, their type and the decoding, and not the folder', async () => {
  const idOf = async (changes, options) => (await open(changed(TINY_WHISPER, changes), options)).id;
  expect(await idOf({})).toBe(transcriber.id);
  const others = [
    await idOf(nudged(TINY_WHISPER, 'model.decoder.layer_norm.bias')),
    await idOf({}, { dtype: 'f32' }),
    await idOf({ 'generation_config.json': { suppress_tokens: [1] } }),
    await idOf({ 'generation_config.json': { is_multilingual: false } }),
  ];
  expect(new Set([transcriber.id, ...others]).size).toBe(5);
});

test.each([
  [TINY_BERT, {}, /its model_type is "bert", not "whisper"/],
  [TINY_WHISPER, { 'config.json': null }, /needs a config.json/],
  [TINY_WHISPER, { 'config.json': { d_model: 25 } }, /config.json is damaged: d_model must be a multiple/],
  [TINY_WHISPER, { 'tokenizer.json': null }, /needs a tokenizer.json/],
  [TINY_WHISPER, { 'tokenizer.json': { added_tokens: [] } }, /its tokenizer has no <\|endoftext\|>/],
  [TINY_WHISPER, { 'preprocessor_config.json': { sampling_rate: 8000 } }, /not Whisper's: sampling_rate/],
  [TINY_WHISPER, { 'model.safetensors': null }, /no model.safetensors/],
])('a model that cannot run is refused when it is opened: %#', async (model, changes, message) => {
  const refusal = { code: 'MODEL_UNAVAILABLE', message: expect.stringMatching(message) };
  await expect(open(changed(model, changes))).rejects.toMatchObject(refusal);
});

describe("other checkpoints' settings", () => {
  const names = 'endoftext startoftranscript en jw tl no yue transcribe nocaptions notimestamps 0.00'.split(' ');
  const tokenizer = { added_tokens: names.map((name, id) => ({ id, content: `<|${name}|>` })) };
  const vocabularyOf = (config, generation = {}) =>
    parseVocabulary(parseWhisperConfig({ model_type: 'whisper', ...config }), tokenizer, generation);

  test('a model for English has a prompt of two tokens, and takes no other language', () => {
    const english = vocabularyOf({ vocab_size: 51864 });
    expect([promptOf(english, languageCode(english, 'en-GB')), promptOf(vocabularyOf({}), 'yue')]).toEqual([
      [1, 9],
      [1, 6, 7, 9],
    ]);
    expect(() => languageCode(english, 'fr')).toThrow(/knows only English/);
  });

  test('languages have their standard codes', () => {
    const codes = ['jv', 'jw', 'fil', 'tl', 'nb-NO'].map((tag) => languageCode(vocabularyOf({}), tag));
    expect(codes).toEqual(['jv', 'jv', 'fil', 'fil', 'no']);
  });

  test("a distilled model that names its teacher's heads aligns by its own last layer", () => {
    const sizes = { decoder_layers: 2, decoder_attention_heads: 2 };
    expect(vocabularyOf(sizes, { alignment_heads: [[7, 0]] }).alignmentHeads.flat()).toEqual([1, 0, 1, 1]);
    expect(vocabularyOf(sizes, { alignment_heads: [[0, 1]] }).alignmentHeads.flat()).toEqual([0, 1]);
  });
});
