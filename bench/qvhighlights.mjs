// Trains a model and its video-blind twin on QVHighlights-captions with default settings. See docs/results.md.
//   VTG_DATA=... pnpm bench:qvhighlights [--model hero] [--seeds 0,1,2] [--twin-seeds 0] [--jobs N]
import { qvhighlights } from './accuracy/data-sets.mjs';
import { printRewording } from './accuracy/rewording.mjs';
import { blindTwin, finishRuns, printComparison, printCosts, readFlags, withDefaults } from './accuracy/runs.mjs';

const { model, seeds, twinSeeds, jobs } = readFlags({ model: 'hero' });
const dataSet = await qvhighlights();
const system = withDefaults(model, seeds);
const twin = blindTwin(system, twinSeeds);

await finishRuns(dataSet, [system], Object.keys(dataSet.queries), jobs);
await finishRuns(dataSet, [twin], ['val', 'paraphrased'], jobs);
for (const split of ['val', 'paraphrased'])
  await printComparison(dataSet, [twin, system], [split], { protocol: 'moment-detr' });
await printRewording(dataSet, [system], 'val', 'paraphrased');
printCosts(dataSet, [twin, system]);
