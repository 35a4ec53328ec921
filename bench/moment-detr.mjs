// Trains the baseline, Moment-DETR, and its twin on QVHighlights-captions. See docs/results.md.
//   VTG_DATA=... pnpm bench:moment-detr [--seeds 0,1,2] [--twin-seeds 0] [--jobs N]
import { baselineExperiment } from './accuracy/baseline.mjs';
import { qvhighlights } from './accuracy/data-sets.mjs';
import { readFlags } from './accuracy/runs.mjs';

const flags = readFlags();
await baselineExperiment(await qvhighlights(), flags);
