import * as tf from '@tensorflow/tfjs';
import type { HostArray } from '../nn/module.js';
import { expectChoice, expectCounts } from './expect.js';
import { runFused } from './fused.js';
import { packedBytes, packRows, unpackRows, WEIGHT_TYPES, type WeightType } from './packing.js';
import { tidy } from './tidy.js';
import { type HeldBytes, weightMemory } from './weight-memory.js';

/** With more columns, a sum of int8 products could overflow 32 bits. */
const MOST_INT8_COLUMNS = 2 ** 17;

/** Why a weight whose bytes have no view cannot serve the active backend. */
export const ON_A_GPU = 'StoredWeight: this weight is on a GPU that is not the active backend. Load it again.';

function expectMatrix(shape: readonly number[], dtype: WeightType): asserts shape is readonly [number, number] {
  expectChoice('StoredWeight', 'dtype', dtype, WEIGHT_TYPES);
  if (shape.length !== 2) throw new RangeError(`StoredWeight: it must be a matrix, but is [${shape.join(', ')}].`);
  expectCounts('StoredWeight', { rows: shape[0], columns: shape[1] });
  if (dtype === 'int8' && shape[1] > MOST_INT8_COLUMNS)
    throw new RangeError(`StoredWeight: int8 takes up to ${MOST_INT8_COLUMNS} columns, but there are ${shape[1]}.`);
}

/**
 * A frozen matrix that {@link linear} and {@link embedding} take in place of a tensor. It is no tensor: it gets no
 * gradient, is not among a module's parameters, and outlives any `tidy` until it is disposed.
 *
 * With `int8`, the native and wasm kernels round the input of `linear` to 8 bits too, row by row, and multiply whole
 * numbers. That moves a result by about 1% of its typical size, or by 2% with relaxed SIMD, whose inputs have 7 bits.
 * WebGPU keeps the 8 bits and multiplies in float32. tfjs's own backends keep the matrix as float32.
 *
 * @example
 * const weight = StoredWeight.from({ shape: [2, 16], values: new Float32Array(32).fill(0.5) }, 'int8');
 * linear(video.values, weight).shape; // [2, 9, 2]
 * weight.dispose();
 */
export class StoredWeight implements Disposable {
  /** `[rows, columns]`. */
  readonly shape: readonly [number, number];
  readonly dtype: WeightType;
  // These are #private so that `tidy`, which looks through every field of its result, does not walk the bytes.
  #held?: HeldBytes;
  #widened?: tf.Tensor2D;

  /** @internal Takes over bytes from `packRows`, which must not change afterwards. */
  constructor(shape: readonly [number, number], dtype: WeightType, bytes: Uint8Array) {
    expectMatrix(shape, dtype);
    const size = packedBytes(shape, dtype);
    if (bytes.length !== size)
      throw new RangeError(`StoredWeight: ${dtype} [${shape.join(', ')}] takes ${size} bytes, not ${bytes.length}.`);
    this.shape = [...shape];
    this.dtype = dtype;
    this.#held = weightMemory().hold?.(bytes, shape, dtype);
    if (!this.#held) this.#widened = tf.keep(this.#widen(bytes));
  }

  /** Stores a `[rows, columns]` array on the active backend, rounded to `dtype`. */
  static from({ shape, values }: HostArray, dtype: WeightType): StoredWeight {
    expectMatrix(shape, dtype);
    if (values.length !== shape[0] * shape[1])
      throw new RangeError(`StoredWeight: ${values.length} values do not fill [${shape.join(', ')}].`);
    const packed = packRows(values, shape[1], dtype);
    const bytes = weightMemory().allocate(packed.length);
    bytes.set(packed);
    return new StoredWeight(shape, dtype, bytes);
  }

  /** @internal The packed bytes, unless the weight is kept as a tensor or has been disposed. */
  get held(): HeldBytes | undefined {
    return this.#held;
  }

  /** Its values as a new float32 tensor. */
  toTensor(): tf.Tensor2D {
    const [held, widened] = [this.#held, this.#widened];
    if (held?.view) return this.#widen(held.view());
    if (held) {
      const ids = Array.from({ length: this.shape[0] }, (_, row) => row);
      return runFused('VtgStoredRows', {}, { weight: this, ids }, (): tf.Tensor2D => {
        throw new TypeError(ON_A_GPU);
      });
    }
    if (widened) return tidy(() => tf.clone(widened));
    throw new TypeError('StoredWeight: this weight has been disposed.');
  }

  dispose(): void {
    this.#held?.free();
    this.#widened?.dispose();
    this.#held = this.#widened = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #widen(bytes: Uint8Array): tf.Tensor2D {
    return tf.tensor2d(unpackRows(bytes, this.shape, this.dtype), [...this.shape]);
  }
}

/** Tells a stored weight from a tensor, also one from another copy of this package. */
export function isStored(weight: tf.Tensor | StoredWeight): weight is StoredWeight {
  return 'held' in weight;
}
