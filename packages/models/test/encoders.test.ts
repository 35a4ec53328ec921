import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors, encodeSafetensors } from '@vtg/core';
import { BertModel, openEncoder, SiglipTextModel, SiglipVisionModel } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { folderWith } from '../../../test/scratch.js';
import { pixelValues, readPreprocessing } from '../src/image/preprocessing.js';
import { changed, nudged, TINY_BERT, TINY_SIGLIP } from './tiny-encoders.js';

afterEach(() => vi.restoreAllMocks());

const cache = folderWith();

async function open(folder, settings) {
  const encoder = await openEncoder(await openModelFiles(folder, { cache }), { settings });
  onTestFinished(() => encoder.unload());
  return encoder;
}
const first = async (encoding) => (await encoding)[0];
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
const NO_PREFIXES = { queryPrefix: '', passagePrefix: '' };

describe("a sentence model's settings", () => {
  test.each([
    ['cls', { pooling_mode_cls_token: true }, (column) => column[0]],
    ['lasttoken', { pooling_mode: 'lasttoken' }, (column) => column.at(-1)],
    ['max', { pooling_mode_max_tokens: true }, (column) => Math.max(...column)],
    ['mean', { pooling_mode: 'mean' }, (column) => column.reduce((a, b) => a + b)],
  ])('%s pooling comes from its file, or from an override', async (pooling, config, reduce) => {
    const own = changed(TINY_BERT, { '1_Pooling/config.json': JSON.stringify(config) });
    for (const encoder of [await open(own, NO_PREFIXES), await open(TINY_BERT, { ...NO_PREFIXES, pooling })]) {
      const { values, dim, sentence } = await first(encoder.encode(['the door opens']));
      const columns = Array.from({ length: dim }, (_, at) => [...values.filter((_, i) => i % dim === at)]);
      expectClose(sentence, unit(columns.map(reduce)));
    }
  });

  test('queries and passages get their own prefixes, or the given ones', async () => {
    const bare = await open(TINY_BERT, NO_PREFIXES);
    for (const [settings, query, passage] of [
      [{}, 'query: door', 'passage: door'],
      [{ queryPrefix: 'red ', passagePrefix: '' }, 'red door', 'door'],
    ]) {
      const encoder = await open(TINY_BERT, settings);
      expect((await first(encoder.encode(['door']))).values).toEqual((await first(bare.encode([query]))).values);
      expect((await first(encoder.encodePassages(['door']))).values).toEqual(
        (await first(bare.encode([passage]))).values,
      );
    }
  });

  test('max_seq_length is the limit, prefix included, and an override may go up to the positions', async () => {
    const text = 'door '.repeat(40);
    for (const [settings, limit] of [
      [{}, 23],
      [{ maxTokens: 29 }, 29],
    ]) {
      const encoder = await open(TINY_BERT, settings);
      await expect(encoder.encode([text])).rejects.toMatchObject({
        code: 'TOO_LARGE',
        message: `the text has 44 tokens, and the text model takes at most ${limit}.`,
      });
      expect(await encoder.encode([await encoder.truncate(text, 'query')])).toMatchObject([{ steps: limit }]);
    }
    await expect(open(TINY_BERT, { maxTokens: 30 })).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining('the model takes at most 29 tokens'),
    });
  });

  test('do_lower_case lowers a text for a tokenizer that would not', async () => {
    const cased = { 'tokenizer.json': { normalizer: null } };
    const isLowered = async (folder) => {
      const [upper, lower] = await (await open(folder)).encode(['DOOR', 'door']);
      return upper.sentence.every((value, at) => value === lower.sentence[at]);
    };
    expect(await isLowered(changed(TINY_BERT, cased))).toBe(false);
    expect(
      await isLowered(changed(TINY_BERT, { ...cased, 'sentence_bert_config.json': { do_lower_case: true } })),
    ).toBe(true);
  });
});

test('a text has the same vectors in any company', async () => {
  const encoder = await open(TINY_BERT);
  const texts = Array.from({ length: 70 }, (_, at) => 'red door '.repeat(1 + ((at * 5) % 9)));
  const together = await encoder.encode(texts);
  for (const at of [0, 1, 35, 69])
    expectClose(together[at].values, (await first(encoder.encode([texts[at]]))).values, 1e-5);
});

test('the ID is that of a copy, and changes with all that changes a result', async () => {
  const { model } = JSON.parse(readFileSync(join(TINY_SIGLIP, 'tokenizer.json'), 'utf8'));
  const swapped = { model: { ...model, vocab: { ...model.vocab, door: model.vocab.book, book: model.vocab.door } } };
  const idOf = async (...call) => (await open(...call)).id;
  expect(await idOf(changed(TINY_SIGLIP, { 'README.md': 'Other words.' }))).toBe(await idOf(TINY_SIGLIP));
  const ids = await Promise.all([
    ...[
      {},
      nudged(TINY_SIGLIP, 'vision_model.head.probe'),
      nudged(TINY_SIGLIP, 'text_model.head.bias'),
      { 'tokenizer.json': swapped },
      { 'tokenizer_config.json': { pad_token: '[UNK]' } },
      { 'preprocessor_config.json': { image_mean: 0.4 } },
    ].map((changes) => idOf(changed(TINY_SIGLIP, changes))),
    ...[
      {},
      { 'config.json': { num_attention_heads: 5 } },
      { '1_Pooling/config.json': { include_prompt: true } },
      { 'sentence_bert_config.json': { max_seq_length: 9 } },
    ].map((changes) => idOf(changed(TINY_BERT, changes))),
    ...[{ pooling: 'cls' }, { queryPrefix: '' }, { passagePrefix: '' }].map((settings) => idOf(TINY_BERT, settings)),
  ]);
  expect(new Set(ids).size).toBe(ids.length);
});

