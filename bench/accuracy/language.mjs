import { vtg } from '../command.mjs';
import { answer, blindTwin, finishRuns, runOf, variant } from './runs.mjs';
import { printCosts, printDifferences } from './tables.mjs';

const SPLITS = ['test-iid', 'test-ood'];

/** F2G on a language model, beside its video-blind twin and the same model fine-tuned to write times with no pool. */
export async function languageExperiment({ train, ...rest }, { reasoner, seeds, twinSeeds }) {
  const dataSet = { ...rest, train: { ...train, text: false } };
  const cited = { label: 'F2G', folder: 'language', seeds, flags: { model: 'f2g', reasoner, set: dataSet.set ?? [] } };
  const direct = variant(cited, '+FT', { stages: 3, set: ['showPool=false', 'evidenceTokens=0', 'stage3.leadIn=0'] });
  const twin = blindTwin(cited, twinSeeds);
  await finishRuns(dataSet, [cited, direct, twin], SPLITS);

  await printDifferences('against the twin', dataSet, [twin, cited, direct], SPLITS);
  await printDifferences('against +FT', dataSet, [direct, cited], SPLITS);
  const metrics = ['Retrieve@8-mIoU', 'Cited-mIoU', 'Refined-mIoU'];
  await printDifferences('diagnostics', dataSet, [twin, cited], SPLITS, { metrics });

  // Sampling takes four more passes, so it is done on the smaller split.
  for (const system of [cited, direct]) {
    const run = runOf(dataSet, system, seeds[0]);
    const sample = (seed) => answer(dataSet, run, 'test-iid', { name: `test-iid-sample-${seed}`, seed });
    const truth = dataSet.queries['test-iid'];
    const { output } = await vtg(['score'], { truth, pred: await sample(0), repeat: await sample(1) });
    console.log(`## Two sampled answers of ${system.label}\n\n${output}`);
  }
  printCosts(dataSet, [cited, direct, twin]);
}
