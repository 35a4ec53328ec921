import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { open, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors, encodeSafetensors } from '@vtg/core';
import { weightMemory } from '@vtg/core/internal';
import { useFastBackend } from '@vtg/kernels';
import { loadLanguageModel } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { loadNetwork } from '../src/weights/load.js';
import { ConvertedCopies } from '../src/weights/node/converted-copies.js';
import { toBytes } from './memory-files.js';
import { layersOf } from './plain-layers.js';
import { tinyFiles } from './tiny-decoders.js';

const packing = vi.hoisted(() => ({ added: 0 }));
vi.mock('@vtg/core/internal', async (original) => {
  const real = await original();
  return Object.defineProperty({ ...real }, 'PACKING_VERSION', { get: () => real.PACKING_VERSION + packing.added });
});
vi.mock('node:fs/promises', { spy: true });

beforeEach(() => useFastBackend({ threads: 1 }));
afterEach(() => {
  vi.restoreAllMocks();
  vi.resetAllMocks();
  packing.added = 0;
});

/** int8 pads a row to 64 bytes, so these few values take the megabyte from which a copy is kept. */
const SHAPES = [
  [9001, 3],
  [7001, 5],
];

function weightsOf(shapes, phase = 0) {
  const array = (...shape) => ({
    shape,
    values: new Float32Array(shape.reduce((a, b) => a * b)).map((_, at) => Math.sin(at + phase)),
  });
  const entries = shapes.flatMap(([rows, columns], at) => [
    [`layers.${at}.weight`, array(rows, columns)],
    [`layers.${at}.bias`, array(rows)],
  ]);
  return encodeSafetensors(Object.fromEntries(entries));
}

const outputsOf = ({ layers }) =>
  layers.map((layer) => tf.tidy(() => layer.forward(tf.ones([1, layer.shape[1]])).dataSync()).join());

function setUp({ shapes = SHAPES, weights = weightsOf(shapes), cache = folderWith(), fileBytes } = {}) {
  const model = folderWith({ 'model.safetensors': weights });
  const folder = join(cache, 'weights-1');
  const warnings = [];
  const onWarning = (message) => warnings.push(message);

  async function openFiles() {
    const files = await openModelFiles(model, { cache, onWarning });
    if (!fileBytes) return files;
    const copies = new ConvertedCopies(cache, onWarning, fileBytes);
    return { ...files, machine: { ...files.machine, fillFromCopy: (request) => copies.fill(request) } };
  }
  /** Loads the model as a new process would. Gives what it computes, and whether its weights were read. */
  async function start(options = {}, change = (files) => files) {
    const files = change(await openFiles());
    const read = vi.spyOn(files, 'read');
    using network = await loadNetwork(layersOf(...shapes), files, options);
    return { outputs: outputsOf(network), converted: read.mock.calls.length > 0 };
  }
  return {
    model,
    folder,
    warnings,
    openFiles,
    start,
    /** What the model computes with no copy. */
    expected: async (options) => (await start(options, (files) => ({ ...files, machine: undefined }))).outputs,
    copies: () =>
      readdirSync(cache, { recursive: true }).flatMap((name) => (/\.bin/.test(name) ? join(cache, name) : [])),
  };
}

test.each([undefined, 'wasm'])(
  'a model is converted once, and then comes from its copy (kernels: %s)',
  async (kernels) => {
    await useFastBackend({ kernels, threads: 1 });
    const { start, expected, copies, warnings } = setUp();
    const outputs = await expected();
    expect([await start(), await start()]).toEqual([
      { outputs, converted: true },
      { outputs, converted: false },
    ]);
    expect([copies(), warnings]).toEqual([[expect.stringMatching(/layers-int8-[\da-f]{16}-1\.bin$/)], []]);
  },
);

test('the native kernels map a copy, also a new one, at multiples of 64 bytes, or read it if that fails', async ({
  skip,
}) => {
  skip(!weightMemory().map);
  const { openFiles, start, expected } = setUp();
  const map = vi.spyOn(weightMemory(), 'map');
  using network = await loadNetwork(layersOf(...SHAPES), await openFiles());
  const { buffer } = map.mock.results.at(-1).value;
  for (const { weight } of network.layers)
    expect([weight.held.view().buffer === buffer, weight.held.view().byteOffset % 64]).toEqual([true, 0]);
  map.mockImplementation(() => {
    throw new Error('this file system cannot map');
  });
  expect(await start()).toEqual({ outputs: await expected(), converted: false });
});

