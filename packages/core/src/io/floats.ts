import { f16round, getFloat16, setFloat16 } from '@petamoriken/float16';
import { VtgError } from '@vtg/metrics';

/** The ways in which files store a float. */
export type FloatType = 'float16' | 'bfloat16' | 'float32' | 'float64';

export const BYTES_PER_FLOAT: Record<FloatType, number> = { float16: 2, bfloat16: 2, float32: 4, float64: 8 };

let halves: Float32Array | undefined;

/** Every float16 by its bits. A look-up is ten times faster than a conversion. */
function halfTable(): Float32Array {
  const view = new DataView(Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits).buffer);
  return new Float32Array(2 ** 16).map((_, bits) => getFloat16(view, 2 * bits, true));
}

/** Stored floats as a new float32 array. Like wasm and tfjs, it takes the machine to be little-endian. */
export function decodeFloats(stored: Uint8Array, type: FloatType, bigEndian = false): Float32Array {
  const bytes = new Uint8Array(stored); // An aligned copy.
  const width = BYTES_PER_FLOAT[type];
  if (bigEndian) for (let at = 0; at < bytes.length; at += width) bytes.subarray(at, at + width).reverse();
  if (type === 'float32') return new Float32Array(bytes.buffer);
  if (type === 'float64') return new Float32Array(new Float64Array(bytes.buffer));
  const bits = new Uint16Array(bytes.buffer);
  if (type === 'bfloat16') {
    const widened = new Uint32Array(bits.length);
    for (let i = 0; i < bits.length; i++) widened[i] = bits[i] << 16;
    return new Float32Array(widened.buffer);
  }
  halves ??= halfTable();
  const table = halves;
  const values = new Float32Array(bits.length);
  for (let i = 0; i < bits.length; i++) values[i] = table[bits[i]];
  return values;
}

/** The largest float16. */
const LARGEST_HALF = 65_504;

/** Rounds values to half precision, in place. One that it cannot hold is an error. */
export function roundToHalf(values: Float32Array): Float32Array {
  for (let i = 0; i < values.length; i++) {
    const rounded = f16round(values[i]);
    if (!Number.isFinite(rounded))
      throw new VtgError('UNSUPPORTED', `a value is ${values[i]}, and half precision holds at most ±${LARGEST_HALF}.`);
    values[i] = rounded;
  }
  return values;
}

/** Writes values as little-endian float16. */
export function writeHalves(values: Float32Array, into: DataView): void {
  for (let i = 0; i < values.length; i++) setFloat16(into, 2 * i, values[i], true);
}

export const countOf = (shape: readonly number[]): number => shape.reduce((count, size) => count * size, 1);

/** The place of the first value that is NaN or infinite, or -1. */
export function firstNonFinite(values: Float32Array): number {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return i;
  return -1;
}
