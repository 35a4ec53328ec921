// Asks HERO and EMB reworded queries, through a text encoder that knows the new words. See docs/results.md.
//   VTG_DATA=... pnpm bench:open-vocabulary [--data charades|qvhighlights] [--seeds 0,1,2] [--twin-seeds 0] [--jobs N]
import { charades, MINILM, qvhighlights } from './accuracy/data-sets.mjs';
import { rewordingExperiment } from './accuracy/experiments.mjs';
import { readFlags } from './accuracy/runs.mjs';

const flags = readFlags({ data: 'charades' });
if (flags.data === 'charades') {
  const dataSet = charades();
  const withMiniLm = { ...dataSet, name: 'charades-minilm', train: { ...dataSet.train, text: MINILM } };
  await rewordingExperiment(withMiniLm, flags, { original: 'test-ood', wording: 'rewritten' });
} else if (flags.data === 'qvhighlights') {
  await rewordingExperiment(await qvhighlights(), flags, { original: 'val', wording: 'paraphrased' });
} else throw new Error('--data must be charades or qvhighlights.');
