import { existsSync } from 'node:fs';
import type { Host } from '../runtime/host.js';
import { KERNELS } from '../runtime/kernel-names.js';

/** The exports of `c/hosts/addon.c`. */
export interface Addon {
  /** The builds that this processor can run, slowest first. */
  readonly builds: readonly Pick<Host, 'kernels' | 'label' | 'run'>[];
  /** The kernels that it was compiled with, each followed by a space. */
  readonly kernelNames: string;
  /** How far an array starts past a multiple of 64 bytes. */
  misalignment(bytes: Uint8Array): number;
  /** The first `bytes` of a file, if the system and the runtime can map it. `path` is UTF-8, and ends with a 0. */
  map(path: Uint8Array, bytes: number): ArrayBuffer | undefined;
}

/** Loads the addon at `path`, or says why it cannot run. */
export function loadAddon(path: string): Addon | string {
  if (!existsSync(path)) return 'this copy was built without a C compiler';
  const module = { exports: {} };
  try {
    process.dlopen(module, path);
  } catch (error) {
    return `the native kernels did not load (${(error as Error).message})`;
  }
  const addon = module.exports as Addon;
  if (addon.kernelNames !== `${KERNELS.join(' ')} `) return 'the native kernels were built from another version of vtg';
  return addon;
}
