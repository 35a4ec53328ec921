// Times vtg against its peers, in turns within one run. See docs/performance.md.
//   pnpm bench [--json] [--rounds N] [--dtype f32|bf16|int8] [--skip name]... [name ...]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { measure } from './speed/measure.mjs';
import { measurePeak } from './speed/peak.mjs';
import { faultsOf, printReport } from './speed/report.mjs';
import { ROWS } from './speed/rows.mjs';
import { count } from './speed/webgpu.mjs';

const { values: flags, positionals: names } = parseArgs({
  options: {
    json: { type: 'boolean' },
    rounds: { type: 'string' },
    dtype: { type: 'string' },
    skip: { type: 'string', multiple: true, default: [] },
  },
  allowPositionals: true,
});

const unknown = [...names, ...flags.skip].find((name) => !ROWS.some((row) => row.name === name));
if (unknown) throw new Error(`There is no row ${unknown}. The rows: ${ROWS.map((row) => row.name).join(', ')}.`);
if (flags.rounds !== undefined && !/^[1-9]\d*$/.test(flags.rounds))
  throw new Error('--rounds must be a whole number of at least 1.');
if (![undefined, 'f32', 'bf16', 'int8'].includes(flags.dtype)) throw new Error('--dtype must be f32, bf16 or int8.');

const isWanted = ({ name, onlyByName }) => (names.length > 0 ? names.includes(name) : !onlyByName);
const chosen = ROWS.filter((row) => isWanted(row) && !flags.skip.includes(row.name));
const folder = mkdtempSync(join(tmpdir(), 'vtg-bench-'));
const settings = {
  file: join(folder, 'shared.safetensors'),
  dtype: flags.dtype,
  rounds: flags.rounds && Number(flags.rounds),
};
const [results, faults] = [[], []];
for (const row of chosen) {
  console.error(`${row.counted ? 'Counting' : 'Timing'} ${row.name}...`);
  try {
    const result = await (row.counted ? count(row) : measure(row, settings));
    results.push({ ...result, peak: row.showsPeak && measurePeak(row.threads, folder) });
    faults.push(...faultsOf(result));
  } catch (error) {
    // The other rows' minutes are not lost.
    faults.push(`${row.name} failed. ${error.message}`);
  }
}
rmSync(folder, { recursive: true });

if (flags.json)
  console.log(JSON.stringify(results.map(({ name, ratio, target, counts }) => ({ name, ratio, target, counts }))));
else printReport(results);
for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exitCode = 1;
