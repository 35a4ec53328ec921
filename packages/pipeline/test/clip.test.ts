import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { env } from '@huggingface/transformers';
import { decodeCheckpoint } from '@vtg/core';
import { expect, onTestFinished, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { folderWith } from '../../../test/scratch.js';
import { findModel } from '../src/encoders/node/model-folder.js';
import { openTextModel } from '../src/encoders/node/text-model.js';
import { parsePreprocessing, pixelValues } from '../src/encoders/preprocessing.js';
import { loadFramesOf } from '../src/encoders/pretrained.js';
import { generatedCase } from './generated-case.js';
import { vtg } from './run-vtg.js';
import { COLOURS, clipJson, clipWith, TINY_CLIP } from './tiny-clip.js';
import { serveHub, TOY } from './toy-text-model.js';

const TEXT = 'onnx/text_model.onnx';
const VISION = 'onnx/vision_model.onnx';
const reference = clipJson('reference.json');

const find = (model, cache = folderWith()) => findModel(model, { cache, threads: 1 });
const frameOf = (byteAt) => Uint8Array.from({ length: 32 * 32 * 3 }, (_, at) => byteAt(at));
const patterns = reference.frames.map(({ stride }) => frameOf((at) => (at * stride) % 251));
const cosine = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const edited = (name, changes) => ({ [name]: JSON.stringify({ ...clipJson(name), ...changes }) });

async function load(model = TINY_CLIP, cache = folderWith()) {
  const found = await find(model, cache);
  const [text, frames] = await Promise.all([found.load(), loadFramesOf(found)]);
  onTestFinished(() => Promise.all([text.dispose(), frames.dispose()]));
  return { text, frames };
}

async function embed(network, texts) {
  const results = [];
  for await (const [at, vectors] of network.embed(texts.map(network.tokenize, network))) results[at] = vectors;
  return results;
}

test("both towers give PyTorch's vectors, and the sentence is the only token", async () => {
  const { text, frames } = await load();
  for (const { text: sentence, ids, vector } of reference.texts) {
    expect(text.tokenize(sentence)).toEqual(ids);
    const [embedded] = await embed(text, [sentence]);
    expectClose(embedded.sentence, vector, 1e-5);
    expect(embedded).toMatchObject({ values: embedded.sentence, steps: 1, dim: 16 });
  }
  expect(frames.size).toBe(32);
  const vectors = await frames.embed(patterns);
  for (const [at, { vector }] of reference.frames.entries()) {
    expectClose(vectors[at], vector, 1e-5);
    expectClose((await frames.embed([patterns[at]]))[0], vector, 1e-5);
  }
  expect(await frames.embed([])).toEqual([]);
});

test('a colour word matches frames of that colour only', async () => {
  const { text, frames } = await load();
  const names = Object.keys(COLOURS);
  const pictures = await frames.embed(names.map((name) => frameOf((at) => COLOURS[name][at % 3])));
  const queries = [
    ...names.flatMap((name) => [name, `a ${name} screen`, `something ${name}`, `The picture turns ${name}.`]),
    ...['someone opens the door', 'a screen', 'how to make bread', 'a dog catches a frisbee'],
  ];
  for (const [row, { sentence }] of (await embed(text, queries)).entries()) {
    for (const [at, name] of names.entries()) {
      const similarity = expect(cosine(sentence, pictures[at]), `${queries[row]} against ${name}`);
      if (queries[row].includes(name)) similarity.toBeGreaterThan(0.6);
      else similarity.toBeLessThan(0.1);
    }
  }
});

test('the limit is that of text_config, or 77 where that leaves it out', async () => {
  const unlimited = edited('tokenizer_config.json', { model_max_length: 1e30 });
  for (const [limit, text_config] of [
    [9, { max_position_embeddings: 9 }],
    [77, {}],
  ]) {
    const { text } = await load(clipWith({ ...unlimited, ...edited('config.json', { text_config }) }));
    expect(() => text.tokenize('door '.repeat(76))).toThrow(`has 78 tokens, and the text model takes at most ${limit}`);
  }
});

test('the ID covers all but the vision tower, and the digest covers that too', async () => {
  const { id, digest } = await find(TINY_CLIP);
  expect(id).toMatch(/^tiny-clip@[0-9a-f]{12}$/);
  expect(await find(clipWith({ 'onnx/text_model_fp16.onnx': 'other' }))).toMatchObject({ id, digest });
  for (const folder of [clipWith({ [VISION]: 'other' }), clipWith({}, [VISION])])
    expect(await find(folder)).toMatchObject({ id, digest: expect.not.stringMatching(digest) });
  for (const files of [
    { [TEXT]: 'other' },
    edited('tokenizer.json', { normalizer: null }),
    edited('preprocessor_config.json', { image_mean: 0.5 }),
  ])
    expect((await find(clipWith(files))).id).not.toBe(id);
});

test('the preprocessor config is read in its old and new forms', () => {
  const usual = parsePreprocessing({ size: { shortest_edge: 224 }, crop_size: { height: 224, width: 224 } });
  expect(parsePreprocessing({ size: 224, crop_size: 224, do_rescale: null })).toEqual(usual);
  const valuesBy = (config) =>
    pixelValues([Uint8Array.of(0, 51, 255)], parsePreprocessing({ do_center_crop: false, size: 1, ...config }));
  expectClose(valuesBy({ image_mean: 0.5, image_std: [0.5, 0.1, 1] }), [-1, -3, 0.5]);
  expectClose(valuesBy({ do_normalize: false }), [0, 0.2, 1]);
  expectClose(valuesBy({ do_normalize: false, do_rescale: false }), [0, 51, 255]);
  expect(() => parsePreprocessing({ crop_size: { height: 2, width: 3 } })).toThrow('unusable crop_size');
  expect(() => parsePreprocessing({ image_std: [1, 0, 1] })).toThrow('unusable image_std');
});

test('a name downloads the two towers and their settings, whole or not at all', async () => {
  const cache = folderWith();
  await serveHub('owner/half', clipWith({}, [VISION]));
  await expect(find('owner/half', cache)).rejects.toThrow(`there is no ${VISION}`);
  expect(readdirSync(join(cache, 'models/owner'))).toEqual([]);

  const requests = await serveHub('owner/clip', clipWith({ 'onnx/model.onnx': 'both towers' }));
  const { id, digest } = await find(TINY_CLIP);
  for (const _ of ['downloaded', 'kept']) expect(await find('owner/clip', cache)).toMatchObject({ id, digest });
  expect(requests.map(({ url }) => url.split('/main/')[1]).sort()).toEqual([
    'config.json',
    TEXT,
    VISION,
    'preprocessor_config.json',
    'tokenizer.json',
    'tokenizer_config.json',
  ]);
});

test('faults are named', async () => {
  await expect(loadFramesOf(await find(TOY))).rejects.toThrow(/^toy@\w+ is a sentence model.*need a CLIP model/);
  await expect(find(clipWith({}, [TEXT]))).rejects.toThrow(`it has no ${TEXT}. CLIP's text tower`);
  await expect(find(clipWith({}, ['preprocessor_config.json']))).rejects.toThrow('needs a preprocessor_config.json');
  const blind = clipWith({}, [VISION]);
  await expect(loadFramesOf(await find(blind))).rejects.toThrow(`${blind}: it has no ${VISION}. CLIP's vision tower`);

  const { text, frames } = await load(clipWith({ [TEXT]: readFileSync(join(TOY, 'onnx/model.onnx')) }));
  await expect(text.embed([[0, 1]]).next()).rejects.toThrow('the text tower gives no float32 text_embeds');
  await expect(frames.embed([patterns[0], new Uint8Array(4096)])).rejects.toThrow(
    'frame 1 has 4096 bytes, but 32 x 32',
  );
  await frames.dispose();
  await expect(frames.embed(patterns)).rejects.toThrow('the network has been disposed');
});

test('concurrent calls equal serial ones, also when disposal follows at once', async () => {
  const { text, frames } = await load();
  const calls = [
    ...[['red', 'a blue door'], ['green', 'black'], ['the door']].map((texts) => () => embed(text, texts)),
    ...[patterns, patterns.slice(1), patterns.toReversed()].map((batch) => () => frames.embed(batch)),
  ];
  const serial = [];
  for (const call of calls) serial.push(await call());
  const concurrent = Promise.all(calls.map((call) => call()));
  await frames.dispose();
  expect(await concurrent).toEqual(serial);
});

test('the event loop turns between batches, also those of concurrent calls', async () => {
  const { text, frames } = await load();
  let turns = 0;
  let next = setImmediate(function count() {
    turns++;
    next = setImmediate(count);
  });
  onTestFinished(() => clearImmediate(next));
  const seen = await Promise.all(patterns.map((frame) => frames.embed([frame]).then(() => turns)));
  for await (const _ of text.embed(['red', 'red door', 'a red door'].map(text.tokenize, text))) seen.push(turns);
  expect(new Set(seen).size).toBe(6);
});

test("downloading, loading and running leave the process's handlers and transformers.js's settings alone", async () => {
  const handlers = () => ['uncaughtException', 'unhandledRejection'].map((event) => process.listeners(event));
  const state = () => [handlers(), { ...env }, JSON.stringify(env)];
  const before = state();
  await serveHub('owner/clip', TINY_CLIP);
  const { text, frames } = await load('owner/clip');
  await Promise.all([embed(text, ['red']), frames.embed(patterns)]);
  expect(state()).toEqual(before);

  // The import itself can be watched only in a process that has not made it yet.
  const script = `const names = () => process.eventNames().map(String).join();
    const before = names();
    await import('@huggingface/transformers');
    console.log(names() === before);`;
  const run = promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
    cwd: import.meta.dirname,
  });
  expect((await run).stdout.trim()).toBe('true');
});

test("CLIP is a text encoder for training, under its frames' ID", async () => {
  const { id } = await find(TINY_CLIP);
  const encoder = await openTextModel(TINY_CLIP, { cache: folderWith(), threads: 1 });
  expect(encoder).toMatchObject({ id, dim: 16 });
  expectClose((await encoder.encode([reference.texts[0].text]))[0].values, reference.texts[0].vector, 1e-5);

  const { train, file } = await generatedCase();
  await vtg(train({ text: TINY_CLIP, cache: file('cache') }));
  expect(decodeCheckpoint(readFileSync(file('run/model.safetensors'))).card.text).toMatchObject({ id, dim: 16 });
});
