import * as tf from '@tensorflow/tfjs';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import { ON_A_GPU, type WeightMemory } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import type { Heap } from './heap.js';
import { DESCRIPTION_LENGTH, type Host, MOST_PARTS } from './host.js';
import { KERNELS } from './kernel-names.js';
import { type Held, weightMemoryOf } from './weight-memory.js';

type KernelName = (typeof KERNELS)[number];

const KERNEL_NUMBERS = new Map(KERNELS.map((name, number) => [name, number]));

/** A thread is worth using for this much work, counted in elements of a simple elementwise pass. */
const WORK_PER_THREAD = 24_000;

/**
 * Cores differ in speed, and some are shared. So kernels that lose nothing by it are cut into more parts than there are
 * threads, and a quick thread takes more of them.
 */
const FINELY_CUT = new Set<KernelName>(['attention', 'integer_linear', 'round_rows']);
const FINE_PARTS_PER_THREAD = 12;

function partsOf(kernel: KernelName, work: number, { kernels, threads }: Host): number {
  const busy = Math.max(1, Math.min(threads, Math.floor(work / WORK_PER_THREAD)));
  if (busy === 1 || !FINELY_CUT.has(kernel)) return busy;
  const fine = Math.floor(work / (kernels === 'wasm' ? 300_000 : 3_000_000)); // A part should last about 0.1 ms.
  return Math.max(busy, Math.min(fine, FINE_PARTS_PER_THREAD * threads, MOST_PARTS));
}

export type Tensor = tf.TensorInfo;

/**
 * A tensor or host array, with the number of 4-byte elements that the kernel will touch, or a stored weight with its
 * number of bytes. `undefined` is absent.
 */
export type Operand = readonly [Tensor | Float32Array | Int32Array | Held | undefined, number];

export const sizeOf = (shape: readonly number[]): number => shape.reduce((size, length) => size * length, 1);

/** Allocates tensors and calls the C kernels. No buffer reaches C unless it has the size that its caller stated. */
export class Launcher {
  private readonly description = new Float64Array(DESCRIPTION_LENGTH);
  private made: Tensor[] = [];

  constructor(
    private readonly backend: BackendWasm,
    private readonly heap: Heap,
    public host: Host,
  ) {}

  /** Where the present host keeps stored weights. */
  weightMemory(): WeightMemory {
    return weightMemoryOf(this.host, this.heap);
  }

  /** Runs one tfjs kernel, and then frees what it allocated but did not return, also after a throw. */
  scope(compute: () => Tensor | Tensor[]): Tensor | Tensor[] {
    const outer = this.made;
    let result: Tensor | Tensor[] = [];
    this.made = [];
    try {
      result = compute();
      return result;
    } finally {
      for (const tensor of this.made) {
        const returned = Array.isArray(result) ? result.includes(tensor) : result === tensor;
        if (!returned) this.backend.disposeData(tensor.dataId);
      }
      this.made = outer;
    }
  }

  /** A tensor whose values are not set. */
  allocate(shape: number[], dtype: tf.DataType = 'float32'): Tensor {
    const tensor = this.backend.makeOutput(shape, dtype);
    this.made.push(tensor);
    return tensor;
  }

  filled(shape: number[], value: number): Tensor {
    const tensor = this.allocate(shape);
    (this.backend.typedArrayFromHeap(tensor) as Float32Array).fill(value);
    return tensor;
  }

  /** Another tensor on the same memory. Tensors are immutable, so this is as good as a copy. */
  alias({ dataId, dtype }: Tensor, shape: number[]): Tensor {
    const tensor = { dataId, dtype, shape };
    this.backend.incRef(dataId);
    this.made.push(tensor);
    return tensor;
  }

  /**
   * @param work - Decides how many threads help; see `WORK_PER_THREAD`.
   * @param operands - The kernel's buffers, outputs first.
   * @param numbers - Its other arguments. Sizes among them must be the ones that gave the operands' counts.
   */
  run(kernel: KernelName, work: number, operands: readonly Operand[], numbers: readonly number[]): void {
    const { description, host } = this;
    const length = 4 + 2 * operands.length + numbers.length;
    if (length > DESCRIPTION_LENGTH) throw new RangeError(`The ${kernel} kernel got too many arguments.`);
    let at = 4;
    const outside: Uint8Array[] = [];
    for (const [data, count] of operands) {
      const isHeld = data && 'free' in data;
      description[at++] = isHeld ? this.heldAddress(data, outside) : data ? this.address(kernel, data, count) : 0;
      description[at++] = isHeld ? count : data ? 4 * count : 0;
    }
    for (const number of numbers) description[at++] = number;
    description[0] = KERNEL_NUMBERS.get(kernel) as number;
    description[1] = partsOf(kernel, work, host);
    description[2] = operands.length;
    description[3] = numbers.length;
    if (!host.run(this.heap.HEAPU8, description, outside, host.threads)) {
      throw new VtgError('TOO_LARGE', `There is no memory left for the ${kernel} kernel's work. Use a smaller input.`);
    }
  }

  private address(kernel: string, data: Tensor | Float32Array | Int32Array, count: number): number {
    const isTensor = 'dataId' in data;
    const size = isTensor ? sizeOf(data.shape) : data.length;
    if (size !== count || (isTensor && data.dtype !== 'float32')) {
      const found = isTensor ? `${data.dtype} [${data.shape.join(', ')}]` : size;
      throw new RangeError(`The ${kernel} kernel needs ${count} float32 values, but got ${found}.`);
    }
    return isTensor ? this.backend.getMemoryOffset(data.dataId) : this.copyToHeap(data);
  }

  /** A weight that was stored for the native kernels lies outside the heap, so the wasm ones need a copy. */
  private heldAddress(held: Held, outside: Uint8Array[]): number {
    if (!held.view) throw new TypeError(ON_A_GPU);
    return held.address ?? (this.host.allocate ? -outside.push(held.view()) : this.copyToHeap(held.view()));
  }

  private copyToHeap(data: ArrayBufferView): number {
    const address = this.backend.getMemoryOffset(this.allocate([Math.ceil(data.byteLength / 4)]).dataId);
    this.heap.HEAPU8.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
    return address;
  }
}

/** Checks a number that C will use as a size or an index. */
export function wholeNumber(name: string, value: number, least: number, most = 2 ** 30): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new Error(`${name} must be a whole number from ${least} to ${most}, but is ${value}.`);
}

/** The sizes of a tensor's axes, which must be `rank` in number. */
export function axesOf(name: string, { shape }: Tensor, rank: number): number[] {
  tf.util.assert(shape.length === rank, () => `${name} must have ${rank} axes, but is [${shape.join(', ')}].`);
  return shape;
}

/** A tensor seen as rows along its last axis: `[rows, length]`. */
export function asRows({ shape }: Tensor): [number, number] {
  return [sizeOf(shape.slice(0, -1)), shape.at(-1) ?? 1];
}
