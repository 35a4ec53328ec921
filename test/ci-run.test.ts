import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STEPS } from '../.ci/steps.mjs';
import { folderWith } from './scratch.js';

const step = (name, program = '', more = {}) => ({
  name,
  about: `About ${name}`,
  needs: [],
  commands: [`node -e "console.log('ran', '${name}'); ${program}"`],
  ...more,
});

/** Runs a copy of the command that has these steps, in a clone with `files` beside it. */
function run(steps, args = [], { files = {}, env = {} } = {}) {
  const folder = folderWith(files);
  const ci = join(folder, 'clone/.ci');
  for (const name of ['run.mjs', 'run-steps.mjs']) cpSync(join(import.meta.dirname, '../.ci', name), join(ci, name));
  writeFileSync(join(ci, 'steps.mjs'), `export const STEPS = ${JSON.stringify(steps)};`);
  const options = { cwd: folder, encoding: 'utf8', env: { ...process.env, VTG_DATA: '', ...env } };
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(ci, 'run.mjs'), ...args], options);
  return { folder, status, stdout, stderr, ran: stdout.match(/(?<=^ran )\w+/gm) ?? [] };
}

test('the named steps run in the order of the list, and each gets a time', () => {
  const { status, ran, stdout } = run([step('a'), step('b'), step('c')], ['c', 'a']);
  expect({ status, ran }).toEqual({ status: 0, ran: ['a', 'c'] });
  expect(stdout).toMatch(/a +passed +\d+ s\nc +passed +\d+ s\nIn all +passed +\d+ s\n$/);
});

test('a failure stops the run, unless it is to keep going, and fails it either way', () => {
  const steps = [step('a', 'process.exit(3)'), step('b')];
  expect(run(steps)).toMatchObject({ status: 1, ran: ['a'], stdout: expect.stringMatching(/a +FAILED.*\nb +not run/) });
  expect(run(steps, ['--keep-going'])).toMatchObject({ status: 1, ran: ['a', 'b'] });
});

test('steps that run side by side show their output and their failure, and end before the next starts', () => {
  const oneCore = { oneCore: true };
  const late = "setTimeout(() => fs.writeFileSync('made', ''), 200)";
  const steps = [step('a', late, oneCore), step('b', 'process.exit(1)', oneCore), step('c', "fs.rmSync('made')")];
  const { folder, status, ran, stdout } = run(steps, ['--keep-going']);
  expect({ status, ran: ran.sort() }).toEqual({ status: 1, ran: ['a', 'b', 'c'] });
  expect(stdout).toMatch(/a +passed.*\nb +FAILED.*\nc +passed/);
  expect(existsSync(join(folder, 'clone/made'))).toBe(false);
});

test.each(['typo', '--typo'])('%s is refused with the list of steps, before any runs', (name) => {
  const stderr = expect.stringMatching(/typo.*About a/s);
  expect(run([step('a')], ['a', name])).toMatchObject({ status: 2, ran: [], stderr });
});

test('the data step runs where the data are, and is otherwise left out aloud', () => {
  const steps = [step('a'), step('data', "fs.statSync(process.env.VTG_DATA + '/charades')")];
  const withData = { status: 0, ran: ['a', 'data'], stdout: expect.not.stringContaining('left out') };
  expect(run(steps, [], { files: { 'shared/data/charades/x': '' } })).toMatchObject(withData);
  expect(run(steps, [], { files: { 'mine/charades/x': '' }, env: { VTG_DATA: 'mine' } })).toMatchObject(withData);
  expect(run(steps)).toMatchObject({ status: 0, ran: ['a'], stdout: expect.stringContaining('left out') });

  const refused = { status: 2, ran: [], stderr: expect.stringContaining('VTG_DATA') };
  expect(run(steps, ['data'])).toMatchObject(refused);
  expect(run(steps, [], { env: { VTG_DATA: 'misspelt' } })).toMatchObject(refused);
});

test('the guide lists the steps in their order', () => {
  const guide = readFileSync(join(import.meta.dirname, '../docs/contributing.md'), 'utf8');
  const table = guide.slice(guide.indexOf('| Step')).split('\n\n')[0];
  expect(table.match(/(?<=^\| `)\w+/gm)).toEqual(STEPS.map(({ name }) => name));
});
