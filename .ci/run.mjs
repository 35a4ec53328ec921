// The command behind `.ci/run`. It imports no package, since it also runs before any is installed.
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { runSteps, summaryOf } from './run-steps.mjs';
import { STEPS } from './steps.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const USAGE = `Usage: .ci/run [--keep-going] [--list] [STEP...]

Runs the named steps, or all, in this order. It stops at the first failure, unless --keep-going is given.

${STEPS.map(({ name, about }) => `  ${name.padEnd(12)}${about}`).join('\n')}`;

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function readArguments() {
  const flag = { type: 'boolean' };
  try {
    return parseArgs({ options: { 'keep-going': flag, list: flag, help: flag }, allowPositionals: true });
  } catch (error) {
    return refuse(`${error.message}\n\n${USAGE}`);
  }
}

/** The folder of the real data sets, if there is one. A `VTG_DATA` that holds none is a mistake, and is refused. */
function findData() {
  const named = process.env.VTG_DATA;
  const folder = resolve(named || join(ROOT, '../shared/data'));
  if (existsSync(join(folder, 'charades'))) return folder;
  if (named) refuse(`VTG_DATA is ${folder}, which has no charades folder. docs/data.md says what it must hold.`);
}

const { values: flags, positionals: names } = readArguments();
const unknown = names.find((name) => !STEPS.some((step) => step.name === name));
if (unknown !== undefined) refuse(`There is no step named "${unknown}".\n\n${USAGE}`);
if (flags.list || flags.help) {
  console.log(USAGE);
  process.exit();
}

const data = findData();
if (!data && names.includes('data')) refuse('The data step needs the real data sets: set VTG_DATA (see docs/data.md).');
const chosen = STEPS.filter(({ name }) => names.length === 0 || names.includes(name));

process.chdir(ROOT);
process.env.CI = 'true';
process.env.PATH = `${join(ROOT, 'node_modules/.bin')}${delimiter}${process.env.PATH}`;
if (data) process.env.VTG_DATA = data;

const runnable = chosen.filter(({ name }) => data || name !== 'data');
const outcomes = await runSteps(runnable, { keepGoing: flags['keep-going'] });
console.log(`\n${summaryOf(outcomes, process.uptime())}`);
if (runnable.length < chosen.length) {
  console.log('\nVTG_DATA is not set, so the tests on real data were left out: the data step, and a few tests of the');
  console.log('site step. docs/data.md says where to get the data.');
}
process.exitCode = outcomes.every(({ result }) => result === 'passed') ? 0 : 1;
