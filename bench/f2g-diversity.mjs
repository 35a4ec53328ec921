// F2G's diverse pool against the paper's plain top K, on a fifth of the training videos that no run trains on.
// No reported split is read, so this may choose the default. See docs/results.md.
//   VTG_DATA=... pnpm bench:f2g-diversity [--seeds 0,1,2] [--twin-seeds 0] [--jobs N]
import { charades, qvhighlights, withHeldOut } from './accuracy/data-sets.mjs';
import { blindTwin, finishRuns, printComparison, readFlags } from './accuracy/runs.mjs';

const SPLITS = ['held-out'];
const METRICS = ['R1@0.5', 'mIoU', 'Retrieve@8-mIoU'];

const { seeds, twinSeeds, jobs } = readFlags();
const [plain, cover] = ['none', 'cover'].map((diversity) => ({
  label: diversity,
  folder: `f2g-${diversity}`,
  seeds,
  flags: { model: 'f2g', set: `diversity=${diversity}` },
}));
const systems = [plain, cover, blindTwin(cover, twinSeeds)];

for (const open of [charades, qvhighlights]) {
  const dataSet = withHeldOut(await open());
  await finishRuns(dataSet, systems, SPLITS, jobs);
  console.log(`# ${dataSet.name}\n`);
  await printComparison(dataSet, systems, SPLITS);
  await printComparison(dataSet, systems, SPLITS, { metric: METRICS });
}
