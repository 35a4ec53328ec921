import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { VtgError } from '@vtg/metrics';
import { readExperiment } from '../node/read-experiment.js';
import { hasSeeds } from '../node/seeds-folder.js';
import { writeWholeFile } from '../node/write-file.js';
import type { Experiment } from '../report/experiments/experiment.js';
import { GENERATOR, runsPage } from '../report/experiments/page.js';
import { isBlind, isExactTwin, pairWithTwins } from '../report/experiments/twins.js';
import { notice } from './annotation-files.js';
import { isFreeForPage } from './own-page.js';

const WITH_CURVES = { withCurves: true };

/** A page replaces an earlier one, and no other file. */
async function expectFreeForPage(out: string): Promise<void> {
  if (!(await isFreeForPage(out, GENERATOR)))
    throw new VtgError(
      'INVALID_ARGUMENT',
      `${out} is there already, and is no page of vtg report. Choose another --out.`,
    );
}

/** A pattern such as `runs/*` may also name what is no run, so that is passed over if anything is left. */
async function readNamed(folders: readonly string[]): Promise<Experiment[]> {
  const found = new Map<string, Experiment>();
  const others: string[] = [];
  for (const folder of folders) {
    if (!existsSync(folder)) throw new VtgError('NOT_FOUND', `${folder}: no such folder.`);
    const experiment = await readExperiment(folder, WITH_CURVES);
    if (experiment) found.set(realpathSync(folder), experiment);
    else others.push(folder);
  }
  if (found.size === 0) throw new VtgError('BAD_INPUT', `There is no run of vtg train in ${others.join(', ')}.`);
  for (const other of others) notice(`${other} is no run, and is left out.`);
  return [...found.values()];
}

/** The other entries of the folder that holds an experiment. One seed's run has its experiment's. */
function neighboursOf({ folder }: Experiment): string[] {
  const parent = join(folder, '..');
  const place = hasSeeds(parent) ? join(parent, '..') : parent;
  try {
    return readdirSync(place).map((name) => join(place, name));
  } catch {
    return [];
  }
}

/** The twins that were not named, but lie beside an experiment and differ from it in nothing else. */
async function findTwins(named: readonly Experiment[]): Promise<Experiment[]> {
  const twins: Experiment[] = [];
  for (const experiment of named.filter((one) => !isBlind(one))) {
    for (const folder of neighboursOf(experiment)) {
      if ([...named, ...twins].some((other) => isExactTwin(experiment, other))) break;
      // A damaged run that nobody named is no concern of this report.
      const neighbour = await readExperiment(folder).catch(() => undefined);
      if (neighbour && isExactTwin(experiment, neighbour))
        twins.push((await readExperiment(folder, WITH_CURVES)) ?? neighbour);
    }
  }
  return twins;
}

/** `vtg report`. */
export async function writeReport(folders: readonly string[], { out }: { out: string }): Promise<void> {
  await expectFreeForPage(out);
  const named = await readNamed(folders);
  await writeWholeFile(out, runsPage(pairWithTwins([...named, ...(await findTwins(named))])));
  notice(`Wrote ${out}.`);
}
