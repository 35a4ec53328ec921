import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type RunHistory, readHistory } from '@vtg/core/internal';
import { readSeeds, seedFolder } from './seeds-folder.js';

/** A run, and where it is. */
export interface LocatedRun extends RunHistory {
  readonly folder: string;
}

/** What one `vtg train` made: a run, or one for each of several seeds. */
export interface Experiment {
  readonly folder: string;
  /** At least one. */
  readonly runs: readonly LocatedRun[];
  /** The seeds that have no run yet. */
  readonly waiting: readonly number[];
}

type ReadOptions = Parameters<typeof readHistory>[2];

export async function readRun(folder: string, options?: ReadOptions): Promise<LocatedRun | undefined> {
  const locate = (name: string): string => join(folder, name);
  const read = async (name: string): Promise<Uint8Array | undefined> =>
    existsSync(locate(name)) ? readFile(locate(name)) : undefined;
  const history = await readHistory(folder, { locate, read }, options);
  return history && { ...history, folder };
}

/** Gives `undefined` if the folder holds no run. It takes no lock, so the run may still be training. */
export async function readExperiment(folder: string, options?: ReadOptions): Promise<Experiment | undefined> {
  const list = await readSeeds(folder);
  if (!list) {
    const run = await readRun(folder, options);
    return run && { folder, runs: [run], waiting: [] };
  }
  const [runs, waiting]: [LocatedRun[], number[]] = [[], []];
  for (const seed of list.seeds) {
    const run = list.outdated.includes(seed) ? undefined : await readRun(seedFolder(folder, seed), options);
    if (run) runs.push(run);
    else waiting.push(seed);
  }
  return runs.length > 0 ? { folder, runs, waiting } : undefined;
}

/** A sentence for each part of an experiment that is not finished. */
export function unfinishedParts({ folder, runs, waiting }: Experiment): string[] {
  return [
    ...runs.filter(({ hasEnded }) => !hasEnded).map((run) => `${run.folder} has not finished training.`),
    ...(waiting.length > 0 ? [`${folder} has no run yet for these seeds: ${waiting.join(', ')}.`] : []),
  ];
}
