import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readHistory } from '@vtg/core/internal';
import type { Experiment, LocatedRun } from '../report/experiments/experiment.js';
import { hasUnfinishedReplacement } from './run-folder.js';
import { readSeeds, seedFolder } from './seeds-folder.js';

type ReadOptions = Parameters<typeof readHistory>[2];

async function readRun(folder: string, options?: ReadOptions): Promise<LocatedRun | undefined> {
  const locate = (name: string): string => join(folder, name);
  const read = async (name: string): Promise<Uint8Array | undefined> =>
    existsSync(locate(name)) ? readFile(locate(name)) : undefined;
  const history = await readHistory(folder, { locate, read }, options);
  return history && { ...history, folder, isBeingReplaced: hasUnfinishedReplacement(folder) };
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
