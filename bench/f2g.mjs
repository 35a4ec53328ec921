// Trains F2G and its video-blind twin on one data set, and prints its scores and diagnostics. See docs/results.md.
//   VTG_DATA=... pnpm bench:f2g [--data charades|qvhighlights] [--seeds 0,1,2] [--twin-seeds 0] [--jobs N]
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { charades, qvhighlights } from './accuracy/data-sets.mjs';
import {
  blindTwin,
  finishRuns,
  printComparison,
  printCosts,
  readFlags,
  runOf,
  withDefaults,
} from './accuracy/runs.mjs';
import { fitFixedPool, readAnnotations, writePoolAnswers } from './f2g/fixed-pool.mjs';

const BENCHMARKS = {
  charades: { open: charades, splits: ['test-iid', 'test-ood'], scoring: {} },
  qvhighlights: { open: qvhighlights, splits: ['val'], scoring: { protocol: 'moment-detr' } },
};

const { data, seeds, twinSeeds, jobs } = readFlags({ data: 'charades' });
if (!Object.hasOwn(BENCHMARKS, data)) throw new Error(`--data must be one of ${Object.keys(BENCHMARKS).join(', ')}.`);
const { open, splits, scoring } = BENCHMARKS[data];
const dataSet = await open();
const system = withDefaults('f2g', seeds);
const twin = blindTwin(system, twinSeeds);
await finishRuns(dataSet, [system, twin], splits, jobs);

const fixed = { label: '8 fixed spans', folder: 'fixed-pool', seeds: ['0'] };
const pool = fitFixedPool(readAnnotations(dataSet.train.train), 8);
const folder = runOf(dataSet, fixed, '0');
mkdirSync(folder, { recursive: true });
for (const split of splits) writePoolAnswers(pool, dataSet.queries[split], join(folder, `${split}.jsonl`));

const groups = splits.length > 1 ? [splits, ...splits.map((split) => [split])] : [splits];
for (const group of groups) await printComparison(dataSet, [twin, system], group, scoring);
for (const group of groups) await printComparison(dataSet, [fixed, twin, system], group, { metric: 'Retrieve@8-mIoU' });
const metric = ['Cited-mIoU', 'Refined-mIoU', 'citation-gap-below-0.1', 'matched-mIoU', 'Center-AP'];
await printComparison(dataSet, [twin, system], splits, { metric });
printCosts(dataSet, [twin, system]);
