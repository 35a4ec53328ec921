// F2G with a language model as its reasoner on Charades-small, beside its video-blind twin and the same model
// fine-tuned to write times with no pool ("+FT"). See docs/results.md.
//   VTG_DATA=... pnpm bench:f2g-language [--reasoner MODEL] [--seeds 0] [--twin-seeds 0] [--jobs N]
import { charades } from './accuracy/data-sets.mjs';
import { answer, blindTwin, finishRuns, printComparison, printCosts, readFlags, runOf } from './accuracy/runs.mjs';
import { vtg } from './command.mjs';

const SPLITS = ['test-iid', 'test-ood'];

const { reasoner, seeds, twinSeeds, jobs } = readFlags({ reasoner: 'HuggingFaceTB/SmolLM2-135M-Instruct', seeds: '0' });
const { train, predict, ...rest } = charades();
const dataSet = { ...rest, train: { ...train, text: false }, predict: { ...predict, top: 1 } };
const cited = { label: 'f2g', folder: 'language', seeds, flags: { model: 'f2g', reasoner } };
const direct = {
  label: '+FT',
  folder: 'language-direct',
  seeds,
  flags: { ...cited.flags, stages: 3, set: ['showPool=false', 'evidenceTokens=0', 'stage3.leadIn=0'] },
};
const twin = blindTwin(cited, twinSeeds);
await finishRuns(dataSet, [cited, direct, twin], SPLITS, jobs);

for (const group of [SPLITS, ...SPLITS.map((split) => [split])])
  await printComparison(dataSet, [twin, cited, direct], group);
await printComparison(dataSet, [direct, cited], SPLITS);
await printComparison(dataSet, [twin, cited], SPLITS, { metric: ['Retrieve@8-mIoU', 'Cited-mIoU', 'Refined-mIoU'] });

// Sampling takes four more passes, so it is done on the smaller split.
for (const system of [cited, direct]) {
  const run = runOf(dataSet, system, seeds[0]);
  const sample = (seed) => answer(dataSet, run, 'test-iid', { name: `test-iid-sample-${seed}`, seed });
  const { output } = await vtg(['score'], {
    truth: dataSet.queries['test-iid'],
    pred: await sample(0),
    repeat: await sample(1),
  });
  console.log(`## Two sampled answers of ${system.label}\n\n${output}`);
}
printCosts(dataSet, [cited, direct, twin]);
