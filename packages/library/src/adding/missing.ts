// The videos of a folder that it no longer holds.
import { lstat, readdir } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { isVtgError } from '@vtg/metrics';
import { isSoundName, isSubtitleName, labelsOf, statInput, stemsOf } from '@vtg/pipeline/internal';
import type { Database } from '../database/database.js';
import { filesBelow } from '../store/catalog.js';

export interface Missing {
  readonly id: string;
  /** Whether its file may only be on a drive that is not mounted. */
  readonly mayReturn: boolean;
}

/** Whether the nearest thing above a lost file is a broken link or an empty folder. */
async function looksUnmounted(path: string): Promise<boolean> {
  const above = dirname(path);
  if (above !== path && !(await lstat(above).catch(() => undefined))) return looksUnmounted(above);
  const names = await readdir(above).catch((error) => (error.code === 'ENOTDIR' ? undefined : []));
  return names?.every((name) => name.startsWith('.')) ?? false;
}

/**
 * @param listed - The files that the folder has now.
 * @param owners - Those of them that did not fail. Subtitles or sound that were added alone may have become part of one.
 */
export async function missingFrom(
  database: Database,
  folder: string,
  { listed, owners }: { listed: readonly string[]; owners: readonly string[] },
  signal?: AbortSignal,
): Promise<Missing[]> {
  const prefix = folder.endsWith(sep) ? folder : folder + sep;
  const known = await database.transaction((sql) => filesBelow(sql, prefix), { snapshot: true, signal });
  const present = new Set(listed);
  const stems = new Set(
    owners
      .filter((path) => !isSubtitleName(path))
      .flatMap((path) => stemsOf(basename(path)).map((stem) => join(dirname(path), stem))),
  );
  const isOwned = (path: string): boolean =>
    (isSubtitleName(path) || isSoundName(path)) &&
    labelsOf(basename(path)).some(({ stem }) => stems.has(join(dirname(path), stem)));
  const isGone = async (path: string) => isVtgError(await statInput(path).catch((error) => error), 'NOT_FOUND');

  const [gone, there, mayReturn] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const { id, path } of known) {
    signal?.throwIfAborted();
    if (present.has(path)) there.add(id);
    else if (await isGone(path)) {
      gone.add(id);
      if (await looksUnmounted(path)) mayReturn.add(id);
    }
    // One with an ID of its own was meant to stand alone.
    else (id === path && isOwned(path) ? gone : there).add(id);
  }
  return [...gone].filter((id) => !there.has(id)).map((id) => ({ id, mayReturn: mayReturn.has(id) }));
}
