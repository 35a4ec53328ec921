// Times the same work on the native kernels, on WebGPU and on PyTorch's CUDA. It needs no network. See docs/performance.md.
//   pnpm bench:backends [--rounds N] [--threads N] [name ...]
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Table from 'cli-table3';
import { writeSiglip } from './backends/generated-siglip.mjs';
import { measure, whyNoCuda } from './backends/measure.mjs';
import { ROWS as SPEED_ROWS } from './speed/rows.mjs';

const { values: flags, positionals: names } = parseArgs({
  options: { threads: { type: 'string', default: '2' }, rounds: { type: 'string', default: '9' } },
  allowPositionals: true,
});

const likeSpeedRow = (name) => SPEED_ROWS.find((row) => row.name === name);
const frames = (batch) => ({ work: 'siglipFrames', options: { batch }, repeats: 1, isPretrained: true });

/** Each row runs `work` `repeats` times a round. `mostOverCuda` is the target for WebGPU's time over PyTorch's. */
const ROWS = [
  { ...likeSpeedRow('block-2'), name: 'block', mostOverCuda: 2 },
  likeSpeedRow('vslnet-step'),
  likeSpeedRow('f2g-step'),
  { name: 'f2g-query', work: 'f2gQuery', repeats: 50, hasTwin: false },
  { name: 'siglip-4', ...frames(4) },
  { name: 'siglip-32', ...frames(32), mostOverCuda: 3 },
];

const unknown = names.find((name) => !ROWS.some((row) => row.name === name));
if (unknown) throw new Error(`There is no row ${unknown}. The rows: ${ROWS.map((row) => row.name).join(', ')}.`);
for (const flag of ['rounds', 'threads'])
  if (!/^[1-9]\d*$/.test(flags[flag])) throw new Error(`--${flag} must be a whole number of at least 1.`);

const short = (ms) => Number(ms.toPrecision(3));
const spread = ([low, median, high]) => `${short(median)} (${short(low)}–${short(high)})`;

/** A table with a line for each row, and a column for each side that ran. */
function tableOf(results, sides, cellOf) {
  const table = new Table({ head: ['name', ...sides], style: { head: [], border: [], compact: true } });
  for (const [name, found] of results) table.push([name, ...sides.map((side) => found[side] && cellOf(found[side]))]);
  return table.toString();
}

function printReport(results) {
  const sides = Object.assign({}, ...results.values());
  const print = (title, cellOf) => console.log(`${title}\n${tableOf(results, Object.keys(sides), cellOf)}`);
  print(`Medians of ${flags.rounds} rounds in ms, with quartiles:`, ({ ms }) => spread(ms));
  print('The largest relative difference from the native kernels in float32:', ({ error }) => error.toExponential(1));
  for (const [name, { webgpu, cuda }] of results) {
    if (!cuda) continue;
    const [ratio, most] = [webgpu.ms[1] / cuda.ms[1], ROWS.find((row) => row.name === name).mostOverCuda];
    const verdict = most ? ` The target of ${most} is ${ratio <= most ? 'met' : 'MISSED'}.` : '';
    console.log(`${name}: WebGPU takes ${ratio.toFixed(2)} times as long as PyTorch's CUDA.${verdict}`);
  }
  for (const [side, { description }] of Object.entries(sides)) console.log(`${side}: ${description}.`);
  console.log(`${cpus()[0].model}, Node ${process.version}.`);
}

const chosen = ROWS.filter(({ name }) => names.length === 0 || names.includes(name));
const noCuda = whyNoCuda();
if (noCuda) console.log(`PyTorch's CUDA is left out: ${noCuda}. VTG_PYTHON chooses the Python.`);
const folder = mkdtempSync(join(tmpdir(), 'vtg-bench-'));
const results = new Map();
try {
  const model = chosen.some((row) => row.isPretrained) && writeSiglip(join(folder, 'siglip'));
  for (const row of chosen) {
    console.error(`Timing ${row.name}...`);
    const options = row.isPretrained ? { ...row.options, model } : row.options;
    const job = { ...row, options, threads: Number(flags.threads), file: join(folder, 'shared.safetensors') };
    const withCuda = !noCuda && row.hasTwin !== false;
    try {
      results.set(row.name, await measure(job, { rounds: Number(flags.rounds), withCuda, cache: folder }));
    } catch (error) {
      // The other rows' minutes are not lost.
      console.error(`${row.name} failed. ${error.message}`);
      process.exitCode = 1;
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
if (results.size > 0) printReport(results);
