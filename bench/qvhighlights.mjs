// Trains the four models and their twins on QVHighlights-captions. See docs/results.md.
//   VTG_DATA=... pnpm bench:qvhighlights [--seeds 0,1,2] [--twin-seeds 0] [--rates 0.001,0.002] [--jobs N]
import { qvhighlights } from './accuracy/data-sets.mjs';
import { qvhighlightsExperiment } from './accuracy/experiments.mjs';
import { readFlags } from './accuracy/runs.mjs';

const flags = readFlags({ rates: '' });
await qvhighlightsExperiment(await qvhighlights(), flags);
