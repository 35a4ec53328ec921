import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import { VtgError } from '@vtg/metrics';

/** The parts of tfjs's wasm instance that we use. They are internal, which is why its version is pinned. */
export interface Heap {
  /** The views are replaced when the heap grows, so never keep one across an allocation. */
  readonly HEAPU8: Uint8Array;
  readonly HEAPU32: Uint32Array;
  readonly HEAPF64: Float64Array;
  readonly asm: { readonly memory?: WebAssembly.Memory };
  _malloc(bytes: number): number;
  _free(address: number): void;
}

/** A cache line, and the width of the widest vector. */
const ALIGNMENT = 64;

/** The heap ends near 4 GiB. The last part is left to tfjs's own kernels, which abort if they cannot allocate. */
export const HEAP_LIMIT = 2 ** 32 - 2 ** 27;

function heapIsFull(bytes: number): VtgError {
  const megabytes = Math.ceil(bytes / 2 ** 20);
  return new VtgError(
    'TOO_LARGE',
    `The 4 GB tensor heap has no room for ${megabytes} MB more. Use a smaller batch, or dispose unused tensors.`,
  );
}

/** Makes the backend's allocator align every tensor, and throw when the heap is full; tfjs would write to address 0. */
export function guardHeap(backend: BackendWasm): Heap {
  const heap = backend.wasm as unknown as Heap;
  // Emscripten's exports replace themselves on first use, which would undo the guard.
  heap._free(heap._malloc(1));
  const { _malloc: malloc, _free: free } = heap;
  const blocks = new Map<number, number>();

  heap._malloc = (bytes: number): number => {
    const block = bytes < HEAP_LIMIT ? malloc(bytes + ALIGNMENT) >>> 0 : 0;
    if (block === 0 || block + bytes > HEAP_LIMIT) {
      free(block);
      throw heapIsFull(bytes);
    }
    const address = Math.ceil(block / ALIGNMENT) * ALIGNMENT;
    if (address !== block) blocks.set(address, block);
    return address;
  };
  heap._free = (address: number): void => {
    const block = blocks.get(address) ?? address;
    blocks.delete(address);
    free(block);
  };
  return heap;
}
