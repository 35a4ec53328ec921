// HERO's ablations on Charades-small: the eight rows of the paper's Table 3, and 2, 4 and 8 levels. See docs/results.md.
//   VTG_DATA=... pnpm bench:ablations [--base vslnet] [--seeds 0,1,2] [--twin-seeds 0] [--jobs N]
// The base and the full model get every seed, which shows the noise. The other rows get the first.
import { charades } from './accuracy/data-sets.mjs';
import { blindTwin, finishRuns, printComparison, printCosts, readFlags } from './accuracy/runs.mjs';

const PARTS = ['hem', 'sgvf', 'cmtr'];
const SPLITS = ['test-iid', 'test-ood'];

const { base, seeds, twinSeeds, jobs } = readFlags({ base: 'vslnet' });

function variant(parts, { levels, everySeed } = {}) {
  const name = [...parts, ...(levels ? [`${levels}-levels`] : [])].join('-') || 'base';
  const switches = PARTS.map((part) => `${part}=${parts.includes(part)}`);
  return {
    label: name,
    folder: `ablation-${base}-${name}`,
    seeds: everySeed ? seeds : seeds.slice(0, 1),
    flags: { model: 'hero', set: [`base=${base}`, ...switches, ...(levels ? [`levels=${levels}`] : [])] },
  };
}

const full = variant(PARTS, { everySeed: true });
const systems = [
  variant([], { everySeed: true }),
  ...PARTS.map((part) => variant([part])),
  ...PARTS.toReversed().map((left) => variant(PARTS.filter((part) => part !== left))),
  full,
  variant(PARTS, { levels: 2 }),
  variant(PARTS, { levels: 8 }),
  blindTwin(full, twinSeeds),
];

const dataSet = charades();
await finishRuns(dataSet, systems, [...SPLITS, 'rewritten'], jobs);
for (const splits of [SPLITS, ['rewritten']]) await printComparison(dataSet, systems, splits);
printCosts(dataSet, systems);
