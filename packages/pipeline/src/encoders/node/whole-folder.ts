import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/**
 * Makes `folder` appear whole or not at all.
 *
 * @param fill - Writes into a folder that then becomes `folder`.
 */
export async function createWhole(folder: string, fill: (draft: string) => Promise<void>): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  const scratch = await mkdtemp(`${folder}.part-`);
  try {
    // The scratch folder is private to its owner, which `folder` should not be.
    const draft = join(scratch, 'draft');
    await mkdir(draft);
    await fill(draft);
    await rename(draft, folder);
  } catch (error) {
    // Another process may have been quicker.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
