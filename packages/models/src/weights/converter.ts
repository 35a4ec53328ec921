import * as tf from '@tensorflow/tfjs';
import type { WeightType } from '@vtg/core';
import {
  BYTES_PER_FLOAT,
  countOf,
  decodeFloats,
  type FloatType,
  naming,
  openSafetensors,
  PACKED_ROWS,
  packRows,
} from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import type { ModelFiles } from '../hub/model-files.js';
import { weightFiles } from './files.js';
import { samplingOf } from './sample.js';
import type { Slot } from './slots.js';

/** A weight is read in parts of about this many values. */
const PART_VALUES = 2 ** 19;

/** The types whose packed bytes are those of a safetensors file. */
const AS_IN_FILES: Partial<Record<WeightType, FloatType>> = { f32: 'float32', bf16: 'bfloat16' };

/** Where a weight lies in a model's files. */
interface Origin {
  readonly file: string;
  readonly type: FloatType;
  readonly start: number;
}

/** The names that a weight may have in the files, from its path in the network. */
export type NamesOf = (path: string) => readonly string[];

/** Takes a part of a weight's packed bytes. They are its own only until it returns. */
export type PartWriter = (part: Uint8Array, offset: number) => void | Promise<void>;

/** Reads a network's weights from a model's files, and packs each in its slot's type. It holds one part at a time. */
export class Converter {
  /** Serves every part in turn. A new buffer for each would keep the garbage collector busy. */
  private room = new Uint8Array(0);

  private constructor(
    private readonly files: ModelFiles,
    private readonly origins: ReadonlyMap<Slot, Origin>,
    private readonly signal?: AbortSignal,
  ) {}

  /** Downloads the files, and checks that they have a weight for each slot. */
  static async open(
    files: ModelFiles,
    slots: readonly Slot[],
    namesOf: NamesOf,
    signal?: AbortSignal,
  ): Promise<Converter> {
    const paths = await weightFiles(files);
    await files.download(paths, signal);
    const shards = await Promise.all(
      paths.map((path) => naming(path, () => openSafetensors(files, path), 'MODEL_UNAVAILABLE')),
    );
    const entries = new Map(
      shards.flatMap((shard, at) => [...shard.entries].map(([name, entry]) => [name, { ...entry, file: paths[at] }])),
    );
    function originOf({ path, shape: wanted }: Slot): Origin {
      const name = namesOf(path).find((one) => entries.has(one)) ?? namesOf(path)[0];
      const entry = entries.get(name);
      if (!entry) throw new VtgError('MODEL_UNAVAILABLE', `the weight ${name} is not in ${paths.join(' or ')}.`);
      const { type, shape } = entry;
      if (type && tf.util.arraysEqual(shape, [...wanted])) return { ...entry, type };
      const found = type ? `is [${shape.join(', ')}]` : 'holds none';
      throw new VtgError(
        'MODEL_UNAVAILABLE',
        `the weight ${name} must hold [${wanted.join(', ')}] floats, but ${found}.`,
      );
    }
    return new Converter(files, new Map(slots.map((slot) => [slot, originOf(slot)])), signal);
  }

  /** Whether any matrix is rounded to another type than its file has. */
  get rounds(): boolean {
    return [...this.origins].some(([{ dtype }, { type }]) => dtype !== 'f32' && AS_IN_FILES[dtype] !== type);
  }

  /** Passes a weight's packed bytes to `write` in order, and gives its sample. */
  async convert(slot: Slot, write: PartWriter): Promise<Float32Array<ArrayBuffer>> {
    const origin = this.origins.get(slot) as Origin;
    const { type } = origin;
    const [size, width] = [countOf(slot.shape), BYTES_PER_FLOAT[type]];
    const columns = slot.isStored ? size / slot.shape[0] : 1;
    const partValues = Math.ceil(PART_VALUES / (PACKED_ROWS * columns)) * PACKED_ROWS * columns;
    const { count, stride } = samplingOf(size);
    const sample = new Uint8Array(count * width);
    for (let first = 0, offset = 0; first < size; first += partValues) {
      const end = Math.min(first + partValues, size);
      const stored = await this.read(origin, first * width, end * width);
      for (let at = Math.ceil(first / stride); at < count && at * stride < end; at++) {
        const start = (at * stride - first) * width;
        sample.set(stored.subarray(start, start + width), at * width);
      }
      const isPacked = AS_IN_FILES[slot.dtype] === type;
      const packed = isPacked ? stored : packRows(decodeFloats(stored, type), columns, slot.dtype);
      await write(packed, offset);
      offset += packed.length;
    }
    return decodeFloats(sample, type) as Float32Array<ArrayBuffer>;
  }

  private async read({ file, start }: Origin, from: number, to: number): Promise<Uint8Array> {
    this.signal?.throwIfAborted();
    if (this.room.length < to - from) this.room = new Uint8Array(to - from);
    const bytes = await this.files.read(file, { start: start + from, end: start + to, into: this.room });
    if (bytes.length === to - from) return bytes;
    throw new VtgError('MODEL_UNAVAILABLE', `${file} was cut short while it was being read.`);
  }
}
