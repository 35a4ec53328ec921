// Times vtg against its peers, in turns within one run. See docs/performance.md.
//   pnpm bench [--json] [--rounds N] [name ...]
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import Table from 'cli-table3';
import { findPython } from './speed/python.mjs';
import { peerEnvironment, ROWS } from './speed/rows.mjs';
import { startWorker } from './speed/worker.mjs';

const { values: flags, positionals: names } = parseArgs({
  options: { json: { type: 'boolean' }, rounds: { type: 'string', default: '15' } },
  allowPositionals: true,
});
const WARM_UP_ROUNDS = Math.min(3, flags.rounds - 1);

/** Long enough for the other side's idle threads to stop spinning. */
const PAUSE_MS = 40;

function quartiles(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return [0.25, 0.5, 0.75].map((share) => {
    const place = share * (sorted.length - 1);
    return (sorted[Math.floor(place)] + sorted[Math.ceil(place)]) / 2;
  });
}

async function measure(row, python, file) {
  const workers = [];
  const start = async (...call) => workers[workers.push(startWorker(...call)) - 1].next();
  try {
    const job = JSON.stringify({ ...row, file });
    const ours = await start(process.execPath, [join(import.meta.dirname, 'speed/ours.mjs'), job]);
    const peer = await start(
      python,
      [join(import.meta.dirname, 'torch/twins.py'), job],
      peerEnvironment(row, ours.kernels),
    );
    ours.check.forEach((value, at) => {
      if (!(Math.abs(value - peer.check[at]) <= 1e-4 * Math.abs(value))) {
        throw new Error(`${row.name}: from the same weights, we give ${ours.check} and the twin gives ${peer.check}.`);
      }
    });
    const times = [[], []];
    let heapGrowth;
    for (let round = -WARM_UP_ROUNDS; round < Number(flags.rounds); round++) {
      for (const side of round % 2 ? [0, 1] : [1, 0]) {
        await pause(PAUSE_MS);
        const result = await workers[side].ask();
        if (round >= 0) times[side].push(result.ms);
        heapGrowth = result.heapGrowth ?? heapGrowth;
      }
    }
    const [mine, theirs] = times.map(quartiles);
    return {
      ...row,
      mine,
      theirs,
      ratio: mine[1] / theirs[1],
      heapGrowth,
      backend: ours.description,
      note: ours.note,
      peer: peer.version,
    };
  } finally {
    for (const worker of workers) worker.stop();
  }
}

function print(results) {
  const short = (ms) => Number(ms.toPrecision(3));
  const spread = ([low, median, high]) => `${short(median)} (${short(low)}–${short(high)})`;
  const table = new Table({
    head: ['name', 'vtg, ms', 'peer, ms', 'ratio', 'target', ''],
    style: { head: [], border: [], compact: true },
  });
  for (const { name, mine, theirs, ratio, target } of results) {
    table.push([
      name,
      spread(mine),
      spread(theirs),
      ratio.toFixed(2),
      target.toFixed(1),
      ratio <= target ? 'met' : 'MISSED',
    ]);
  }
  console.log(
    `${table}\nMedians of ${flags.rounds} rounds, with quartiles. ${cpus()[0].model}, Node ${process.version}.`,
  );
  for (const { name, backend, peer, note, heapGrowth, mostHeapMb } of results) {
    const heap =
      mostHeapMb && `the tensor heap grew by ${(heapGrowth / 1e6).toFixed(0)} MB (target: under ${mostHeapMb})`;
    console.log(`${name}: ${[`${backend} against ${peer}`, note, heap].filter(Boolean).join('; ')}.`);
  }
}

const unknown = names.find((name) => !ROWS.some((row) => row.name === name));
if (unknown) throw new Error(`There is no row ${unknown}. The rows: ${ROWS.map((row) => row.name).join(', ')}.`);
if (!/^[1-9]\d*$/.test(flags.rounds)) throw new Error('--rounds must be a whole number of at least 1.');
const python = findPython();
const folder = mkdtempSync(join(tmpdir(), 'vtg-bench-'));
try {
  const results = [];
  for (const row of ROWS.filter(({ name }) => names.length === 0 || names.includes(name))) {
    console.error(`Timing ${row.name}...`);
    results.push(await measure(row, python, join(folder, 'shared.safetensors')));
  }
  if (flags.json) console.log(JSON.stringify(results.map(({ name, ratio, target }) => ({ name, ratio, target }))));
  else print(results);
  // Memory, unlike time, is the same on every machine, so a miss is a failure.
  const greedy = results.find(({ heapGrowth, mostHeapMb }) => heapGrowth >= mostHeapMb * 1e6);
  if (greedy) throw new Error(`${greedy.name}: the tensor heap grew by ${greedy.heapGrowth} bytes.`);
} finally {
  rmSync(folder, { recursive: true });
}
