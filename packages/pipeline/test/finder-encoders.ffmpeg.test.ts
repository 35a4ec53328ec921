import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeSafetensors } from '@vtg/core';
import { SiglipVisionModel } from '@vtg/models';
import { createFinder } from '@vtg/pipeline';
import { extractFeatures } from '@vtg/pipeline/node';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { changed, nudged, TINY_BERT, TINY_SIGLIP } from '../../models/test/tiny-encoders.js';
import { DEFAULT_CLIP, DEFAULT_TEXT } from '../src/encoders/defaults.js';
import index1 from './fixtures/index-1.safetensors';
import { makeVideo } from './make-video.js';
import { serveHub } from './serve-hub.js';
import { TINY_CLIP } from './tiny-clip.js';
import { TOY } from './toy-text-model.js';

afterEach(() => vi.restoreAllMocks());

const VIDEO = makeVideo(join(folderWith(), 'colours.mp4'), [
  ['red', 6],
  ['blue', 4],
]);
const CUES = [
  { start: 0, end: 4, text: 'door' },
  { start: 4, end: 10, text: 'book' },
];
const DEFAULTS = { [DEFAULT_CLIP]: TINY_SIGLIP, [DEFAULT_TEXT]: TINY_BERT };

async function open(options) {
  const finder = await createFinder({ threads: 1, ...options });
  onTestFinished(() => finder.dispose());
  return finder;
}
const documentOf = (bytes) => JSON.parse(decodeSafetensors(bytes).metadata['vtg.index']);
const asked = (hub, name) => hub.requests.some(({ path }) => path.includes(name));

describe('the default models', () => {
  test('words alone fetch no model of frames, and frames alone no sentence model', async () => {
    const hub = await serveHub(DEFAULTS);
    await (await (await open()).index({ cues: CUES })).find('door');
    await (await (await open({ frames: false })).index(VIDEO, { cues: CUES })).find('door');
    expect(asked(hub, DEFAULT_CLIP)).toBe(false);
    hub.requests.length = 0;
    const video = await (await open()).index(VIDEO);
    expect([asked(hub, DEFAULT_TEXT), (await video.search('red')).saliency.step]).toEqual([false, 2]);
  });

  test("are not hidden by a folder that has their owner's name", async () => {
    await serveHub(DEFAULTS);
    const here = process.cwd();
    onTestFinished(() => process.chdir(here));
    process.chdir(folderWith({ 'google/notes.txt': '', 'sentence-transformers/notes.txt': '' }));
    expect((await (await open()).index(VIDEO, { cues: CUES })).cues).toEqual(CUES);
  });

  test('if the multilingual model cannot be had, the message says why it was wanted', async () => {
    const { model } = JSON.parse(readFileSync(join(TINY_BERT, 'tokenizer.json'), 'utf8'));
    const vocab = { ...model.vocab, world: 2088, people: 2111 };
    await serveHub({ [DEFAULT_TEXT]: changed(TINY_BERT, { 'tokenizer.json': { model: { ...model, vocab } } }) });
    const finder = await open();
    await expect(finder.index({ cues: CUES }, { language: 'de' })).rejects.toThrow(
      /multilingual.*subtitles seem to be in German.*--language en/,
    );
    await expect((await finder.index({ cues: CUES })).find('Tür', { queryLanguage: 'de' })).rejects.toThrow(
      /multilingual.*query seems to be in German.*--query-language en/,
    );
  });

  test('a cached index loads no image tower', async () => {
    await serveHub(DEFAULTS);
    const load = vi.spyOn(SiglipVisionModel, 'load');
    const search = async () => (await (await open()).index(VIDEO)).search('red');
    expect(await search()).toEqual(await search());
    expect(load).toHaveBeenCalledTimes(1);
  });

  test('if the model of frames cannot be had, subtitles are offered where there are some', async () => {
    const hub = await serveHub({ [DEFAULT_TEXT]: TINY_BERT });
    const fault = async (options) => (await open()).index(VIDEO, options).catch((error) => error);
    expect(await fault({ cues: CUES })).toMatchObject({
      code: 'MODEL_UNAVAILABLE',
      message: expect.stringContaining('--no-frames'),
    });
    expect((await fault()).message).not.toContain('--no-frames');
    hub.publish(
      DEFAULT_CLIP,
      changed(TINY_SIGLIP, { 'model.safetensors': readFileSync(join(TINY_BERT, 'model.safetensors')) }),
    );
    expect((await fault({ cues: CUES })).message).toMatch(/the weight vision_model.*--no-frames/);
  });
});

