// A system is { label, folder, seeds, flags }: one way to train, with a run for each seed.
// Finished runs and predictions are kept in runs/, and a broken run goes on, so every command may be stopped at any time.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { vtg } from '../command.mjs';
import { readRecords } from '../json-lines.mjs';

export const RUNS = process.env.VTG_RUNS ?? join(import.meta.dirname, '../../runs');

/** Each job has one thread, since one run a core is the fastest way through many. */
export const inTurn = pLimit(1);

/** A command's flags. All take `--seeds`, `--twin-seeds` for the video-blind twins, and `--jobs`, the runs at a time. */
export function readFlags(own = {}) {
  const defaults = { seeds: '0,1,2', 'twin-seeds': '0', jobs: `${availableParallelism()}`, ...own };
  const options = Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]);
  const { values } = parseArgs({ options: Object.fromEntries(options) });
  if (!/^[1-9]\d*$/.test(values.jobs)) throw new Error('--jobs must be a whole number of at least 1.');
  inTurn.concurrency = Number(values.jobs);
  return { ...values, seeds: values.seeds.split(','), twinSeeds: values['twin-seeds'].split(',') };
}

/** A system with more flags, in a folder of its own. Its `set` adds to the system's. */
export function variant(system, label, { set = [], ...flags }, seeds = system.seeds) {
  const folder = `${system.folder}-${label.toLowerCase().replace(/[^a-z\d.]+/g, '-')}`;
  return {
    ...system,
    label,
    folder,
    seeds,
    flags: { ...system.flags, ...flags, set: [system.flags.set ?? [], set].flat() },
  };
}

export const blindTwin = (system, seeds) => ({
  ...variant(system, 'blind', { 'video-blind': true }, seeds),
  label: `${system.label} video-blind`,
});

export const runOf = (dataSet, { folder }, seed) => join(RUNS, dataSet.name, `${folder}-${seed}`);

/** Has a run answer a split, unless it has, and gives the file. */
export async function answer(dataSet, run, split, { name = split, ...flags } = {}) {
  const out = join(run, `${name}.jsonl`);
  if (!existsSync(out))
    await vtg(['predict', run], { ...dataSet.predict, ...flags, queries: dataSet.queries[split], out, threads: 1 });
  return out;
}

async function finishRun(dataSet, system, seed, splits) {
  const out = runOf(dataSet, system, seed);
  const costFile = join(out, 'cost.json');
  if (!existsSync(costFile)) {
    const resume = existsSync(join(out, 'run.json'));
    console.error(`Training ${out}.`);
    const { seconds, peaks } = await vtg(['train'], {
      ...dataSet.train,
      ...system.flags,
      out,
      seed,
      resume,
      threads: 1,
    });
    writeFileSync(costFile, JSON.stringify({ seconds, peakMb: Math.max(0, ...peaks), resumed: resume }));
  }
  for (const split of splits) await answer(dataSet, out, split);
}

/** Trains each system with each of its seeds, and has it answer the splits. Calls at one time must not share a run. */
export async function finishRuns(dataSet, systems, splits) {
  await Promise.all(
    systems.flatMap((system) => system.seeds.map((seed) => inTurn(() => finishRun(dataSet, system, seed, splits)))),
  );
}

/** What a run last logged of its validation data: in the given stage, or at its end. */
export function validationOf(dataSet, system, seed, stage) {
  const log = readRecords(join(runOf(dataSet, system, seed), 'log.jsonl'));
  return log.findLast((epoch) => stage === undefined || epoch.stage === stage).validation;
}

export const costOf = (dataSet, system, seed) =>
  JSON.parse(readFileSync(join(runOf(dataSet, system, seed), 'cost.json'), 'utf8'));

/** A system's answers to the pooled splits, as `vtg compare --pred` takes them. */
export function answersOf(dataSet, system, splits, label = system.label) {
  const pooled = (seed) => splits.map((split) => join(runOf(dataSet, system, seed), `${split}.jsonl`)).join('+');
  return `${label.replaceAll('=', 'of')}=${system.seeds.map(pooled).join(',')}`;
}
