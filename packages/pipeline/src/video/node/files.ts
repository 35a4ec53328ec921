import type { Dirent } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { VtgError } from '@vtg/metrics';
import { isSubtitleName } from '../../subtitles/formats.js';
import { openingError } from './input.js';
import { isSoundName, isVideoName, labelsOf, stemsOf } from './names.js';
import { isUnrelated } from './sniff.js';

export { statInput } from './input.js';
export { isSoundName, isVideoName } from './names.js';

async function entriesOf(folder: string): Promise<Dirent[]> {
  try {
    return (await readdir(folder, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (cause) {
    const error = cause as NodeJS.ErrnoException;
    if (error.code === 'ENOTDIR') throw new VtgError('BAD_INPUT', `${folder}: this is not a folder.`, { cause });
    const { code, message } = openingError(folder, error, 'folder');
    throw new VtgError(code, `${folder}: ${message}`, { cause });
  }
}

/** Of one folder's files, those to search: each video, and the sound and the subtitles that belong to nothing else. */
async function searchable(folder: string, names: readonly string[]): Promise<string[]> {
  const found: string[] = [];
  const owners = new Set<string>();
  async function add(name: string, owns: boolean): Promise<void> {
    if (await isUnrelated(join(folder, name))) return;
    found.push(join(folder, name));
    if (owns) for (const stem of stemsOf(name)) owners.add(stem);
  }
  const isOwned = (name: string): boolean => labelsOf(name).some(({ stem }) => owners.has(stem));

  for (const name of names.filter(isVideoName)) await add(name, true);
  // talk.wav beside talk.mp4 is its sound, taken out to be transcribed.
  for (const name of names.filter(isSoundName)) if (!isOwned(name)) await add(name, true);
  for (const name of names.filter(isSubtitleName)) if (!isOwned(name)) await add(name, false);
  return found;
}

/**
 * The videos and sound files in a folder and below it, and the subtitles and transcripts that lie beside none, sorted by
 * path. Files are listed whether or not they can be read, so that opening them says what is wrong. Hidden files and
 * folders are left out. Links are followed, and each folder is read once.
 *
 * @param passOver - Hears of each inner folder that cannot be read.
 */
export async function listMedia(folder: string, passOver?: (error: Error) => void): Promise<string[]> {
  const found: string[][] = [];
  const seen = new Set<string>();
  // Linked folders wait, so that a folder is listed under its own name.
  const [folders, linked]: string[][] = [[folder], []];
  for (let next = folders.pop(); next !== undefined; next = folders.pop() ?? linked.shift()) {
    const entries = await entriesOf(next).catch((error: Error) => {
      if (next === folder || !passOver) throw error;
      passOver(error);
    });
    if (!entries) continue;
    const real = await realpath(next);
    if (seen.has(real)) continue;
    seen.add(real);
    const files: string[] = [];
    for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
      const path = join(next, entry.name);
      const target = entry.isSymbolicLink() ? await stat(path).catch(() => undefined) : entry;
      if (target?.isDirectory()) (target === entry ? folders : linked).push(path);
      else if (!target || target.isFile()) files.push(entry.name);
    }
    found.push(await searchable(next, files));
  }
  return found.flat().sort();
}
