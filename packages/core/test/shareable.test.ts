import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vtg from '@vtg/core';
import { expectTextEncoder, expectVideoEncoder } from '@vtg/core/internal';
import { openText } from '@vtg/core/node';
import { useFastBackend } from '@vtg/kernels';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { PROBE_WORDS } from '../src/model/probe-words.js';
import { toyData } from './toy-data.js';

await useFastBackend();
const toy = await toyData(4);
const asText = (bytes) => new TextDecoder().decode(bytes);

/** A GloVe file in which a word's vector depends on the word and the seed alone. */
function vectors(words, { seed = 0, digits = 6 } = {}) {
  const line = (word) => {
    const rng = new vtg.Rng(seed).fork(word);
    return `${word} ${Array.from({ length: 8 }, () => rng.normal().toFixed(digits)).join(' ')}\n`;
  };
  return openText(join(folderWith({ 'words.txt': words.split(' ').map(line).join('') }), 'words.txt'));
}

const cardOf = (text, query = 'find it') =>
  vtg.fitModelCard({ ...toy, text, definition: vtg.vslnet, examples: toy.examples.map((e) => ({ ...e, query })) });
const saved = (card) => vtg.decodeCheckpoint(vtg.encodeCheckpoint({ card, weights: {} })).card;
const mismatch = (sign) => ({ code: 'MISMATCH', message: expect.stringContaining(sign) });

describe('the fingerprint of word vectors', () => {
  test.each([
    'the a of zorblat opens door',
    'der die zorblat öffnet tür',
    '的 在 张三 开门',
    'zorblat opens door', // No probe word.
  ])('of "%s" holds no word, is the same for any queries, and refuses other vectors', async (words) => {
    const text = await vectors(words);
    const card = saved(await cardOf(text, words));
    expect(Object.keys(card.text.fingerprint).join('')).toMatch(/^([#*]\d+)+$/);
    expect(saved(await cardOf(text, 'something else'))).toEqual(card);
    await expectTextEncoder(card, await vectors(words, { digits: 3 }));
    const other = await vectors(words, { seed: 1 });
    await expect(expectTextEncoder(card, other)).rejects.toMatchObject(mismatch('other glove vectors'));
  });

  test('accepts a larger or a smaller file of the same vectors, if two words show that they are', async () => {
    const card = saved(await cardOf(await vectors('the a of and in is door')));
    await expectTextEncoder(card, await vectors('crate on door is in and of a the'));
    await expectTextEncoder(card, await vectors('door a the'));
    await expect(expectTextEncoder(card, await vectors('door the'))).rejects.toMatchObject(
      mismatch('only 1 of the 6 words that identify them are here, and not "a"'),
    );
  });

  test('names each probe word by a place that never changes', () => {
    expect(new Set(PROBE_WORDS).size).toBe(PROBE_WORDS.length);
    expect(PROBE_WORDS.slice(0, 125).join(' ')).toMatchInlineSnapshot(
      `"the a an of in on at to and or is are with from by for into up down out off over then while as it its he she they his her their them this that some someone something there who be has not . , 1 2 3 der die das ein eine und ist mit auf het een van le la les un une de et est dans el los una y en con o os um uma e em com il di che och og på i w z na się bir ve bu yang dan và của một и в на с και το في من على के में है 的 在 了 是 の に を が 이 그 수"`,
    );
  });
});

describe('a checkpoint of version 1', () => {
  const released = (name) => join(import.meta.dirname, '../../pipeline/test/fixtures/version-1', name);
  const bytes = readFileSync(released('vslnet-interrupted/model.safetensors'));
  const load = async (file, change = (text) => text) => {
    const folder = folderWith({ 'glove.txt': change(readFileSync(released('glove.txt'), 'utf8')) });
    return vtg.loadModel(file, { models: [vtg.vslnet], encoders: [await openText(join(folder, 'glove.txt'))] });
  };

  test('is still checked by its training words', async () => {
    await expect(load(bytes, (text) => text.replace(/^zorblat \S+/m, 'zorblat 9'))).rejects.toMatchObject(
      mismatch('the vector of "zorblat" differs'),
    );
    await expect(load(bytes, (text) => text.split('opens')[0])).rejects.toMatchObject(mismatch('only 1 of the 6'));
  });

  test('loses its words and its paths when it is saved again, and still refuses other vectors', async () => {
    using model = await load(bytes);
    expect(asText(bytes)).toMatch(/zorblat.*\/data\/vtg/);
    for (const again of [await model.save(), vtg.encodeCheckpoint(vtg.decodeCheckpoint(bytes))]) {
      expect(asText(again)).not.toMatch(/zorblat|door|opens|\/data/);
      (await load(again)).dispose();
      await expect(load(again, (text) => text.replace(/^the \S+/m, 'the 9'))).rejects.toMatchObject(mismatch('"the"'));
    }
    expect(Object.keys(model.card.text.fingerprint)).toHaveLength(4);
  });

  test('loses the digests of its training queries', () => {
    const { card } = vtg.decodeCheckpoint(readFileSync(released('vslnet-tokens.safetensors')));
    expect(card.text.queries).toHaveProperty('0');
    expect(saved(card).text.queries).toBeUndefined();
  });
});

test.each([
  ['/home/ann/my data/glove.txt', 'glove.txt'],
  ['/home/ann/clip/', 'clip'],
  ['C:\\Users\\ann\\clip', 'clip'],
  ['c:/Users/ann/clip', 'clip'],
  ['\\\\server\\ann\\clip', 'clip'],
  ['file:///home/ann/clip', 'clip'],
  ['~/ann/clip', 'clip'],
  ['../../ann/clip', 'clip'],
  ['onnx:/home/ann/clip', 'onnx:clip'],
  ['https://ann:secret@example.com/models/clip?token=secret', 'https://example.com/models/clip'],
  ['owner/model', 'owner/model'],
  ['owner/model@refs/pr/1', 'owner/model@refs/pr/1'],
  ['./glove.txt', './glove.txt'],
])('a checkpoint stores the place or ID %s as %s', async (name, stored) => {
  const text = { ...toy.text, id: name };
  const features = { ...toy.features, encoder: `${name} + ${name}`, source: { model: name, reads: 'frames' } };
  const fitted = await vtg.fitModelCard({ ...toy, text, features, definition: vtg.vslnet });
  const card = saved({ ...fitted, text: { ...fitted.text, location: name } });
  expect(card).toMatchObject({
    text: { id: stored, location: stored },
    video: { encoder: `${stored} + ${stored}`, source: { model: stored } },
  });
  await expectTextEncoder(card, text);
  expectVideoEncoder(card, features);
  await expect(expectTextEncoder(card, { ...text, id: '/home/ann/other' })).rejects.toThrow('text encoder');
});
