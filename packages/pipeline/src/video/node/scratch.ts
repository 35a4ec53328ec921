import { lstat, mkdir, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { VtgError } from '@vtg/metrics';
import { newOwnerTag, OWNER_TAG, ownerState } from '../../node/owner.js';

export interface Scratch {
  readonly path: string;
  remove(): Promise<void>;
}

const NAME = new RegExp(`^vtg-media-(${OWNER_TAG})$`);
/** A week. A folder this old is given up, even if it cannot be told whether its owner still runs. */
const ABANDONED_MS = 7 * 24 * 3600 * 1000;

/** Windows holds a file for a moment after its reader is killed. */
const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 5 });

/** Removes what killed processes left, which may be whole videos. */
async function removeLeftovers(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const tag = NAME.exec(name)?.[1];
    const stats = tag && (await lstat(join(parent, name)).catch(() => undefined));
    // Another user's folder is not ours to walk through.
    if (!stats || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
    const state = ownerState(tag);
    if (state === 'dead' || (state === 'unknown' && Date.now() - stats.mtimeMs > ABANDONED_MS))
      await remove(join(parent, name));
  }
}

const cleaned = new Set<string>();

/** A place for a temporary file that only this user can read. */
export async function createScratch(): Promise<Scratch> {
  const parent = tmpdir();
  if (!cleaned.has(parent)) await removeLeftovers(parent).catch(() => {});
  cleaned.add(parent);
  const folder = join(parent, `vtg-media-${newOwnerTag()}`);
  await mkdir(folder, { mode: 0o700 }).catch((cause: NodeJS.ErrnoException) => {
    throw new VtgError('WRITE_FAILED', `no temporary file can be made in ${parent} (${cause.code}).`, { cause });
  });
  return { path: join(folder, 'media'), remove: () => remove(folder) };
}
