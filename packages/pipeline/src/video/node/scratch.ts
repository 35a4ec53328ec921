import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Scratch {
  readonly path: string;
  remove(): Promise<void>;
}

/** A place for a temporary file that only this user can read. */
export async function createScratch(): Promise<Scratch> {
  const folder = await mkdtemp(join(tmpdir(), 'vtg-media-'));
  // Windows holds a file for a moment after its reader is killed.
  return { path: join(folder, 'media'), remove: () => rm(folder, { recursive: true, force: true, maxRetries: 5 }) };
}