test('an unsupported architecture is refused by its model_type, before any weight is fetched', async () => {
  const hub = await serveHub({ 'owner/other': changed(TINY_BERT, { 'config.json': { model_type: 'mpnet' } }) });
  await expect((await open({ text: 'owner/other' })).index({ cues: CUES })).rejects.toThrow('model_type "mpnet"');
  expect(hub.downloads()).toEqual(['config.json']);
});

test('a model of images is not taken for a sentence model because it has an ONNX export', async () => {
  const hub = await serveHub({
    'owner/other': changed(TOY, { 'config.json': { model_type: 'blip', vision_config: {} } }),
  });
  await expect((await open({ clip: 'owner/other' })).index(VIDEO)).rejects.toThrow('model_type "blip"');
  expect(hub.downloads()).toEqual(['config.json']);
});

test('a wrong argument has a code', async () => {
  const calls = [
    () => open({ text: '' }),
    () => open({ model: new ArrayBuffer(8) }),
    async () => (await open()).open(new ArrayBuffer(8)),
    async () => (await open({ text: TINY_BERT, textSettings: { maxTokens: 99 } })).index({ cues: CUES }),
  ];
  for (const call of calls) await expect(call()).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
});

describe('an index', () => {
  test('opens with the models, revisions and settings that it names, after they have moved on', async () => {
    const hub = await serveHub({ ...DEFAULTS, 'owner/words': TINY_BERT });
    const options = { text: 'owner/words', textSettings: { pooling: 'cls' } };
    const video = await (await open(options)).index(VIDEO, { cues: CUES });
    const bytes = video.toBytes();
    hub.publish('owner/words', changed(TINY_BERT, nudged(TINY_BERT, 'embeddings.LayerNorm.bias')));
    hub.publish(DEFAULT_CLIP, changed(TINY_SIGLIP, nudged(TINY_SIGLIP, 'vision_model.head.probe')));
    for (const again of [{}, options])
      expect(await (await (await open(again)).open(bytes)).search('door')).toEqual(await video.search('door'));
    await expect((await open({ clip: `${DEFAULT_CLIP}@main` })).open(bytes)).rejects.toMatchObject({
      code: 'MISMATCH',
    });
  });

  test("holds no folder's path, and asks for that encoder", async () => {
    const options = { text: TINY_BERT, cache: folderWith() };
    const bytes = (await (await open(options)).index({ cues: CUES })).toBytes();
    expect(JSON.stringify(documentOf(bytes))).not.toContain('fixtures');
    await expect((await open()).open(bytes)).rejects.toThrow(
      'which is not from the hub. Give that encoder with --text',
    );
    expect(await (await (await open(options)).open(bytes)).find('door')).not.toEqual([]);
  });

  test('of version 1 says so if its model has lost its ONNX export', async () => {
    await serveHub({ 'Xenova/clip-vit-base-patch32': TINY_CLIP, 'Xenova/all-MiniLM-L6-v2': TINY_BERT });
    await expect((await open()).open(index1)).rejects.toThrow(
      'no ONNX export in onnx/, which files from vtg 0.1.0 need',
    );
  });

  test('of version 1 opens with the defaults of its time, from ONNX and with no prefixes, and so again once saved', async () => {
    const weights = { 'model.safetensors': readFileSync(join(TINY_BERT, 'model.safetensors')) };
    const later = changed(TOY, { ...weights, 'config_sentence_transformers.json': '{"prompts":{"query":"book "}}' });
    await serveHub({ 'Xenova/clip-vit-base-patch32': TINY_CLIP, 'Xenova/all-MiniLM-L6-v2': later });
    const saved = (await (await open()).open(index1)).toBytes();
    for (const bytes of [index1, saved]) {
      const video = await (await open()).open(bytes);
      expect(await video.find('green', { top: 1 })).toMatchObject([{ start: 7, end: 12 }]);
      expect(await video.find('door', { top: 1 })).toMatchObject([{ start: 14, end: 20 }]);
    }
  });
});

