import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { HostArray } from '../nn/module.js';
import { validate } from '../validate.js';
import { BYTES_PER_FLOAT, countOf, decodeFloats, type FloatType, writeHalves } from './floats.js';

const TYPES = new Map<string, FloatType>([
  ['F16', 'float16'],
  ['BF16', 'bfloat16'],
  ['F32', 'float32'],
  ['F64', 'float64'],
]);

/** The format's own limit. */
const MOST_HEADER_BYTES = 100_000_000;

const size = z.int().nonnegative();
const entrySchema = z.object({ dtype: z.string(), shape: z.array(size), data_offsets: z.tuple([size, size]) });
const headerSchema = z.object({ __metadata__: z.record(z.string(), z.string()).nullish() }).catchall(entrySchema);

/** The contents of a safetensors file. */
export interface Safetensors {
  readonly arrays: Readonly<Record<string, HostArray>>;
  readonly metadata: Readonly<Record<string, string>>;
}

/** Where an array lies in the file. It has no `type` if it does not hold floats. */
export interface Entry {
  readonly type?: FloatType;
  readonly shape: number[];
  readonly start: number;
  readonly end: number;
}

/** Where the header ends, from the file's first 9 bytes. */
export function headerEnd(head: Uint8Array, fileSize: number): number {
  if (fileSize < 10) throw new VtgError('BAD_INPUT', `the file is ${fileSize === 0 ? 'empty' : 'truncated'}.`);
  const length = Number(new DataView(head.buffer, head.byteOffset).getBigUint64(0, true));
  if (length > MOST_HEADER_BYTES || head[8] !== '{'.charCodeAt(0))
    throw new VtgError('BAD_INPUT', 'this is not a safetensors file.');
  if (8 + length > fileSize) throw new VtgError('BAD_INPUT', 'the file is truncated within its header.');
  return 8 + length;
}

function parseJson(header: string): unknown {
  try {
    return JSON.parse(header);
  } catch (cause) {
    throw new VtgError('BAD_INPUT', 'the safetensors header is damaged: it is not valid JSON.', { cause });
  }
}

/** The format forbids arrays that share bytes. With them, a small file could fill the memory. */
function expectDisjoint(entries: ReadonlyMap<string, Entry>): void {
  const inOrder = [...entries].filter(([, { start, end }]) => end > start).sort(([, a], [, b]) => a.start - b.start);
  for (let i = 1; i < inOrder.length; i++) {
    const [[earlier, { end }], [name, { start }]] = [inOrder[i - 1], inOrder[i]];
    if (start < end) throw new VtgError('BAD_INPUT', `the file is damaged: ${earlier} and ${name} overlap.`);
  }
}

/** @param head - The file up to {@link headerEnd}. */
export function parseHeader(
  head: Uint8Array,
  fileSize: number,
): { entries: Map<string, Entry>; metadata: Record<string, string> } {
  const json = parseJson(new TextDecoder().decode(head.subarray(8)));
  const { __metadata__: metadata, ...stored } = validate('the safetensors header is damaged', headerSchema, json);
  const entries = new Map<string, Entry>();
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries(stored)) {
    const [start, end] = offsets.map((offset) => head.length + offset);
    const type = TYPES.get(dtype);
    if (end > fileSize)
      throw new VtgError('BAD_INPUT', `the file is truncated: ${name} ends at byte ${end} of ${fileSize}.`);
    if (type && end - start !== countOf(shape) * BYTES_PER_FLOAT[type]) {
      throw new VtgError(
        'BAD_INPUT',
        `the file is damaged: ${name} is ${type} [${shape.join(', ')}], but has ${end - start} bytes.`,
      );
    }
    entries.set(name, { type, shape, start, end });
  }
  expectDisjoint(entries);
  return { entries, metadata: metadata ?? {} };
}

/** Reads a safetensors file, with float16, bfloat16 and float64 turned into float32. Other arrays are left out. */
export function decodeSafetensors(bytes: Uint8Array): Safetensors {
  const { entries, metadata } = parseHeader(bytes.subarray(0, headerEnd(bytes, bytes.length)), bytes.length);
  const arrays = [...entries].flatMap(([name, { type, shape, start, end }]) =>
    type ? [[name, { shape, values: decodeFloats(bytes.subarray(start, end), type) }] as const] : [],
  );
  return { arrays: Object.fromEntries(arrays), metadata };
}

/** Writes float32 arrays as a safetensors file. */
export function encodeSafetensors(arrays: Safetensors['arrays'], metadata: Safetensors['metadata'] = {}): Uint8Array {
  return encodeWithHalves(arrays, metadata, []);
}

/**
 * Writes a safetensors file, with some arrays as float16.
 *
 * @param halves - Their names. A checksum covers the values as they are read, so those must be rounded already.
 */
export function encodeWithHalves(
  arrays: Safetensors['arrays'],
  metadata: Safetensors['metadata'],
  halves: readonly string[],
): Uint8Array {
  // The wider type comes first, so that every array is aligned.
  const ordered = Object.entries(arrays).sort(([a], [b]) => Number(halves.includes(a)) - Number(halves.includes(b)));
  let length = 0;
  const entries = ordered.map(([name, { shape, values }]) => {
    if (!(values instanceof Float32Array) || values.length !== countOf(shape)) {
      throw new RangeError(`encodeSafetensors: ${name} must be a Float32Array of [${shape.join(', ')}] values.`);
    }
    const [dtype, size] = halves.includes(name) ? ['F16', 2 * values.length] : ['F32', values.byteLength];
    length += size;
    return [name, { dtype, shape, data_offsets: [length - size, length] }] as const;
  });
  const header = new TextEncoder().encode(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
  const dataStart = 8 + 8 * Math.ceil(header.length / 8);
  const bytes = new Uint8Array(dataStart + length).fill(' '.charCodeAt(0), 8, dataStart);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(dataStart - 8), true);
  bytes.set(header, 8);
  for (const [name, { dtype, data_offsets: offsets }] of entries) {
    const [{ values }, start] = [arrays[name], dataStart + offsets[0]];
    if (dtype === 'F16') writeHalves(values, new DataView(bytes.buffer, start));
    else new Float32Array(bytes.buffer, start, values.length).set(values);
  }
  return bytes;
}
