import { link, lstat, open, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { VtgError } from '@vtg/metrics';
import { newOwnerTag } from '../../node/owner.js';
import {
  expectWritable,
  makeFolder,
  removeLeftovers,
  syncFolder,
  writeWholeFile,
  writing,
} from '../../node/write-file.js';

interface Overwriting {
  readonly overwrite?: boolean;
}

const isTaken = (path: string): VtgError =>
  new VtgError('WRITE_FAILED', `${path} is there already. Choose another place, or pass --overwrite to replace it.`);

const exists = (path: string): Promise<boolean> => lstat(path).then(Boolean, () => false);

/** Whether a path is a device, a pipe or an open descriptor, where writing replaces nothing. */
async function isStream(path: string): Promise<boolean> {
  if (/^\/(dev\/std(out|err)|(dev|proc\/self)\/fd\/\d+)$/.test(path)) return true;
  const stats = await stat(path).catch(() => undefined);
  return stats !== undefined && (stats.isCharacterDevice() || stats.isFIFO());
}

/** Throws if a result could not be written to a path, or would replace a file unasked. Call it before the work. */
export function expectNew(path: string, { overwrite }: Overwriting = {}): Promise<void> {
  return writing(path, async () => {
    if (await isStream(path)) return;
    if (/[/\\]$/.test(path) || (await stat(path).catch(() => undefined))?.isDirectory())
      throw new Error('it is a folder');
    if (!overwrite && (await exists(path))) throw isTaken(path);
    await expectWritable(dirname(path));
  });
}

/** Gives a file a further name. Unlike a rename, that fails if the name was taken in the meantime. */
async function claim(temporary: string, path: string): Promise<void> {
  try {
    await link(temporary, path);
  } catch {
    if (await exists(path)) throw isTaken(path);
    // Some file systems, such as a memory card's, have no links.
    await rename(temporary, path);
  }
}

/** Has `write` fill a temporary file beside `path`, and moves that into place. A failure or a kill leaves no half file. */
export async function placeFile(
  path: string,
  write: (temporary: string) => Promise<unknown>,
  { overwrite }: Overwriting = {},
): Promise<void> {
  const folder = dirname(resolve(path));
  await writing(path, () => makeFolder(folder));
  await removeLeftovers(folder);
  const temporary = join(folder, `.vtg-${newOwnerTag()}.tmp`);
  try {
    await write(temporary);
    await writing(path, async () => {
      const handle = await open(temporary, 'r+');
      await handle.sync().finally(() => handle.close());
      await (overwrite ? rename : claim)(temporary, path);
      await syncFolder(folder);
    });
  } finally {
    await rm(temporary, { force: true, maxRetries: 5 });
  }
}

/** Writes text whole or not at all, and replaces no file unless `overwrite` is given. */
export async function writeNewFile(path: string, text: string, options: Overwriting = {}): Promise<void> {
  await expectNew(path, options);
  if (options.overwrite || (await isStream(path))) return writeWholeFile(path, text);
  await placeFile(path, (temporary) => writing(path, () => writeFile(temporary, text, { flag: 'wx' })));
}
