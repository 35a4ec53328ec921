// Trains a model and its video-blind twin on Charades-small with default settings, and scores both. See docs/results.md.
//   VTG_DATA=... pnpm bench:charades [--model hero] [--seeds 0,1,2] [--twin-seeds 0] [--jobs N]
import { charades } from './accuracy/data-sets.mjs';
import { blindTwin, finishRuns, printComparison, printCosts, readFlags, withDefaults } from './accuracy/runs.mjs';

const SPLITS = ['test-iid', 'test-ood'];

const { model, seeds, twinSeeds, jobs } = readFlags({ model: 'hero' });
const dataSet = charades();
const system = withDefaults(model, seeds);
const systems = [blindTwin(system, twinSeeds), system];

await finishRuns(dataSet, systems, SPLITS, jobs);
for (const splits of [SPLITS, ...SPLITS.map((split) => [split])]) await printComparison(dataSet, systems, splits);
printCosts(dataSet, systems);