test('a folder of features goes on with the revision that it names', async () => {
  const hub = await serveHub({ 'owner/frames': TINY_SIGLIP });
  const out = join(folderWith(), 'features');
  await extractFeatures([VIDEO], { out, clip: 'owner/frames' });
  hub.publish('owner/frames', changed(TINY_SIGLIP, nudged(TINY_SIGLIP, 'vision_model.head.probe')));
  for (const clip of ['owner/frames', undefined])
    expect(await extractFeatures([VIDEO], { out, clip })).toEqual({ written: 0, kept: 1, failed: [] });
});

describe("the user's own encoder", () => {
  const WORDS = ['red', 'green', 'blue'];
  /** Sees a frame's first pixel, and the colours that a text names. Every cosine is over 0.7, as with E5. */
  class Colours {
    id = 'colours';
    dim = 4;
    size = 2;
    #vector = (amounts) => Float32Array.of(...amounts, 2);
    async encode(texts) {
      const vectors = texts.map((text) => this.#vector(WORDS.map((word) => Number(text.includes(word)))));
      return vectors.map((sentence) => ({ values: sentence, steps: 1, dim: 4, sentence }));
    }
    async encodeFrames(frames) {
      return frames.map((frame) => this.#vector([...frame.subarray(0, 3)].map((byte) => byte / 255)));
    }
  }
  const own = (options) => open({ clip: new Colours(), text: new Colours(), cache: folderWith(), ...options });

  test('reads frames and words, and with no calibration its scores only rank', async () => {
    const finder = await own();
    const video = await finder.index(VIDEO);
    expect(await video.search('blue', { top: 1 })).toMatchObject({
      moments: [{ start: 6, end: 10 }],
      calibrated: false,
      minScore: 0,
    });
    expect(finder.minScore(1000)).toBe(0);
    const words = await finder.index({
      cues: [
        { start: 0, end: 8, text: 'red' },
        { start: 8, end: 12, text: 'green' },
      ],
    });
    expect(await words.find('green', { top: 1 })).toMatchObject([{ start: 8, end: 12 }]);
  });

  test('gets a threshold from labels', async () => {
    const videos = Array.from({ length: 12 }, (_, at) => ({
      cues: [
        { start: 0, end: 20, text: 'nothing' },
        { start: 20, end: 30, text: WORDS[at % 3] },
      ],
    }));
    const labels = videos.flatMap((video, at) => [
      { video, query: WORDS[at % 3], spans: [{ start: 20, end: 30 }] },
      { video, query: WORDS[(at + 1) % 3], absent: true },
    ]);
    const text = Object.assign(new Colours(), { encodeFrames: undefined });
    const calibration = await (await own({ text })).calibrate(labels);
    expect(Object.keys(calibration)).toEqual(['words']);
    const video = await (await own({ text, calibration })).index(videos[0]);
    expect([await video.find('red', { top: 1 }), await video.find('blue')]).toMatchObject([
      [{ start: 20, end: 30 }],
      [],
    ]);
    await expect((await own()).calibrate(labels.slice(0, 4))).rejects.toThrow('at least 10 queries');
  });

  test('is blamed for its own failure, and not the video', async () => {
    const cause = new TypeError('fetch failed');
    const down = Object.assign(new Colours(), {
      encode: () => Promise.reject(cause),
      encodeFrames: () => Promise.reject(cause),
    });
    const bytes = (await (await own()).index(VIDEO)).toBytes();
    const finder = await own({ clip: down, text: down });
    const calls = [
      () => finder.index(VIDEO),
      () => finder.index({ cues: CUES }),
      async () => (await finder.open(bytes)).find('red'),
    ];
    for (const call of calls)
      await expect(call()).rejects.toMatchObject({
        code: 'MODEL_UNAVAILABLE',
        message: 'the encoder colours failed: fetch failed',
        cause,
      });
  });

  test.each([
    ['nothing', { encode: async () => undefined }],
    ['too few vectors', { encodeFrames: async () => [] }],
    ['another width', { encodeFrames: async (frames) => frames.map(() => new Float32Array(3)) }],
    ['NaN', { encodeFrames: async (frames) => frames.map(() => new Float32Array(4).fill(Number.NaN)) }],
    ['no sentence', { encode: async () => [{ values: new Float32Array(4), steps: 1, dim: 4 }] }],
  ])('is refused if it gives %s', async (_, fault) => {
    const finder = await own({ clip: Object.assign(new Colours(), fault) });
    await expect(finder.index(VIDEO).then((video) => video.find('red'))).rejects.toThrow(
      'the encoder colours must give a Float32Array of 4',
    );
  });
});
