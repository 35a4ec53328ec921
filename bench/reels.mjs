// Trains the four models, their twins and the ablations on the reels. See docs/results.md.
//   VTG_DATA=... pnpm bench:reels [--seeds 0,1,2] [--twin-seeds 0] [--rates 0.001,0.002] [--jobs N]
import { reels } from './accuracy/data-sets.mjs';
import { reelsExperiment } from './accuracy/experiments.mjs';
import { readFlags } from './accuracy/runs.mjs';

const flags = readFlags({ rates: '' });
await reelsExperiment(await reels(), flags);
