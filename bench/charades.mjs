// Trains the four models and their twins on Charades-small, and on four fifths of it. See docs/results.md.
//   VTG_DATA=... pnpm bench:charades [--seeds 0,1,2] [--twin-seeds 0] [--rates 0.001,0.002] [--jobs N]
import { charades } from './accuracy/data-sets.mjs';
import { charadesExperiment } from './accuracy/experiments.mjs';
import { readFlags } from './accuracy/runs.mjs';

const flags = readFlags({ rates: '' });
await charadesExperiment(charades(), flags);
