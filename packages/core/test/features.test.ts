import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { decodeSafetensors, encodeSafetensors, joinFeatures } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';

const fixtures = join(import.meta.dirname, 'fixtures/arrays');
const bytesOf = (name) => readFileSync(join(fixtures, name));
const matrix = Float32Array.from({ length: 15 }, (_, i) => i / 4 - 1);
const stored = (shape, values) => encodeSafetensors({ x: { shape, values: Float32Array.from(values) } });
const read = async (path, video, options) => (await openFeatures(path, { step: 1, ...options })).read(video);

describe('what NumPy, h5py and safetensors save', () => {
  const good = readdirSync(join(fixtures, 'good'));

  test.each(good)('%s reads as the same matrix', async (file) => {
    expect(await read(join(fixtures, 'good'), parse(file).name)).toEqual({
      values: matrix,
      steps: 5,
      dim: 3,
      step: 1,
      duration: 5,
    });
  });

  test.each(good)('%s is refused by name when it is cut off', async (file) => {
    const bytes = bytesOf(`good/${file}`);
    for (const length of [0, 5, 40, bytes.length - 3]) {
      const folder = folderWith({ [file]: bytes.subarray(0, length) });
      await expect(read(folder, parse(file).name)).rejects.toThrow(
        new RegExp(`${file}: the file is (truncated|empty)`),
      );
    }
  });

  test.each(['all.npz', 'all.safetensors', 'all.hdf5'])('%s holds many videos', async (file) => {
    expect((await read(join(fixtures, file), 'a')).values).toEqual(matrix);
    expect((await read(join(fixtures, file), 'b', { array: 'c3d_features' })).values).toEqual(matrix.map((x) => -x));
    await expect(read(join(fixtures, file), 'c')).rejects.toThrow(
      'has no features for video "c". Its entries look like: a, b',
    );
  });

  test.each([
    ['two', 'two.npz: several arrays could be meant, so choose one by name: rgb is [5, 3], flow is [5, 3]'],
    ['nan', 'nan.npy: row 2, column 1 is NaN'],
    ['overflow', 'overflow.npy: row 0, column 0 is -Infinity'],
    ['integers', 'its array holds no floats'],
    ['vector', 'it needs a [steps, width] or [steps, tokens, width] array of floats: its array is [5]'],
    ['feature-maps', 'its array is [2, 3, 4, 2]'],
    ['no-rows', 'the array is empty: [0, 3]'],
    ['odd-float', 'x holds 16-bit floats of an unusual layout'],
    ['lzf', 'lzf.h5: it uses a compression other than gzip'],
  ])('%s is refused', (video, message) => expect(read(join(fixtures, 'bad'), video)).rejects.toThrow(message));

  test('a flipped bit in an .npz is found', async () => {
    const bytes = bytesOf('good/stored.npz');
    bytes[bytes.indexOf('\n') + 20] ^= 1;
    await expect(read(folderWith({ 'a.npz': bytes }), 'a')).rejects.toThrow('damaged');
  });

  test('an array is chosen by option or by features.json', async () => {
    const folder = folderWith({
      'a.npz': bytesOf('bad/two.npz'),
      'features.json': '\ufeff{"version": 1, "array": "rgb"}',
    });
    expect((await read(folder, 'a')).values[0]).toBe(-1);
    expect((await read(folder, 'a', { array: 'flow' })).values[0]).toBe(1);
    await expect(read(folder, 'a', { array: 'depth' })).rejects.toThrow('no array named "depth", only: rgb, flow');
  });
});

test('safetensors round-trips any arrays and metadata', () => {
  const array = fc.array(fc.nat(3), { maxLength: 3 }).chain((shape) => {
    const size = shape.reduce((a, b) => a * b, 1);
    return fc.float32Array({ minLength: size, maxLength: size }).map((values) => ({ shape, values }));
  });
  const names = fc.string({ unit: 'grapheme' }).map((name) => `x${name}`);
  fc.assert(
    fc.property(fc.dictionary(names, array), fc.dictionary(names, names), (arrays, metadata) => {
      expect(decodeSafetensors(encodeSafetensors(arrays, metadata))).toEqual({ arrays, metadata });
    }),
  );
});

describe('the time base', () => {
  const files = { 'a.npy': bytesOf('good/npy32.npy') };

  test('comes from features.json, else from the option, else from the duration', async () => {
    const described = folderWith({ ...files, 'features.json': '{"version": 1, "step": 2, "encoder": "clip"}' });
    expect(await read(described, 'a', { step: 3 })).toMatchObject({ step: 2, duration: 10, encoder: 'clip' });
    expect(await read(folderWith(files), 'a', { step: 3 })).toMatchObject({ step: 3, duration: 15 });
    const bare = await openFeatures(folderWith(files));
    expect(await bare.read('a', 20)).toMatchObject({ step: 4, duration: 20 });
    await expect(bare.read('a')).rejects.toThrow('has no duration');
  });

  test.each([
    ['{"version": 3}', 'Upgrade vtg'],
    ['{"step": 1}', 'must be a number from 1 to 2, but it has none'],
    ['{"version": 1, "step": 0}', 'step: '],
    ['{"version": 1, "fps": 2}', '"fps"'],
    ['{"version": 1', 'features.json: '],
  ])('a features.json of %s is refused', (json, message) =>
    expect(openFeatures(folderWith({ ...files, 'features.json': json }))).rejects.toThrow(message),
  );
});

test('a wrong width, a name used twice and a missing or empty folder are named', async () => {
  const npy = bytesOf('good/npy32.npy');
  const folder = folderWith({ 'a.npy': npy, 'b.safetensors': stored([1, 2], [1, 2]), 'c.npy': npy, 'c.npz': npy });
  const store = await openFeatures(folder, { step: 1 });
  await store.read('a');
  await expect(store.read('b')).rejects.toThrow(/b.safetensors: the width is 2, but .*a.npy has 3/);
  await expect(store.read('c')).rejects.toThrow('c.npz has the same name');
  await expect(store.read('../a')).rejects.toThrow('has no features for video "../a"');
  await expect(openFeatures(join(folder, 'none'))).rejects.toThrow('none: no such file or folder');
  await expect(openFeatures(folderWith())).rejects.toThrow('has no feature files');
});

test('joined features are resampled to the steps of the first', async () => {
  const open = (values, step) =>
    openFeatures(folderWith({ 'a.safetensors': stored([values.length, 1], values) }), { step });
  const joined = joinFeatures([await open([1, 2, 3], 2), await open([10, 20, 30, 40, 50], 1), await open([7, 9], 3)]);
  expect(await joined.read('a')).toMatchObject({
    values: Float32Array.of(1, 15, 7, 2, 35, 8, 3, 50, 9),
    dim: 3,
    step: 2,
  });
});