test('each tower is loaded once, when it is first needed, and unloading leaves no tensor', async () => {
  const loads = [SiglipTextModel, SiglipVisionModel].map((tower) => vi.spyOn(tower, 'load'));
  const counts = () => loads.map(({ mock }) => mock.calls.length);
  const before = tf.memory().numTensors;
  const encoder = await open(TINY_SIGLIP);
  await encoder.truncate('door', 'query');
  expect(counts()).toEqual([0, 0]);
  await Promise.all([encoder.encode(['door']), encoder.encode(['book'])]);
  expect(counts()).toEqual([1, 0]);
  await encoder.encodeFrames([new Uint8Array(14 * 14 * 3)]);
  expect(counts()).toEqual([1, 1]);
  await encoder.unload();
  expect(tf.memory().numTensors).toBe(before);
});

test("BERT loads from a file with a task's head and the oldest names", async () => {
  const { arrays } = decodeSafetensors(readFileSync(join(TINY_BERT, 'model.safetensors')));
  const oldName = (name) => `bert.${name.replace('Norm.weight', 'Norm.gamma').replace('Norm.bias', 'Norm.beta')}`;
  const renamed = Object.fromEntries(Object.entries(arrays).map(([name, array]) => [oldName(name), array]));
  using bert = await BertModel.load(
    await openModelFiles(changed(TINY_BERT, { 'model.safetensors': encodeSafetensors(renamed) })),
    { trainable: true },
  );
  expect(arrays).toMatchObject(await bert.weights());
});

test.each([
  [{ 'config.json': { model_type: 'whisper' } }, 'its model_type "whisper" is not supported, only bert and siglip'],
  [{ 'config.json': { hidden_act: 'mish' } }, 'the activation mish'],
  [{ 'config.json': { position_embedding_type: 'relative_key' } }, 'relative_key positions'],
  [{ 'config.json': { quantization_config: { bits: 4 } } }, 'quantised weights'],
  [{ 'config.json': { hidden_size: 'wide' } }, 'config.json is damaged: hidden_size'],
  [{ 'modules.json': '[{"path":"2_Dense","type":"sentence_transformers.models.Dense"}]' }, 'its Dense module'],
  [{ '1_Pooling/config.json': '{"pooling_mode":"weightedmean"}' }, 'weightedmean pooling'],
  [{ 'model.safetensors': null }, 'it has no model.safetensors'],
  [{ 'tokenizer.json': null }, 'a model needs a tokenizer.json'],
  [{ 'tokenizer.json': '{' }, 'tokenizer.json: '],
])('%j is refused when the model is opened', async (changes, message) => {
  const folder = changed(TINY_BERT, changes);
  const error = await open(folder).catch((caught) => caught);
  expect(error).toMatchObject({ code: 'MODEL_UNAVAILABLE', message: expect.stringContaining(message) });
  expect(error.message.split(folder)).toEqual(['', expect.any(String)]);
});

test('the preprocessor config is read in its old and new forms', async () => {
  const defaults = { size: 224, do_center_crop: true, image_mean: 0.5, image_std: 0.5 };
  const read = async (config) =>
    readPreprocessing(
      await openModelFiles(folderWith({ 'preprocessor_config.json': JSON.stringify(config) })),
      defaults,
    );
  const usual = await read({ size: { shortest_edge: 224 }, crop_size: { height: 224, width: 224 } });
  expect(await read({ size: 224, crop_size: 224, do_rescale: null })).toEqual(usual);
  const valuesBy = async (config) =>
    pixelValues(Uint8Array.of(0, 51, 255), await read({ do_center_crop: false, size: 1, ...config }));
  expectClose(await valuesBy({ image_std: [0.5, 0.1, 1] }), [-1, -3, 0.5]);
  expectClose(await valuesBy({ do_normalize: false }), [0, 0.2, 1]);
  expectClose(await valuesBy({ do_normalize: false, do_rescale: false }), [0, 51, 255]);
  await expect(read({ crop_size: { height: 2, width: 3 } })).rejects.toThrow('cannot be used: crop_size');
  await expect(read({ image_std: [1, 0, 1] })).rejects.toThrow('cannot be used: image_std');
  expect(() => pixelValues(new Uint8Array(4096), usual)).toThrow('a frame has 4096 bytes, but 224 x 224');
});

test('a model with the vocabulary of English BERT reads only English, whatever its weights and settings', async () => {
  const { model } = JSON.parse(readFileSync(join(TINY_BERT, 'tokenizer.json'), 'utf8'));
  const withWords = (words) =>
    changed(TINY_BERT, { 'tokenizer.json': { model: { ...model, vocab: { ...model.vocab, ...words } } } });
  const english = withWords({ world: 2088, people: 2111 });
  const encoders = [open(english), open(english, { pooling: 'cls' }), open(withWords({ world: 2088, people: 2112 }))];
  expect((await Promise.all(encoders)).map(({ englishOnly }) => englishOnly)).toEqual([true, true, false]);
});
