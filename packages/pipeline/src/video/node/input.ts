import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { VtgError } from '@vtg/metrics';

/** Why a file or a folder cannot be opened, in words that follow its name and a colon. */
export function openingError(path: string, cause: NodeJS.ErrnoException, kind = 'file'): VtgError {
  if (cause.code === 'EACCES' || cause.code === 'EPERM')
    return new VtgError('BAD_INPUT', 'no permission to read it.', { cause });
  if (cause.code !== 'ENOENT' && cause.code !== 'ENOTDIR')
    return new VtgError('BAD_INPUT', `it cannot be read (${cause.code ?? cause.message}).`, { cause });
  // Node has put this character for the name's other bytes, so the name no longer leads to the file.
  if (path.includes('\uFFFD'))
    return new VtgError('UNSUPPORTED', 'its name is not valid UTF-8, so it cannot be opened. Rename it.', { cause });
  const advice = /^[a-z]+:\/\//i.test(path) ? ' A URL must be downloaded first.' : '';
  return new VtgError('NOT_FOUND', `no such ${kind}.${advice}`, { cause });
}

/** Looks at a path that a user gave. */
export const statInput = (path: string, kind = 'file or folder'): Promise<Stats> =>
  stat(path).catch((cause) => Promise.reject(openingError(path, cause, kind)));

/** Gives the size of a plain file that has something in it, and throws for anything else. */
export async function checkFile(path: string): Promise<number> {
  const stats = await statInput(path, 'file');
  if (!stats.isFile())
    throw new VtgError('BAD_INPUT', `this is ${stats.isDirectory() ? 'a folder' : 'a pipe or a device'}, not a file.`);
  if (stats.size === 0) throw new VtgError('BAD_INPUT', 'the file is empty.');
  return stats.size;
}
