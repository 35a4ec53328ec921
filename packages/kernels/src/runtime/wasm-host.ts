import { VtgError } from '@vtg/metrics';

/// <reference path="./wasm.d.ts" />
import type { Heap } from './heap.js';
import { DESCRIPTION_LENGTH, type Host } from './host.js';
import bytes from './kernels.wasm';

/** No kernel recurses, and the largest frame is under 2 KB. */
const STACK_BYTES = 2 ** 16;

/** Scratch memory up to this size is kept between calls. */
const KEPT_SCRATCH_BYTES = 2 ** 20;

interface Exports {
  run(description: number): number;
  __stack_pointer: WebAssembly.Global;
}

/** Instantiates the wasm kernels inside tfjs's own memory, so that tensors are never copied. */
export async function loadWasmHost(heap: Heap): Promise<Host> {
  const { memory } = heap.asm;
  if (!memory) {
    throw new VtgError(
      'SETUP',
      'tfjs has already loaded its threaded wasm build. Call useFastBackend() before any use of tfjs.',
    );
  }
  const kept = heap._malloc(KEPT_SCRATCH_BYTES);
  let borrowed = 0;
  const scratch = (floats: number): number => {
    if (4 * floats <= KEPT_SCRATCH_BYTES) return kept;
    try {
      borrowed = heap._malloc(4 * floats);
    } catch {
      // An exception must not unwind the kernel's stack. The kernel reports the failure.
    }
    return borrowed;
  };
  const { instance } = await WebAssembly.instantiate(bytes, { env: { memory, scratch } });
  const { run, __stack_pointer: stackPointer } = instance.exports as unknown as Exports;
  stackPointer.value = heap._malloc(STACK_BYTES) + STACK_BYTES;
  const address = heap._malloc(8 * DESCRIPTION_LENGTH);

  return {
    kernels: 'wasm',
    threads: 1,
    run(_: Uint8Array, description: Float64Array): boolean {
      heap.HEAPF64.set(description, address / 8);
      const succeeded = run(address) !== 0;
      if (borrowed) heap._free(borrowed);
      borrowed = 0;
      return succeeded;
    },
  };
}
