// Two ranks against one process, a thread each, on Charades. It needs VTG_DATA and Open MPI.
//
//   node bench/ranks.mjs speed      The time of an update.
//   node bench/ranks.mjs weights    How far the weights differ after 20 updates.
//
// With --hosts, each rank has a network namespace of its own, and they talk over TCP. --only NAME picks rows, and
// --epsilon sets AdamW's for `weights`.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { decodeCheckpoint } from '@vtg/core';
import { onCore } from './command.mjs';
import { launch, TWO_HOSTS, TWO_RANKS } from './ranks/launch.mjs';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { hosts: { type: 'boolean' }, only: { type: 'string', multiple: true }, epsilon: { type: 'string' } },
});
if (!process.env.VTG_DATA) throw new Error('Set VTG_DATA to the folder of data sets; see docs/data.md.');
const launcher = flags.hosts ? TWO_HOSTS : TWO_RANKS;
const chosen = (jobs) => jobs.filter(({ name }) => flags.only?.includes(name) ?? true);

const timed = (name, job, batchSize, updates, model = {}) => ({
  name,
  ...job,
  // An epoch goes through these until it has made the updates.
  examples: 6 * batchSize,
  settings: { model, data: { batchSize }, trainer: { epochs: 1, minBatches: updates } },
});

async function speed(folder) {
  const jobs = chosen([
    timed('hero-16', { model: 'hero' }, 16, 96),
    timed('hero-64', { model: 'hero' }, 64, 36),
    timed('hero-wide-32', { model: 'hero' }, 32, 18, { dim: 256 }),
    timed('f2g-16', { model: 'f2g', stages: [3] }, 16, 240),
    timed('f2g-128', { model: 'f2g', stages: [3] }, 128, 54),
    timed('f2g-wide-128', { model: 'f2g', stages: [3] }, 128, 18, { dim: 256 }),
  ]);
  const one = await launch(onCore(0), jobs, join(folder, 'one'));
  const two = await launch(launcher, jobs, join(folder, 'two'));
  // The control: two processes that never wait for each other show what two cores can give here.
  const pair = await Promise.all([0, 1].map((core) => launch(onCore(core), jobs, join(folder, `core-${core}`))));
  const rows = jobs.map(({ name }) => {
    // The first half of the updates warms the JavaScript up.
    const ms = (results, clock = 'wall') => {
      const times = JSON.parse(readFileSync(join(results, `${name}.json`), 'utf8'));
      const first = Math.floor(times.length / 2);
      return (times.at(-1)[clock] - times[first][clock]) / (times.length - 1 - first);
    };
    return {
      'model-batch': name,
      'one process, ms': Math.round(ms(one)),
      'two ranks, ms': Math.round(ms(two)),
      'speed-up': (ms(one) / ms(two)).toFixed(2),
      'two separate runs': (ms(one) / ms(pair[0]) + ms(one) / ms(pair[1])).toFixed(2),
      'processor ms, one : rank 0': `${Math.round(ms(one, 'processor'))} : ${Math.round(ms(two, 'processor'))}`,
    };
  });
  console.table(rows);
}

/** For each tensor of a job's two checkpoints, how far each weight differs. */
function differences(name, ...results) {
  const [a, b] = results.map((folder) => decodeCheckpoint(readFileSync(join(folder, `${name}.safetensors`))).weights);
  return Object.keys(a).map((path) => ({
    path,
    gaps: a[path].values.map((x, at) => Math.abs(x - b[path].values[at])),
  }));
}

const largestOf = ({ gaps }) => gaps.reduce((most, gap) => Math.max(most, gap), 0);

async function weights(folder) {
  const trainer = { epochs: 1, minBatches: 1, ...(flags.epsilon && { epsilon: Number(flags.epsilon) }) };
  const jobs = chosen([
    ...[1, 2, 3].map((stage) => ({ name: `f2g-${stage}`, model: 'f2g', stages: [stage] })),
    ...['hero', 'emb', 'vslnet', 'moment-detr'].map((model) => ({ name: model, model })),
  ]).map((job) => ({ ...job, examples: 20 * 16, settings: { data: { batchSize: 16 }, trainer } }));
  const one = await launch([], jobs, join(folder, 'one'));
  const two = await launch(launcher, jobs, join(folder, 'two'));
  // The control: one process whose kernels round otherwise.
  const inWasm = jobs.map((job) => ({ ...job, kernels: 'wasm' }));
  const control = await launch([], inWasm, join(folder, 'wasm'));
  const rows = jobs.map(({ name }) => {
    const tensors = differences(name, one, two).sort((a, b) => largestOf(b) - largestOf(a));
    const all = tensors.flatMap(({ gaps }) => [...gaps]);
    return {
      model: name,
      largest: largestOf(tensors[0]).toExponential(1),
      in: tensors[0].path,
      'over 1e-4': `${all.filter((gap) => gap > 1e-4).length} of ${all.length}`,
      'largest, one process on wasm': Math.max(...differences(name, one, control).map(largestOf)).toExponential(1),
    };
  });
  console.table(rows);
}

const measure = { speed, weights }[positionals[0]];
if (!measure) throw new Error('Say what to measure: speed or weights.');
const folder = mkdtempSync(join(tmpdir(), 'vtg-ranks-'));
await measure(folder).finally(() => rmSync(folder, { recursive: true }));
