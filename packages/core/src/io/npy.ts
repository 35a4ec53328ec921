import { VtgError } from '@vtg/metrics';
import type { HostArray } from '../nn/module.js';
import { BYTES_PER_FLOAT, countOf, decodeFloats, type FloatType } from './floats.js';

const MAGIC = [0x93, 0x4e, 0x55, 0x4d, 0x50, 0x59]; // \x93NUMPY
const TYPES = new Map<string, FloatType>([
  ['f2', 'float16'],
  ['f4', 'float32'],
  ['f8', 'float64'],
]);
/** NumPy's own limit. */
const MOST_AXES = 64;

/** Column-major values in row-major order. */
function fromFortranOrder(values: Float32Array, shape: readonly number[]): Float32Array {
  return values.map((_, index) => {
    let [rest, source] = [index, 0];
    for (let axis = shape.length - 1; axis >= 0; rest = Math.floor(rest / shape[axis--])) {
      source = source * shape[axis] + (rest % shape[axis]);
    }
    return values[source];
  });
}

/** Reads NumPy's `.npy` format, versions 1 to 3. An array of anything but floats gives `undefined`. */
export function decodeNpy(bytes: Uint8Array): HostArray | undefined {
  if (bytes.length === 0) throw new VtgError('BAD_INPUT', 'the file is empty.');
  if (!MAGIC.every((byte, at) => at >= bytes.length || bytes[at] === byte))
    throw new VtgError('BAD_INPUT', 'this is not a .npy file.');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const headerStart = bytes[6] === 1 ? 10 : 12;
  const dataStart =
    bytes.length < 12 ? Infinity : headerStart + (bytes[6] === 1 ? view.getUint16(8, true) : view.getUint32(8, true));
  if (bytes.length < dataStart) throw new VtgError('BAD_INPUT', 'the file is truncated within its header.');

  const header = new TextDecoder().decode(bytes.subarray(headerStart, dataStart));
  const sizes = /'shape':\s*\(([\d\s,L]*)\)/.exec(header)?.[1];
  if (sizes === undefined) throw new VtgError('BAD_INPUT', 'the .npy header gives no shape.');
  const [, order, code = ''] = /'descr':\s*'([<>=|])(\w+)'/.exec(header) ?? [];
  const type = TYPES.get(code);
  if (!type) return undefined;

  const shape = (sizes.match(/\d+/g) ?? []).map(Number);
  if (shape.length > MOST_AXES || !shape.every(Number.isSafeInteger)) {
    throw new VtgError('BAD_INPUT', 'the .npy header is damaged: no array has the shape that it gives.');
  }
  const [needed, found] = [countOf(shape) * BYTES_PER_FLOAT[type], bytes.length - dataStart];
  if (found !== needed) {
    const fault = found < needed ? 'truncated' : 'longer than its array';
    throw new VtgError(
      'BAD_INPUT',
      `the file is ${fault}: ${type} [${shape.join(', ')}] takes ${needed} bytes, and it has ${found}.`,
    );
  }
  const values = decodeFloats(bytes.subarray(dataStart), type, order === '>');
  return { shape, values: /'fortran_order':\s*True/.test(header) ? fromFortranOrder(values, shape) : values };
}