describe('a copy is made again', () => {
  const flip = (at) => (bytes) => bytes.fill(~bytes[at], at, at + 1);

  test.each([
    ['is empty', (bytes) => bytes.subarray(0, 0)],
    ['is cut off', (bytes) => bytes.subarray(0, -1)],
    ['has its length, but only its first half', (bytes) => bytes.fill(0, bytes.length / 2)],
    ['is too long', (bytes) => Buffer.concat([bytes, bytes])],
    ['has a damaged seal', flip(3)],
    ['has a damaged sample', flip(70)],
    ['has a damaged bias', flip(30_000)],
  ])('if it %s', async (_, damage) => {
    // Windows lets nobody replace a mapped file, and the wasm kernels map none.
    if (process.platform === 'win32') await useFastBackend({ kernels: 'wasm', threads: 1 });
    const { start, copies } = setUp();
    const first = await start();
    const [path] = copies();
    const sound = readFileSync(path);
    // The file is replaced and not changed, as this process may still have it mapped.
    writeFileSync(`${path}.new`, damage(Buffer.from(sound)));
    renameSync(`${path}.new`, path);
    expect(await start()).toEqual(first);
    expect([copies(), readFileSync(path).equals(sound)]).toEqual([[path], true]);
  });

  test('in place of one with another packing, which a running process can go on using', {
    skip: process.platform === 'win32',
  }, async () => {
    const { openFiles, start, copies } = setUp();
    using running = await loadNetwork(layersOf(...SHAPES), await openFiles());
    const { ino } = statSync(copies()[0]);
    packing.added = 1;
    expect(await start()).toEqual({ outputs: outputsOf(running), converted: true });
    expect(copies().map((path) => statSync(path).ino === ino)).toEqual([false]);
  });

  test("if the model's weights have changed", async () => {
    const { model, start, expected } = setUp();
    const { outputs } = await start();
    writeFileSync(join(model, 'model.safetensors'), weightsOf(SHAPES, 1));
    expect(await expected()).not.toEqual(outputs);
    expect((await start()).outputs).toEqual(await expected());
  });
});

test('a large copy is several files, of which only a faulty one is made again', async () => {
  const { start, expected, copies } = setUp({ fileBytes: 700_000 });
  const outputs = await expected();
  expect([(await start()).outputs, await start()]).toEqual([outputs, { outputs, converted: false }]);
  const [first, second] = copies().sort();
  const { ino } = statSync(first);
  renameSync(second, `${second}.moved`);
  expect([await start(), statSync(first).ino]).toEqual([{ outputs, converted: true }, ino]);
});

test('loads that convert at the same time leave one sound copy', async () => {
  const { start, expected, copies } = setUp();
  const outputs = await expected();
  expect(await Promise.all([start(), start(), start()])).toMatchObject([{ outputs }, { outputs }, { outputs }]);
  expect([copies().length, await start()]).toEqual([1, { outputs, converted: false }]);
});

test("a killed process's draft is removed, and a running one's is not", async () => {
  const { folder, start, copies } = setUp();
  mkdirSync(folder);
  const [old, fresh] = ['00000000', '11111111'].map((tag) => join(folder, `other-1.bin.${tag}.tmp`));
  for (const path of [old, fresh]) writeFileSync(path, 'a part');
  utimesSync(old, 0, new Date(Date.now() - 3_600_000));
  await start();
  expect(copies().filter((path) => path.endsWith('.tmp'))).toEqual([fresh]);
});

describe('nothing is left of a copy', () => {
  test('whose loading is stopped', async () => {
    const { start, copies } = setUp();
    const stop = new AbortController();
    const stopAtWeights = (files) => ({
      ...files,
      read(path, range) {
        if (range.into) stop.abort();
        return files.read(path, range);
      },
    });
    await expect(start({ signal: stop.signal }, stopAtWeights)).rejects.toMatchObject({ name: 'AbortError' });
    expect(copies()).toEqual([]);
  });

  test('whose model changes while it is read', async () => {
    const { model, start, copies } = setUp();
    const changeAtDownload = (files) => ({
      ...files,
      download: async () => writeFileSync(join(model, 'model.safetensors'), weightsOf(SHAPES, 1)),
    });
    await expect(start({}, changeAtDownload)).rejects.toThrow('changed while they were being read');
    expect(copies()).toEqual([]);
  });
});

