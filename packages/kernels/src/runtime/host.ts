/** The instruction set of the C kernels that run. They use its 8-bit products too, where the processor has those. */
export type KernelSet = 'wasm' | 'avx2' | 'avx512' | 'neon';

/** What people call each instruction set. */
export const KERNEL_SETS: Readonly<Record<KernelSet, string>> = {
  wasm: 'wasm SIMD',
  avx2: 'AVX2',
  avx512: 'AVX-512',
  neon: 'NEON',
};

/** Something that runs the C kernels on the tensor heap. */
export interface Host {
  readonly kernels: KernelSet;
  readonly threads: number;
  /** The build as a person would name it, such as `AVX-512 VNNI`. */
  readonly label: string;
  /**
   * Runs the call that `description` holds (see `c/call.h`), and tells whether there was enough scratch memory.
   *
   * @param outside - Inputs that a native host reads in place. Each starts at a multiple of 4 bytes.
   * @param threads - The most that a native host gives the call. Default: one for each part.
   */
  run(heap: Uint8Array, description: Float64Array, outside?: readonly Uint8Array[], threads?: number): boolean;
  /** Zeros outside the heap, at a multiple of 64 bytes. Their `byteOffset` need not be 0. Native hosts only. */
  allocate?(bytes: number): Uint8Array;
  /**
   * A whole file, mapped into memory until the array is collected. Nothing is ever written to the file. Meanwhile it must
   * not be cut short, and Windows may refuse to replace or delete it. Native hosts only.
   */
  map?(path: string): Uint8Array;
}

/** The most doubles that describe one call. */
export const DESCRIPTION_LENGTH = 96;

/** One a core. More than 8 gain little on models of this size. */
export const defaultThreads = (cores: number): number => Math.min(cores, 8);

/** `MAX_PARTS` in `c/hosts/pool.h`. */
export const MOST_PARTS = 256;
