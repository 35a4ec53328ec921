import { createRequire } from 'node:module';
import { join, sep, toNamespacedPath } from 'node:path';
import { fileURLToPath } from 'node:url';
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

/**
 * The addon for this system, processor and C library, if the package has one. An app's bundle may have left it behind.
 *
 * @param entryUrl - Of a file in the package's `src` or `dist`.
 */
export function findAddon(entryUrl: string): string | undefined {
  try {
    // Not `new URL`, which bundlers take for a file to copy.
    const folder = join(fileURLToPath(entryUrl), '../../native');
    const loader: { resolve(folder: string): string } = createRequire(import.meta.url)('node-gyp-build');
    const path = loader.resolve(folder);
    // The loader also looks beside Node itself, where any addon is another package's.
    return path.startsWith(folder + sep) ? path : undefined;
  } catch {
    return undefined;
  }
}

/** Loads the addon at `path`, or says why it cannot run. */
export function loadAddon(path: string | undefined): Addon | string {
  if (path === undefined) return `this copy was not built with a C compiler for ${process.platform}-${process.arch}`;
  const module = { exports: {} };
  try {
    process.dlopen(module, toNamespacedPath(path));
  } catch (error) {
    return `the native kernels did not load (${(error as Error).message})`;
  }
  const addon = module.exports as Addon;
  if (addon.kernelNames !== `${KERNELS.join(' ')} `) return 'the native kernels were built from another version of vtg';
  return addon;
}
