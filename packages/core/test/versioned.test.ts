import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vtg from '@vtg/core';
import {
  decodeVersioned,
  decodeVersionedJson,
  encodeVersioned,
  encodeVersionedJson,
  withChecksum,
} from '@vtg/core/internal';
import { encodeManifest, openFeatures } from '@vtg/core/node';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { folderWith } from '../../../test/scratch.js';
import checkpoint from './fixtures/checkpoint-1.safetensors';
import state from './fixtures/trainer-state-1.safetensors';

const array = (...values) => ({ shape: [1, values.length], values: Float32Array.from(values) });
const first = { name: 'note', key: 'vtg.note', version: 1, schema: z.object({ ms: z.number() }) };
const toSeconds = ({ ms }) => ({ seconds: z.number().parse(ms) / 1000 });
const toSpan = ({ seconds }) => ({ span: [0, seconds] });
const third = {
  ...first,
  version: 3,
  schema: z.object({ span: z.array(z.number()) }),
  migrations: {
    1: ({ document, arrays }) => ({ document: toSeconds(document), arrays: { b: arrays.a } }),
    2: ({ document, arrays }) => ({ document: toSpan(document), arrays }),
  },
};

function outcome(work) {
  try {
    return { value: work() };
  } catch (error) {
    return { error };
  }
}
const refusal = (code, message) => ({ error: { code, message: expect.stringContaining(message) } });
const decoded = (format, bytes) => outcome(() => decodeVersioned(format, bytes));

describe('a binary format', () => {
  const old = (document) => vtg.encodeSafetensors({ a: array(1) }, { 'vtg.note': JSON.stringify(document) });
  const current = encodeVersioned(third, { span: [0, 2] }, { b: array(1) });

  test('opens each earlier version through its migrations, in order', () => {
    const second = encodeVersioned({ ...first, version: 2, schema: z.any() }, { seconds: 2 }, { b: array(1) });
    for (const bytes of [old({ format: 1, ms: 2000 }), second, current])
      expect(decodeVersioned(third, bytes)).toEqual({ document: { span: [0, 2] }, arrays: { b: array(1) } });
  });

  test('asks for an upgrade only if the file is newer', () => {
    expect(decoded(first, current)).toMatchObject(refusal('UNSUPPORTED', 'reads up to 1. Upgrade vtg'));
    for (const format of [0, 1.5, '1', null, undefined])
      expect(decoded(third, old({ format, ms: 1 }))).toMatchObject(refusal('DAMAGED', 'a number from 1 to 3'));
    expect(decoded(third, old({ format: 1 }))).toMatchObject(refusal('DAMAGED', 'not a valid note of version 1'));
    expect(decoded(third, old(null))).toMatchObject(refusal('DAMAGED', 'not a JSON object'));
  });

  test('tells another kind of file from a damaged one', () => {
    const text = new TextEncoder().encode('<!doctype html><title>Sign in</title>');
    expect(decoded(third, text)).toMatchObject(refusal('BAD_INPUT', 'not a safetensors file'));
    expect(decoded(third, checkpoint)).toMatchObject(refusal('BAD_INPUT', 'not a vtg note'));
    expect(decoded(third, new Uint8Array())).toMatchObject(refusal('DAMAGED', 'the file is empty'));
  });

  test('opens after another program has saved it in another order', () => {
    const bytes = encodeVersioned(third, { span: [] }, { a: array(1), b: array(2, 3) });
    const { arrays, metadata } = vtg.decodeSafetensors(bytes);
    const reversed = (named) => Object.fromEntries(Object.entries(named).reverse());
    const again = vtg.encodeSafetensors(reversed(arrays), reversed(metadata));
    expect(again).not.toEqual(bytes);
    expect(decodeVersioned(third, again)).toEqual(decodeVersioned(third, bytes));
  });

  test("notices each flipped bit, in the version and the checksum's key too", () => {
    const whole = decodeVersioned(third, current);
    for (let bit = 0; bit < 8 * current.length; bit++) {
      const { value, error } = decoded(third, current.with(bit >> 3, current[bit >> 3] ^ (1 << (bit & 7))));
      if (value) expect(value).toEqual(whole);
      else expect(error.code, `bit ${bit}`).toBe('DAMAGED');
    }
  });
});

