import { ok } from 'node:assert';
import { decodeNpy } from '../../packages/core/src/io/npy.js';
import { decodeSafetensors } from '../../packages/core/src/io/safetensors.js';
import type { HostArray } from '../../packages/core/src/nn/module.js';
import type { Target } from './fuzzer.js';
import { seedFiles } from './seed-files.js';

const FIXTURES = 'packages/core/test/fixtures/arrays';

function expectWhole({ shape, values }: HostArray): void {
  ok(
    shape.every((size) => Number.isSafeInteger(size) && size >= 0),
    'a size is no whole number',
  );
  ok(values.length === shape.reduce((count, size) => count * size, 1), 'the values do not fill the shape');
}

/** For a file whose header follows its own length, a little-endian number of `width` bytes at `offset`. */
function reframe(input: string, change: (header: string) => string, offset: number, width: number): string {
  const start = offset + width;
  const end = start + [...input.slice(offset, start)].reduceRight((sum, byte) => sum * 256 + byte.charCodeAt(0), 0);
  const header = change(input.slice(start, end));
  const length = Buffer.alloc(8);
  length.writeUInt32LE(header.length);
  return input.slice(0, offset) + length.toString('latin1', 0, width) + header + input.slice(end);
}

export const npy: Target = {
  seeds: () => seedFiles(FIXTURES, /\.npy$/i),
  pieces: "'descr':|'shape':|'fortran_order':|True|False|<f2|>f4|=f8|f2|f4|f8|<i8|O|()|(0,)|1, |0, |3L".split('|'),
  reframe: (input, change) => reframe(input, change, 8, input[6] === '\x01' ? 2 : 4),
  parse(input) {
    const array = decodeNpy(input);
    if (array) expectWhole(array);
    return array ? `${array.shape.length} axes, ${array.values.length} values` : 'no floats';
  },
};

export const safetensors: Target = {
  seeds: () => seedFiles(FIXTURES, /\.safetensors$/),
  pieces: [
    ...'dtype shape data_offsets __metadata__ F16 BF16 F32 F64 I64 BOOL 1, 0, "__metadata__":null,'.split(' '),
    '"a1":{"dtype":"F32","shape":[2],"data_offsets":[0,8]},',
    '"b1":{"dtype":"F16","shape":[0,3],"data_offsets":[0,0]},',
  ],
  reframe: (input, change) => reframe(input, change, 0, 8),
  parse(input) {
    const { arrays, metadata } = decodeSafetensors(input);
    const list = Object.values(arrays);
    list.forEach(expectWhole);
    ok(list.reduce((count, { values }) => count + values.length, 0) <= input.length / 2, 'more values than bytes hold');
    ok(
      Object.values(metadata).every((value) => typeof value === 'string'),
      'metadata is not text',
    );
    return `${list.length} arrays, ${list[0]?.shape.length} axes, ${Object.keys(metadata).length} notes`;
  },
};
