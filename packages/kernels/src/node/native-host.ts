import { availableParallelism } from 'node:os';
import type { FastBackendOptions, NativeChoice } from '../install.js';
import { defaultThreads, type Host, KERNEL_SETS } from '../runtime/host.js';
import { loadAddon } from './addon.js';
import { allocateAligned, mapFile } from './native-memory.js';

/** Every build in the addon at `path` that this processor can run, slowest first, or the reason why there is none. */
export function loadNativeHosts(path: string | undefined, threads: number): Host[] | string {
  const addon = loadAddon(path);
  if (typeof addon === 'string') return addon;
  if (addon.builds.length === 0) return 'this processor has no AVX2';
  const allocate = (bytes: number): Uint8Array => allocateAligned(addon, bytes);
  const map = (file: string): Uint8Array => mapFile(addon, file);
  return addon.builds.map((build) => ({ ...build, threads, allocate, map }));
}

/** The fastest build that `options` allow, or the reason why there is none. */
export function loadNativeHost(path: string | undefined, options: FastBackendOptions): NativeChoice {
  const { kernels, threads = defaultThreads(availableParallelism()) } = options;
  if (kernels === 'wasm') return 'that is what was asked for';
  const hosts = loadNativeHosts(path, threads);
  if (typeof hosts === 'string') return hosts;
  if (kernels === undefined) return hosts.at(-1) as Host;
  return hosts.filter((host) => host.kernels === kernels).at(-1) ?? `this processor has no ${KERNEL_SETS[kernels]}`;
}
