import * as tf from '@tensorflow/tfjs';
import type { WeightType } from './packing.js';

/** A stored weight's packed bytes, where a backend's kernels can read them. */
export interface HeldBytes {
  /** A view, which the backend's next allocation may make stale. Bytes on a GPU have none. */
  view?(): Uint8Array;
  free(): void;
}

/** The memory in which a backend keeps stored weights. */
export interface WeightMemory {
  /** Room for packed bytes, aligned as the kernels like it. */
  allocate(bytes: number): Uint8Array;
  /** A whole file, read only and paged in as it is used. */
  map?(path: string): Uint8Array;
  /** The most bytes that the backend can address, if that may be less than the machine has. */
  readonly limit?: number;
  /** Takes over packed bytes. A backend with no kernels for them lacks this, and keeps float32 tensors instead. */
  hold?(bytes: Uint8Array, shape: readonly [number, number], dtype: WeightType): HeldBytes;
}

const PLAIN: WeightMemory = { allocate: (bytes) => new Uint8Array(bytes) };

/** That of the active backend. `@vtg/kernels` sets it as the backend's `weightMemory`. */
export function weightMemory(): WeightMemory {
  return (tf.backend() as { weightMemory?: WeightMemory }).weightMemory ?? PLAIN;
}