describe('a model loads, with a warning,', () => {
  async function expectLoads({ start, expected, copies, warnings }, reason) {
    expect((await start()).outputs).toEqual(await expected());
    expect([copies(), warnings]).toEqual([[], [expect.stringMatching(reason)]]);
  }

  test('if the cache cannot be written', () =>
    expectLoads(setUp({ cache: folderWith({ 'weights-1': 'a file' }) }), /converted at every start.*weights-1: /));

  test('if the copy would nearly fill the disk', () => {
    statfs.mockResolvedValue({ blocks: 1e6, bavail: 1000, bsize: 4096 });
    return expectLoads(setUp(), 'too little room for 2 MB');
  });

  test('if the disk fills up while the copy is written', async () => {
    const file = await open(import.meta.filename);
    await file.close();
    const full = Object.assign(new Error('no space left on device'), { code: 'ENOSPC', syscall: 'write' });
    vi.spyOn(Object.getPrototypeOf(file), 'write').mockResolvedValueOnce({ bytesWritten: 1 }).mockRejectedValue(full);
    await expectLoads(setUp(), 'no space left');
  });
});

describe('a copy is kept only if it saves work:', () => {
  const shapes = [[1024, 512]];

  function inBfloat16() {
    const { values } = decodeSafetensors(weightsOf(shapes)).arrays['layers.0.weight'];
    const halves = Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16);
    const header = toBytes({
      'layers.0.weight': { dtype: 'BF16', shape: shapes[0], data_offsets: [0, halves.byteLength] },
      'layers.0.bias': { dtype: 'BF16', shape: [1024], data_offsets: [halves.byteLength, halves.byteLength + 2048] },
    });
    const parts = [BigUint64Array.of(BigInt(header.length)), header, halves, new Uint16Array(1024)];
    return Buffer.concat(parts.map(({ buffer }) => new Uint8Array(buffer)));
  }

  test.each([
    ['float32 as bf16', 1, () => ({ shapes }), { dtype: 'bf16' }],
    ['float32 as f32', 0, () => ({ shapes }), { dtype: 'f32' }],
    ['bfloat16 as bf16', 0, () => ({ shapes, weights: inBfloat16() }), { dtype: 'bf16' }],
    ['bfloat16 as f32', 0, () => ({ shapes, weights: inBfloat16() }), { dtype: 'f32' }],
    ['a tiny model', 0, () => ({ shapes: [[2, 3]] }), {}],
  ])('%s has %d', async (_, count, model, options) => {
    const { start, expected, copies } = setUp(model());
    expect([(await start(options)).outputs, copies().length]).toEqual([await expected(options), count]);
  });
});

test('a language model has the same ID from its copy, and a warm start reads none of its weights', async () => {
  const files = tinyFiles('llama');
  const { arrays } = decodeSafetensors(files['model.safetensors']);
  const table = { shape: [9000, 12], values: new Float32Array(9000 * 12).map((_, at) => Math.sin(at)) };
  const model = folderWith({
    ...Object.fromEntries(Object.entries(files).map(([name, contents]) => [name, toBytes(contents)])),
    'config.json': toBytes({ ...files['config.json'], vocab_size: 9000 }),
    'model.safetensors': encodeSafetensors({ ...arrays, 'model.embed_tokens.weight': table, 'lm_head.weight': table }),
  });
  const cache = folderWith();
  async function start(dtype) {
    const opened = await openModelFiles(model, { cache });
    const read = vi.spyOn(opened, 'read');
    using loaded = await loadLanguageModel(opened, { dtype });
    return [loaded.id, read.mock.calls.some(([path]) => path === 'model.safetensors')];
  }
  const [id] = await start('f32');
  expect([await start('int8'), await start('int8')]).toEqual([
    [id, true],
    [id, false],
  ]);
});
