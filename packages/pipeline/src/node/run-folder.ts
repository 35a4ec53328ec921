import { existsSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { RankGroup, RunFiles, RunStore } from '@vtg/core';
import { EVENTS_FILE } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { MODEL_FILE } from './checkpoint-file.js';
import { growFile } from './grow-file.js';
import { IF_SEPARATE, launchedProcesses } from './launcher.js';
import { type FolderLock, lockFolder } from './lock.js';
import { PLACES_FILE, rememberEncoders } from './places.js';
import { makeFolder, syncFolder, writeWholeFile, writing } from './write-file.js';

const RECORD_FILE = 'run.json';

/** Where `vtg train` saves the flags that a run began with. */
export const FLAGS_FILE = 'run-flags.json';
const STATE_FILE = /^state(?:-\d+)?\.safetensors$/;

/** Files that say nothing without a run beside them. */
const SIDE_FILES = ['run-init.safetensors', PLACES_FILE, FLAGS_FILE, EVENTS_FILE];

/** A run that will replace its folder's is in this subfolder until it has ended, and then in the other until it has moved. */
const [DRAFT, READY] = ['.vtg-next', '.vtg-ready'];

/** Whether a run writes a file of this name. */
export const isRunFile = (name: string): boolean =>
  [RECORD_FILE, 'settings.json', MODEL_FILE, 'log.jsonl', ...SIDE_FILES].includes(name) || STATE_FILE.test(name);

const runFilesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).filter(isRunFile) : []);
const hasState = (folder: string): boolean => runFilesIn(folder).some((name) => STATE_FILE.test(name));

/** A file that shows that a folder is taken. */
export const occupantOf = (folder: string): string | undefined =>
  runFilesIn(folder).findLast((name) => !SIDE_FILES.includes(name));

/** Whether a run that is to replace the folder's has begun, and has not ended. */
export const hasUnfinishedReplacement = (folder: string): boolean => hasState(join(folder, DRAFT));

/** Whether `resume` finds a state to go on from. */
export const hasSavedState = (folder: string): boolean =>
  [DRAFT, READY, '.'].some((home) => hasState(join(folder, home)));

/** Where a file of the run that `resume` goes on with is now. */
export function resumedFile(folder: string, name: string): string {
  if (hasUnfinishedReplacement(folder)) return join(folder, DRAFT, name);
  return existsSync(join(folder, READY, name)) ? join(folder, READY, name) : join(folder, name);
}

/**
 * Moves a whole run from {@link READY} into the folder. At each moment the folder has a checkpoint, and files of one run
 * only: the old run's others go, the new checkpoint takes the old one's place, and the rest follow. After a kill, calling
 * it again finishes the move.
 */
async function moveIn(folder: string): Promise<void> {
  const ready = join(folder, READY);
  if (!existsSync(ready)) return;
  const move = (name: string): Promise<void> => rename(join(ready, name), join(folder, name));
  if (existsSync(join(ready, MODEL_FILE))) {
    for (const name of runFilesIn(folder)) if (name !== MODEL_FILE) await rm(join(folder, name));
    await syncFolder(folder);
    await move(MODEL_FILE);
    await syncFolder(folder);
  }
  for (const name of runFilesIn(ready)) await move(name);
  await syncFolder(folder);
  await rm(ready, { recursive: true });
}

/** Options of {@link runFolder}. */
export interface RunFolderOptions {
  /** Goes on with the run in the folder, if there is one. */
  readonly resume?: boolean;
  /** Replaces the run in the folder, once the new one has ended. */
  readonly overwrite?: boolean;
  /** The cache, which remembers where local encoders are. Default: `VTG_CACHE`, or else the user's. */
  readonly cache?: string;
}

/** Whether the run is written to {@link DRAFT}. Throws if the folder is taken, and the options do not say what to do. */
function isReplacement(folder: string, { resume, overwrite }: RunFolderOptions): boolean {
  const occupant = occupantOf(folder) ?? (hasUnfinishedReplacement(folder) ? DRAFT : undefined);
  if (overwrite) return occupant !== undefined;
  if (resume && hasUnfinishedReplacement(folder)) return true;
  if (!occupant || (resume && existsSync(join(folder, RECORD_FILE)))) return false;
  const ways = resume ? 'It is no run that can go on' : 'Pass --resume to go on with that run';
  throw new VtgError(
    'INVALID_ARGUMENT',
    `${folder} already has a ${occupant}. ${ways}; --overwrite replaces it, or choose another --out.`,
  );
}

function filesOf(folder: string, lock: FolderLock, options: RunFolderOptions): Omit<RunFiles, keyof Disposable> {
  const replaces = isReplacement(folder, options);
  const home = replaces ? join(folder, DRAFT) : folder;
  // An earlier attempt at a replacement is no part of this run.
  let isStale = !(replaces && options.resume);
  const locate = (name: string): string => (resolve(name) === name ? name : join(home, name));
  return {
    locate,
    read: async (name) => ((replaces && isStale) || !existsSync(locate(name)) ? undefined : readFile(locate(name))),
    async write(name, bytes) {
      lock.expectHeld();
      if (isStale) await writing(folder, () => rm(join(folder, DRAFT), { recursive: true, force: true }));
      isStale = false;
      await writeWholeFile(locate(name), bytes);
    },
    grow: (name, bytes) => growFile(locate(name), bytes),
    remember: (card) => rememberEncoders(card, { run: folder, file: locate(PLACES_FILE), cache: options.cache }),
    async finish() {
      lock.expectHeld();
      if (replaces) await writing(folder, () => rename(home, join(folder, READY)).then(() => moveIn(folder)));
    },
  };
}

/** Removes the folders from `folder` up to `top`, as far as they are empty. */
function removeEmpty(folder: string, top: string): void {
  if (!existsSync(folder) || readdirSync(folder).length > 0) return;
  rmdirSync(folder);
  if (folder !== top) removeEmpty(dirname(folder), top);
}

/**
 * A folder for `trainModel` to keep a run in. It is locked while the run lasts, and any other files in it are left alone.
 * A folder that already has a run is refused, unless `resume` or `overwrite` says what to do. Under `mpirun`,
 * so is a run that was not given its `ranks`.
 */
export function runFolder(path: string, options: RunFolderOptions = {}): RunStore {
  async function open(ranks?: RankGroup): Promise<RunFiles> {
    if (!ranks && launchedProcesses() > 1)
      throw new VtgError(
        'INVALID_ARGUMENT',
        `A launcher has started ${launchedProcesses()} processes, and each would train its own copy into ${path}. Give trainModel the option ranks: await openMpi(). ${IF_SEPARATE}`,
      );
    if (options.resume && options.overwrite)
      throw new VtgError('INVALID_ARGUMENT', 'A run cannot both be resumed and be overwritten.');
    if (existsSync(path) && !statSync(path).isDirectory())
      throw new VtgError('INVALID_ARGUMENT', `${path} is a file, but a run needs a folder.`);
    const made = await writing(path, () => makeFolder(path));
    const lock = await lockFolder(path);
    const close = (): void => {
      // A replacement that saved nothing must not take the space that its failure may have been about.
      if (!hasUnfinishedReplacement(path)) rmSync(join(path, DRAFT), { recursive: true, force: true });
      lock[Symbol.dispose]();
      if (made) removeEmpty(resolve(path), made);
    };
    try {
      await writing(path, () => moveIn(path));
      return { ...filesOf(path, lock, options), [Symbol.dispose]: close };
    } catch (error) {
      close();
      throw error;
    }
  }
  return { location: path, open };
}
