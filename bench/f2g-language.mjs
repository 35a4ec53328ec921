// F2G with a language model as its reasoner on Charades-small. See docs/results.md.
//   VTG_DATA=... pnpm bench:f2g-language [--reasoner MODEL] [--seeds 0] [--twin-seeds 0] [--jobs N]
import { charades } from './accuracy/data-sets.mjs';
import { languageExperiment } from './accuracy/language.mjs';
import { readFlags } from './accuracy/runs.mjs';

const flags = readFlags({ reasoner: 'HuggingFaceTB/SmolLM2-135M-Instruct', seeds: '0' });
await languageExperiment(charades(), flags);
