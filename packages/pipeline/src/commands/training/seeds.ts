import { existsSync } from 'node:fs';
import { VtgError } from '@vtg/metrics';
import { hasSavedState, hasUnfinishedReplacement, occupantOf, resumedFile } from '../../node/run-folder.js';
import { readSeeds, type SeedList, seedFolder, writeSeeds } from '../../node/seeds-folder.js';
import { meanAndDeviation } from '../../report/experiments/statistics.js';
import { printable } from '../../report/printable.js';
import { notice } from '../annotation-files.js';
import type { GivenFlags } from './run-flags.js';
import { trainRun } from './train-run.js';

type Flags = Omit<GivenFlags, 'seed'>;

const isTaken = (folder: string): boolean => occupantOf(folder) !== undefined || hasUnfinishedReplacement(folder);

/** The seeds that the folder will have. Throws, before any is trained, if the flags do not say what becomes of its runs. */
async function planSeeds({ out, resume, overwrite }: Flags, asked: readonly number[]): Promise<SeedList> {
  if (isTaken(out))
    throw new VtgError(
      'INVALID_ARGUMENT',
      `${out} holds a single run, and cannot take several seeds. Choose another --out.`,
    );
  const taken = asked.filter((seed) => isTaken(seedFolder(out, seed)));
  if (overwrite && asked.length > 0) {
    // A damaged list is replaced like any other.
    const left = (await readSeeds(out).catch(() => undefined))?.seeds.filter((seed) => !asked.includes(seed)) ?? [];
    if (left.length > 0)
      notice(`These seeds keep their folders, but will no longer count as part of ${out}: ${left.join(', ')}.`);
    return { seeds: asked, outdated: taken };
  }
  const earlier = await readSeeds(out);
  if (resume) return { seeds: [...new Set([...(earlier?.seeds ?? []), ...asked])], outdated: earlier?.outdated ?? [] };
  if (!earlier && taken.length === 0) return { seeds: asked, outdated: [] };
  throw new VtgError(
    'INVALID_ARGUMENT',
    `${out} already has a run for each of the seeds ${earlier?.seeds ?? taken}. Pass --resume to go on with them; --overwrite with --seed replaces them, or choose another --out.`,
  );
}

/** The flags under which a seed takes all its settings from another's run. */
function settingsLike(run: string, { preset, config, set, epochs, videoBlind, ...rest }: Flags): Flags {
  const file = resumedFile(run, 'settings.json');
  return { ...rest, ...(existsSync(file) && { config: file }) };
}

function summarize(scores: readonly Readonly<Record<string, number>>[]): string {
  const names = Object.keys(scores[0]).filter((name) => scores.every((seed) => name in seed));
  return names.map((name) => `${name} ${meanAndDeviation(scores.map((seed) => seed[name]))}`).join(', ');
}

/**
 * Trains one run for each seed, in turn, in the subfolders of `--out`. On `--resume`, one that has begun goes first, and the
 * others follow its flags and settings. So they stay one experiment, and need no flags of their own.
 */
export async function trainSeeds(flags: Flags, asked: readonly number[]): Promise<void> {
  const { out } = flags;
  let list = await planSeeds(flags, asked);
  const mustReplace = (seed: number): boolean =>
    list.outdated.includes(seed) && !(flags.resume && hasUnfinishedReplacement(seedFolder(out, seed)));
  const leader = flags.resume
    ? list.seeds.find((seed) => !mustReplace(seed) && hasSavedState(seedFolder(out, seed)))
    : undefined;
  const order = [...new Set([leader ?? list.seeds[0], ...list.seeds])];
  const scores: Readonly<Record<string, number>>[] = [];
  for (const [at, seed] of order.entries()) {
    const like = leader === undefined || seed === leader ? undefined : seedFolder(out, leader);
    const fate = mustReplace(seed) && { resume: false, overwrite: true };
    const own = {
      ...(like === undefined ? flags : settingsLike(like, flags)),
      ...fate,
      seed,
      out: seedFolder(out, seed),
    };
    notice(`Seed ${seed}, ${at + 1} of ${order.length}.`);
    const { validation } = await trainRun(own, { like, onBegin: () => writeSeeds(out, list) });
    if (validation) scores.push(validation);
    list = { ...list, outdated: list.outdated.filter((other) => other !== seed) };
    await writeSeeds(out, list);
  }
  if (scores.length > 1)
    console.log(printable(`Mean and standard deviation of ${scores.length} seeds: ${summarize(scores)}.`));
}
