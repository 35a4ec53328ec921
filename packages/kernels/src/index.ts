/**
 * Fast CPU kernels for TensorFlow.js, native and wasm.
 *
 * @packageDocumentation
 */

import { checkOptions, type FastBackend, type FastBackendOptions, install } from './install.js';
import { findAddon } from './node/addon.js';
import { withoutNewHandlers } from './node/handlers.js';
import { loadNativeHost } from './node/native-host.js';
import { nodePlatform } from './node/node-platform.js';

export { useCpuBackend } from './cpu.js';
export type { FastBackend, FastBackendOptions } from './install.js';
export type { KernelSet } from './runtime/host.js';

/**
 * Makes tfjs's wasm backend the active one, and puts the fastest kernels that run here on it: native ones in Node on
 * a processor with AVX2 or NEON, and wasm SIMD ones elsewhere. Call it before making any tensor.
 */
export async function useFastBackend(options: FastBackendOptions = {}): Promise<FastBackend> {
  checkOptions(options);
  const native = loadNativeHost(findAddon(import.meta.url), options);
  return withoutNewHandlers(() => install({ ...options, wasmPath: undefined }, native, nodePlatform()));
}
