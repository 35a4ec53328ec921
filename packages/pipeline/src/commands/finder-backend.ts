import { notice } from './annotation-files.js';
import type { BackendFlags } from './backend.js';

/** Starts the backend that the user has named. With auto, a finder starts the kernels only if it needs them. */
export async function startNamedBackend({ backend = 'auto', threads }: Partial<BackendFlags>): Promise<void> {
  if (backend !== 'auto') notice(`Using ${await (await import('./backend.js')).startBackend({ backend, threads })}.`);
}
