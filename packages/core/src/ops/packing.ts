// The bytes of a stored weight. `c/stored.h` in @vtg/kernels reads the same layout, on every processor.
//
// float32 and bfloat16 are row-major. int8 is cut into panels of 16 rows, whose columns are padded with zeros to blocks
// of 64. Each block of a row is rotated by the Hadamard matrix, which spreads an outlier over 64 values, so that one
// scale serves a whole row (Ashkboos et al., 2024, "QuaRot"). A panel holds:
//
//   float32 [16]             each row's scale
//   int32   [16]             each row's sum
//   int8    [blocks][16][16][4]   byte b of word w of a row is column w + 16 b of that block, and rows are the third axis

import { decodeFloats } from '../io/floats.js';

/** How a {@link StoredWeight} keeps its values: in 4, 2 or 1 bytes each. */
export type WeightType = 'f32' | 'bf16' | 'int8';

export const WEIGHT_TYPES: readonly WeightType[] = ['f32', 'bf16', 'int8'];

/** Changes whenever the layout or the rounding does, so that copies on disk are made again. */
export const PACKING_VERSION = 1;

/** The rows of an int8 panel. */
export const PACKED_ROWS = 16;

const BLOCK = 64;
const PANEL_HEAD_BYTES = 8 * PACKED_ROWS;

const padded = (columns: number): number => BLOCK * Math.ceil(columns / BLOCK);
const panelBytes = (columns: number): number => PANEL_HEAD_BYTES + PACKED_ROWS * padded(columns);

/** Where a column of a panel's first row lies among the panel's values. Each further row is 4 bytes on. */
const placeOf = (column: number): number => (column >> 6) * 1024 + (column & 15) * 64 + ((column >> 4) & 3);

/** The size of a packed matrix. */
export function packedBytes([rows, columns]: readonly [number, number], dtype: WeightType): number {
  if (dtype === 'int8') return Math.ceil(rows / PACKED_ROWS) * panelBytes(columns);
  return rows * columns * (dtype === 'f32' ? 4 : 2);
}

/** Multiplies each block by the Hadamard matrix, two of its six stages at a time. Doing so twice multiplies by 64. */
function rotate(row: Float32Array): void {
  for (let gap = 1; gap < BLOCK; gap *= 4) {
    for (let group = 0; group < row.length; group += 4 * gap) {
      for (let at = group; at < group + gap; at++) {
        const sum = row[at] + row[at + gap];
        const difference = row[at] - row[at + gap];
        const laterSum = row[at + 2 * gap] + row[at + 3 * gap];
        const laterDifference = row[at + 2 * gap] - row[at + 3 * gap];
        row[at] = sum + laterSum;
        row[at + gap] = difference + laterDifference;
        row[at + 2 * gap] = sum - laterSum;
        row[at + 3 * gap] = difference - laterDifference;
      }
    }
  }
}

/** Writes a rotated row as whole numbers from -127 to 127, and gives their step and their sum. */
function quantize(row: Float32Array, levels: Int8Array): [step: number, sum: number] {
  let top = 0;
  for (let at = 0; at < row.length; at++) top = Math.max(top, Math.abs(row[at]));
  const inverse = top > 0 ? 127 / top : 0;
  let sum = 0;
  for (let at = 0; at < row.length; at++) {
    const level = Math.floor(row[at] * inverse + 0.5) | 0;
    levels[placeOf(at)] = level;
    sum += level;
  }
  return [top / 127, sum];
}

function packInt8(values: Float32Array, columns: number): Uint8Array {
  const rows = values.length / columns;
  const { buffer } = new Uint8Array(packedBytes([rows, columns], 'int8'));
  const [levels, head] = [new Int8Array(buffer), new DataView(buffer)];
  const rotated = new Float32Array(padded(columns));
  for (let row = 0; row < rows; row++) {
    rotated.fill(0, columns).set(values.subarray(row * columns, (row + 1) * columns));
    rotate(rotated);
    const start = Math.floor(row / PACKED_ROWS) * panelBytes(columns) + 4 * (row % PACKED_ROWS);
    const [step, sum] = quantize(rotated, levels.subarray(start + PANEL_HEAD_BYTES));
    head.setFloat32(start, step / BLOCK, true);
    head.setInt32(start + 4 * PACKED_ROWS, sum, true);
  }
  return new Uint8Array(buffer);
}

function unpackInt8(bytes: Uint8Array, [rows, columns]: readonly [number, number]): Float32Array {
  const levels = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  const head = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [values, rotated] = [new Float32Array(rows * columns), new Float32Array(padded(columns))];
  for (let row = 0; row < rows; row++) {
    const start = Math.floor(row / PACKED_ROWS) * panelBytes(columns) + 4 * (row % PACKED_ROWS);
    for (let at = 0; at < rotated.length; at++) rotated[at] = levels[start + PANEL_HEAD_BYTES + placeOf(at)];
    rotate(rotated);
    const scale = head.getFloat32(start, true);
    for (let at = 0; at < columns; at++) values[row * columns + at] = rotated[at] * scale;
  }
  return values;
}

/** Rounds to the nearest bfloat16, and a tie to the even one. */
function packBfloat16(values: Float32Array): Uint8Array {
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const halves = new Uint16Array(values.length);
  for (let at = 0; at < bits.length; at++)
    halves[at] = Number.isNaN(values[at]) ? 0x7fc0 : (bits[at] + 0x7fff + ((bits[at] >>> 16) & 1)) >>> 16;
  return new Uint8Array(halves.buffer);
}

/**
 * Packs rows of `columns` values into new bytes. A matrix may be packed in parts that follow one another, if each but
 * the last has a multiple of {@link PACKED_ROWS} rows.
 */
export function packRows(values: Float32Array, columns: number, dtype: WeightType): Uint8Array {
  if (dtype === 'int8') return packInt8(values, columns);
  return dtype === 'bf16' ? packBfloat16(values) : new Uint8Array(values.slice().buffer);
}

/** The values that packed bytes stand for, row-major. */
export function unpackRows(bytes: Uint8Array, shape: readonly [number, number], dtype: WeightType): Float32Array {
  return dtype === 'int8' ? unpackInt8(bytes, shape) : decodeFloats(bytes, dtype === 'f32' ? 'float32' : 'bfloat16');
}
