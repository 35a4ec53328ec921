import type { HeldBytes, WeightMemory } from '@vtg/core/internal';
import { HEAP_LIMIT, type Heap } from './heap.js';
import type { Host } from './host.js';

/** A stored weight's bytes: at an address in the wasm memory, or else anywhere outside it. */
export interface Held extends HeldBytes {
  readonly address?: number;
}

function copyIntoHeap(heap: Heap, bytes: Uint8Array): Held {
  const { length } = bytes;
  const address = heap._malloc(length);
  heap.HEAPU8.set(bytes, address);
  return inHeap(heap, address, length);
}

/** Apart from {@link copyIntoHeap}, so that its closures do not keep the original alive. */
const inHeap = (heap: Heap, address: number, length: number): Held => ({
  address,
  view: () => heap.HEAPU8.subarray(address, address + length),
  free: () => heap._free(address),
});

/** Native kernels read a weight where it lies. wasm code can address only its own memory, so there it is copied. */
export function weightMemoryOf(host: Host, heap: Heap): WeightMemory {
  const { allocate, map } = host;
  if (allocate) return { allocate, map, hold: (bytes) => ({ view: () => bytes, free: () => undefined }) };
  return { allocate: (bytes) => new Uint8Array(bytes), limit: HEAP_LIMIT, hold: (bytes) => copyIntoHeap(heap, bytes) };
}
