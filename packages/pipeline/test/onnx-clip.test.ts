import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { env } from '@huggingface/transformers';
import { decodeCheckpoint, isSameEncoder } from '@vtg/core';
import { expect, onTestFinished, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { folderWith } from '../../../test/scratch.js';
import { openPretrained } from '../src/encoders/node/open.js';
import { openTextModel } from '../src/encoders/node/text-model.js';
import { generatedCase } from './generated-case.js';
import { vtg } from './run-vtg.js';
import { serveHub } from './serve-hub.js';
import { COLOURS, clipJson, clipWith, TINY_CLIP } from './tiny-clip.js';

const TEXT = 'onnx/text_model.onnx';
const VISION = 'onnx/vision_model.onnx';
const reference = clipJson('reference.json');

const frameOf = (byteAt) => Uint8Array.from({ length: 32 * 32 * 3 }, (_, at) => byteAt(at));
const patterns = reference.frames.map(({ stride }) => frameOf((at) => (at * stride) % 251));
const cosine = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const edited = (name, changes) => ({ [name]: JSON.stringify({ ...clipJson(name), ...changes }) });

async function open(model = TINY_CLIP) {
  const encoder = await openPretrained(model, { cache: folderWith(), threads: 1 });
  onTestFinished(() => encoder.unload());
  return encoder;
}

test("both towers give PyTorch's vectors, and the sentence is the only token", async () => {
  const clip = await open();
  for (const { text, vector } of reference.texts) {
    const [embedded] = await clip.encode([text]);
    expectClose(embedded.sentence, vector, 1e-5);
    expect(embedded).toMatchObject({ values: embedded.sentence, steps: 1, dim: 16 });
  }
  expect(clip).toMatchObject({ size: 32, dim: 16, fit: 'crop' });
  const vectors = await clip.encodeFrames(patterns);
  for (const [at, { vector }] of reference.frames.entries()) {
    expectClose(vectors[at], vector, 1e-5);
    expectClose((await clip.encodeFrames([patterns[at]]))[0], vector, 1e-5);
  }
  expect(await clip.encodeFrames([])).toEqual([]);
});

test('a colour word matches frames of that colour only', async () => {
  const clip = await open();
  const names = Object.keys(COLOURS);
  const pictures = await clip.encodeFrames(names.map((name) => frameOf((at) => COLOURS[name][at % 3])));
  const queries = [
    ...names.flatMap((name) => [name, `a ${name} screen`, `something ${name}`, `The picture turns ${name}.`]),
    ...['someone opens the door', 'a screen', 'how to make bread', 'a dog catches a frisbee'],
  ];
  for (const [row, { sentence }] of (await clip.encode(queries)).entries()) {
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
    const clip = await open(clipWith({ ...unlimited, ...edited('config.json', { text_config }) }));
    await expect(clip.encode(['door '.repeat(76)])).rejects.toThrow(
      `has 78 tokens, and the text model takes at most ${limit}`,
    );
  }
});

test('the ID covers both towers, the tokenizer and the preprocessing', async () => {
  const { id } = await open();
  expect(id).toMatch(/^tiny-clip@[0-9a-f]{12}-[0-9a-f]{12}$/);
  expect((await open(clipWith({ 'onnx/text_model_fp16.onnx': 'other' }))).id).toBe(id);
  for (const folder of [
    clipWith({ [VISION]: 'other' }),
    clipWith({}, [VISION]),
    clipWith({ [TEXT]: 'other' }),
    clipWith(edited('tokenizer.json', { normalizer: null })),
    clipWith(edited('preprocessor_config.json', { image_mean: 0.5 })),
  ])
    expect(isSameEncoder((await open(folder)).id, id)).toBe(false);
});

test('a name has the ID of its folder, and its image tower is downloaded for the first frame', async () => {
  const hub = await serveHub({ 'owner/clip': clipWith({ 'onnx/model.onnx': 'both towers' }) });
  const graphs = () => hub.downloads().filter((path) => path.endsWith('.onnx'));
  const clip = await open('owner/clip');
  await clip.encode(['red']);
  expect([clip.id, graphs()]).toEqual([(await open()).id, [TEXT]]);
  await clip.encodeFrames(patterns);
  expect(graphs()).toEqual([TEXT, VISION]);
});

test('faults are named', async () => {
  await expect(open(clipWith({}, [TEXT]))).rejects.toThrow(/model_type "clip" is not supported.*no ONNX export/);
  await expect(open(clipWith({}, ['preprocessor_config.json']))).rejects.toThrow('needs a preprocessor_config.json');
  const blind = clipWith({}, [VISION]);
  await expect((await open(blind)).encodeFrames(patterns)).rejects.toThrow(
    `${blind}: it has no ${VISION}. CLIP's image tower`,
  );
});

test('concurrent calls equal serial ones, also when unloading follows at once', async () => {
  const clip = await open();
  const calls = [
    ...[['red', 'a blue door'], ['green', 'black'], ['the door']].map((texts) => () => clip.encode(texts)),
    ...[patterns, patterns.slice(1), patterns.toReversed()].map((batch) => () => clip.encodeFrames(batch)),
  ];
  const serial = [];
  for (const call of calls) serial.push(await call());
  const concurrent = Promise.all(calls.map((call) => call()));
  await clip.unload();
  expect(await concurrent).toEqual(serial);
});

test('the event loop turns between batches, also those of concurrent calls', async () => {
  const clip = await open();
  let turns = 0;
  let next = setImmediate(function count() {
    turns++;
    next = setImmediate(count);
  });
  onTestFinished(() => clearImmediate(next));
  const seen = await Promise.all(patterns.map((frame) => clip.encodeFrames([frame]).then(() => turns)));
  await clip.encode(['red']);
  const before = turns;
  await clip.encode(['red', 'red door', 'a red door']);
  expect([new Set(seen).size, turns - before >= 2]).toEqual([3, true]);
});

test("downloading, loading and running leave the process's handlers and transformers.js's settings alone", async () => {
  const handlers = () => ['uncaughtException', 'unhandledRejection'].map((event) => process.listeners(event));
  const state = () => [handlers(), { ...env }, JSON.stringify(env)];
  const before = state();
  await serveHub({ 'owner/clip': TINY_CLIP });
  const clip = await open('owner/clip');
  await Promise.all([clip.encode(['red']), clip.encodeFrames(patterns)]);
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
  const { id } = await open();
  const encoder = await openTextModel(TINY_CLIP, { cache: folderWith(), threads: 1 });
  expect(encoder).toMatchObject({ id, dim: 16 });
  expectClose((await encoder.encode([reference.texts[0].text]))[0].values, reference.texts[0].vector, 1e-5);

  const { train, file } = await generatedCase();
  await vtg(train({ text: TINY_CLIP, cache: file('cache') }));
  expect(decodeCheckpoint(readFileSync(file('run/model.safetensors'))).card.text).toMatchObject({ id, dim: 16 });
});
