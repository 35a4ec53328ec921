import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';

/**
 * Makes `folder` appear whole or not at all.
 *
 * @param fill - Works in a scratch folder, and gives the folder in there that is to become `folder`.
 */
export async function createWhole(folder: string, fill: (scratch: string) => Promise<string>): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  const scratch = await mkdtemp(`${folder}.part-`);
  try {
    await rename(await fill(scratch), folder);
  } catch (error) {
    // Another process may have been quicker.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
