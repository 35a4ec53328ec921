// Trains a model and its video-blind twin on Charades-small with default settings, and scores both. See docs/results.md.
//   VTG_DATA=... pnpm bench:charades [--model vslnet] [--seeds 0,1,2]
// It may be stopped and started again: finished runs are kept in runs/, and a broken one goes on.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { vtg } from './command.mjs';

const { model, seeds } = parseArgs({
  options: { model: { type: 'string', default: 'vslnet' }, seeds: { type: 'string', default: '0,1,2' } },
}).values;
if (!process.env.VTG_DATA) throw new Error('Set VTG_DATA to the folder of data sets; see docs/data.md.');
const data = (name) => join(process.env.VTG_DATA, 'charades', name);
const features = data('features');
const SPLITS = ['test-iid', 'test-ood'];
const runOf = (blind, seed) => join(import.meta.dirname, `../runs/charades/${model}${blind ? '-blind' : ''}-${seed}`);

async function trainAndPredict(blind, seed) {
  const out = runOf(blind, seed);
  const costFile = join(out, 'cost.json');
  if (!existsSync(costFile)) {
    const resume = existsSync(join(out, 'run.json'));
    const inputs = { train: data('train.jsonl'), val: data('val.jsonl'), features, text: data('glove.txt') };
    const { seconds, peaks } = await vtg(['train'], { model, ...inputs, out, seed, 'video-blind': blind, resume });
    for (const split of SPLITS)
      await vtg(['predict', out], { queries: data(`${split}.jsonl`), features, out: join(out, `${split}.jsonl`) });
    writeFileSync(costFile, JSON.stringify({ seconds, peakMbByEpoch: peaks, resumed: resume }));
  }
  return { model, blind, seed: Number(seed), ...JSON.parse(readFileSync(costFile, 'utf8')) };
}

const costs = [];
for (const seed of seeds.split(',')) for (const blind of [false, true]) costs.push(await trainAndPredict(blind, seed));

const sections = [];
for (const splits of [SPLITS, ...SPLITS.map((split) => [split])]) {
  const system = (blind) =>
    seeds
      .split(',')
      .map((seed) => splits.map((split) => join(runOf(blind, seed), `${split}.jsonl`)).join('+'))
      .join(',');
  const truth = splits.map((split) => data(`${split}.jsonl`));
  const { output } = await vtg(['compare'], {
    truth,
    pred: [`video-blind=${system(true)}`, `${model}=${system(false)}`],
  });
  sections.push(`## ${splits.join(' and ')}\n\n${output}`);
}
console.log(`${sections.join('\n')}\n${costs.map((cost) => JSON.stringify(cost)).join('\n')}`);
