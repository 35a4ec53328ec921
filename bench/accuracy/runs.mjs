// A system is { label, folder, seeds, flags }: one way to train, with a run for each seed.
// Finished runs and predictions are kept in runs/, and a broken run goes on, so every command may be stopped at any time.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { vtg } from '../command.mjs';
import { RUNS } from './data-sets.mjs';

/** A command's flags. All take `--seeds`, `--twin-seeds` for the video-blind twin, and `--jobs`, the runs at a time. */
export function readFlags(own = {}) {
  const defaults = { seeds: '0,1,2', 'twin-seeds': '0', jobs: `${availableParallelism()}`, ...own };
  const options = Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]);
  const { values } = parseArgs({ options: Object.fromEntries(options) });
  if (!/^[1-9]\d*$/.test(values.jobs)) throw new Error('--jobs must be a whole number of at least 1.');
  return {
    ...values,
    seeds: values.seeds.split(','),
    twinSeeds: values['twin-seeds'].split(','),
    jobs: Number(values.jobs),
  };
}

export const withDefaults = (model, seeds) => ({ label: model, folder: model, seeds, flags: { model } });

export function blindTwin({ folder, flags }, seeds) {
  return { label: 'video-blind', folder: `${folder}-blind`, seeds, flags: { ...flags, 'video-blind': true } };
}

export const runOf = (dataSet, { folder }, seed) => join(RUNS, dataSet.name, `${folder}-${seed}`);

/** Runs on one thread, since one run a core is the fastest way through many. */
async function finishRun(dataSet, system, seed, splits) {
  const out = runOf(dataSet, system, seed);
  const costFile = join(out, 'cost.json');
  if (!existsSync(costFile)) {
    const resume = existsSync(join(out, 'run.json'));
    const { seconds, peaks } = await vtg(['train'], {
      ...dataSet.train,
      ...system.flags,
      out,
      seed,
      resume,
      threads: 1,
    });
    writeFileSync(costFile, JSON.stringify({ seconds, peakMbByEpoch: peaks, resumed: resume }));
  }
  for (const split of splits) await answer(dataSet, out, split);
}

/** Has a run answer a split, unless it has, and gives the file. */
export async function answer(dataSet, run, split, { name = split, ...flags } = {}) {
  const out = join(run, `${name}.jsonl`);
  if (!existsSync(out))
    await vtg(['predict', run], { ...dataSet.predict, ...flags, queries: dataSet.queries[split], out, threads: 1 });
  return out;
}

/** Trains each system with each of its seeds, and has it answer the splits. */
export async function finishRuns(dataSet, systems, splits, jobs) {
  const queue = systems.flatMap((system) => system.seeds.map((seed) => [system, seed])).values();
  const work = async () => {
    for (const [system, seed] of queue) await finishRun(dataSet, system, seed, splits);
  };
  await Promise.all(Array.from({ length: jobs }, work));
}

/** A system's answers to the pooled splits, as `vtg compare --pred` takes them. */
export function answersOf(dataSet, system, splits, label = system.label) {
  const pooled = (seed) => splits.map((split) => join(runOf(dataSet, system, seed), `${split}.jsonl`)).join('+');
  return `${label}=${system.seeds.map(pooled).join(',')}`;
}

/** Prints the systems' scores on the pooled splits, each tested against the first. */
export async function printComparison(dataSet, systems, splits, flags = {}) {
  const truth = splits.map((split) => dataSet.queries[split]);
  const pred = systems.map((system) => answersOf(dataSet, system, splits));
  const { output } = await vtg(['compare'], { truth, pred, ...flags });
  console.log(`## ${splits.join(' and ')}\n\n${output}`);
}

/** Prints the time and the peak memory of each training run. */
export function printCosts(dataSet, systems) {
  for (const system of systems) {
    for (const seed of system.seeds) {
      const cost = JSON.parse(readFileSync(join(runOf(dataSet, system, seed), 'cost.json'), 'utf8'));
      console.log(JSON.stringify({ run: `${system.folder}-${seed}`, ...cost }));
    }
  }
}
