// The ablations of F2G's Tables 4 and 5 on Charades-small, and the paper's plain top K. See docs/results.md.
//   VTG_DATA=... pnpm bench:f2g-ablations [--seeds 0,1,2] [--twin-seeds 0] [--jobs N]
// The full model gets every seed, which shows the noise. The other rows get the first.
import { join } from 'node:path';
import { charades } from './accuracy/data-sets.mjs';
import {
  blindTwin,
  finishRuns,
  printComparison,
  printCosts,
  readFlags,
  runOf,
  withDefaults,
} from './accuracy/runs.mjs';
import { readRecords } from './json-lines.mjs';

const SPLITS = ['test-iid', 'test-ood'];
const VARIANTS = {
  'no-sigreg': { set: 'sigregWeight=0' },
  'no-stage-1': { stages: '2,3' },
  'no-citation': { set: 'cite=false' },
  'no-evidence-tokens': { set: 'evidenceTokens=0' },
  'k-4': { set: 'poolSize=4' },
  'm-2': { set: 'evidenceTokens=2' },
  'm-8': { set: 'evidenceTokens=8' },
  'no-diversity': { set: 'diversity=none' },
};

const { seeds, twinSeeds, jobs } = readFlags();
const full = withDefaults('f2g', seeds);
const variants = Object.entries(VARIANTS).map(([label, flags]) => ({
  label,
  folder: `f2g-${label}`,
  seeds: seeds.slice(0, 1),
  flags: { ...full.flags, ...flags },
}));
const systems = [full, ...variants, blindTwin(full, twinSeeds)];

const dataSet = charades();
await finishRuns(dataSet, systems, SPLITS, jobs);
await printComparison(dataSet, systems, SPLITS);
for (const system of [full, variants[0]]) {
  const log = readRecords(join(runOf(dataSet, system, seeds[0]), 'log.jsonl'));
  console.log(`Latents after Stage 1, ${system.label}:`, log.findLast(({ stage }) => stage === 1).validation);
}
printCosts(dataSet, systems);
