/** The build of the C kernels that runs. */
export type KernelSet = 'wasm' | 'avx2' | 'avx512';

/** Something that runs the C kernels on the tensor heap. */
export interface Host {
  readonly kernels: KernelSet;
  readonly threads: number;
  /** Runs the call that `description` holds (see `c/call.h`), and tells whether there was enough scratch memory. */
  run(heap: Uint8Array, description: Float64Array): boolean;
}

/** The most doubles that describe one call. */
export const DESCRIPTION_LENGTH = 96;
