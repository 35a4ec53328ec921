import { checkOptions, type FastBackend, type FastBackendOptions, install } from './install.js';
import { webPlatform } from './threads/web-platform.js';

export { useCpuBackend } from './cpu.js';
export type { FastBackend, FastBackendOptions } from './install.js';
export type { KernelSet } from './runtime/host.js';

/** The browser's form of `useFastBackend`, which bundlers pick by the `browser` condition. */
export async function useFastBackend(options: FastBackendOptions = {}): Promise<FastBackend> {
  checkOptions(options);
  return install(options, 'the native kernels need Node', webPlatform());
}