/** A file with one byte changed, its tail zeroed, or its tail cut off. */
const damageTo = (bytes) =>
  fc
    .tuple(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }))
    .chain(([at, mask]) =>
      fc.constantFrom(bytes.with(at, bytes[at] ^ mask), bytes.slice().fill(0, at), bytes.slice(0, at)),
    );

test.each([
  ['checkpoint', vtg.decodeCheckpoint, vtg.encodeCheckpoint(vtg.decodeCheckpoint(checkpoint))],
  ['trainer state', vtg.decodeTrainerState, vtg.encodeTrainerState(vtg.decodeTrainerState(state))],
])('damage to a %s is refused, or changes nothing', (name, decode, bytes) => {
  const whole = decode(bytes);
  fc.assert(
    fc.property(damageTo(bytes), (damaged) => {
      const result = outcome(() => decode(damaged));
      if (result.value) expect(result.value).toEqual(whole);
      else expect(result).toMatchObject(refusal('DAMAGED', `the ${name} is damaged`));
    }),
    { numRuns: 300 },
  );
});

test('damage to features with a checksum is refused by name, or changes nothing', async () => {
  const arrays = { features: array(1, 2, 3, 4, 5, 6, 7, 8) };
  const bytes = vtg.encodeSafetensors(arrays, withChecksum(arrays, { duration: '1.5' }));
  const read = async (file) => (await openFeatures(folderWith({ 'a.safetensors': file }), { step: 2 })).read('a');
  const whole = await read(bytes);
  expect(whole).toMatchObject({ values: arrays.features.values, duration: 1.5 });
  await expect(read(bytes.slice().fill(0, -8))).rejects.toMatchObject(refusal('DAMAGED', 'a.safetensors').error);
  await fc.assert(
    fc.asyncProperty(damageTo(bytes), (damaged) =>
      read(damaged).then(
        (features) => void expect(features).toEqual(whole),
        (error) => void expect(error).toMatchObject({ name: 'VtgError', message: expect.stringContaining('a.safet') }),
      ),
    ),
  );
});

describe('a JSON format', () => {
  const format = { ...third, migrations: { 1: toSeconds, 2: toSpan } };

  test('opens each earlier version, and its own', () => {
    const text = encodeVersionedJson(format, { span: [0, 2] });
    for (const json of [{ version: 1, ms: 2000 }, { version: 2, seconds: 2 }, JSON.parse(text)])
      expect(decodeVersionedJson(format, json)).toEqual({ span: [0, 2] });
    expect(() => encodeVersionedJson(format, { span: 2 })).toThrow('not a valid note: span');
  });

  test.each([
    [{ version: 4 }, 'UNSUPPORTED', 'Upgrade vtg'],
    [{ version: 1 }, 'BAD_INPUT', 'not a valid note of version 1'],
    [{ version: 3 }, 'BAD_INPUT', 'not a valid note: span'],
    [{ span: [] }, 'BAD_INPUT', 'it has none'],
    [[], 'BAD_INPUT', 'expected object'],
  ])('refuses %j', (json, code, message) =>
    expect(outcome(() => decodeVersionedJson(format, json))).toMatchObject(refusal(code, message)),
  );
});

test("a features.json keeps its source's settings", async () => {
  const source = {
    model: 'owner/model@1a2b',
    reads: 'words',
    settings: { pooling: 'cls', passagePrefix: 'passage: ' },
  };
  const text = encodeManifest({ encoder: 'e5', source, step: 2 });
  expect(text).toBe(readFileSync(join(import.meta.dirname, 'fixtures/features-2.json'), 'utf8'));
  const folder = folderWith({ 'features.json': text, 'a.safetensors': vtg.encodeSafetensors({ a: array(1) }) });
  expect(await openFeatures(folder)).toMatchObject({ encoder: 'e5', source, step: 2 });
});
