import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { FastBackendOptions, NativeChoice } from '../install.js';

/** The instruction sets, by the level that `c/hosts/addon.c` gives them. */
const LEVELS = { avx2: 1, avx512: 2 };

/** More threads than this gain little on models of this size. */
const MOST_DEFAULT_THREADS = 8;

interface Addon {
  /** The best that this processor has. */
  readonly level: number;
  run(heap: Uint8Array, description: Float64Array, level: number): boolean;
}

/** Loads the addon at `path`, or says why it cannot run. */
export function loadNativeHost(path: string, options: FastBackendOptions): NativeChoice {
  if (options.kernels === 'wasm') return 'that is what was asked for';
  if (process.platform !== 'linux' || process.arch !== 'x64') return 'the native kernels are for Linux x64 only';
  if (!existsSync(path)) return 'this copy was built without a C compiler';
  const module = { exports: {} };
  try {
    process.dlopen(module, path);
  } catch (error) {
    return `the native kernels did not load (${(error as Error).message})`;
  }
  const addon = module.exports as Addon;
  const { kernels = addon.level === LEVELS.avx512 ? 'avx512' : 'avx2' } = options;
  const level = LEVELS[kernels];
  if (level > addon.level) return `this processor has no ${kernels === 'avx2' ? 'AVX2' : 'AVX-512'}`;
  const { threads = Math.min(availableParallelism(), MOST_DEFAULT_THREADS) } = options;
  return { kernels, threads, run: (heap, description) => addon.run(heap, description, level) };
}
