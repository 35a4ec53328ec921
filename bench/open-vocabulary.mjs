// Asks models the rewritten Charades-small queries, with MiniLM and with GloVe. See docs/results.md.
//   VTG_DATA=... pnpm bench:open-vocabulary [--models hero,emb] [--seeds 0,1,2] [--twin-seeds 0] [--jobs N]
import { charades, MINILM } from './accuracy/data-sets.mjs';
import { printRewording } from './accuracy/rewording.mjs';
import { blindTwin, finishRuns, printComparison, printCosts, readFlags, withDefaults } from './accuracy/runs.mjs';

const { models, seeds, twinSeeds, jobs } = readFlags({ models: 'hero,emb' });
const dataSet = charades();
const systems = models.split(',').flatMap((model) => [
  { label: `${model}, MiniLM`, folder: `${model}-minilm`, seeds, flags: { model, text: MINILM } },
  { ...withDefaults(model, seeds), label: `${model}, GloVe` },
]);
const twins = models
  .split(',')
  .map((model) => ({ ...blindTwin(withDefaults(model), twinSeeds), label: `${model}, GloVe, video-blind` }));

await finishRuns(dataSet, systems, ['test-ood', 'shuffled', 'rewritten', 'rewritten-shuffled'], jobs);
await finishRuns(dataSet, twins, ['test-ood', 'rewritten'], jobs);
for (const split of ['test-ood', 'rewritten']) await printComparison(dataSet, [...twins, ...systems], [split]);
await printRewording(dataSet, systems, 'test-ood', 'rewritten');
printCosts(dataSet, systems);
