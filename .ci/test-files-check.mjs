// Fails if no step runs some test file, or runs it on one of its backends. It asks vitest what each step's command finds.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createVitest, parseCLI } from 'vitest/node';
import { STEPS } from './steps.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));

/** The files that a command line of vitest would run, each with its project. */
async function runsOf(command) {
  const { filter, options } = parseCLI(command);
  const vitest = await createVitest('test', { ...options, watch: false });
  const found = await vitest.globTestSpecifications(filter);
  await vitest.close();
  return found.map(({ moduleId, project }) => ({
    file: relative('.', moduleId).replaceAll(sep, '/'),
    project: project.name,
  }));
}

const runs = [];
for (const command of STEPS.flatMap(({ commands }) => commands)) {
  const parts = (scripts[/^(?:\w+=\S+ )*pnpm (\S+)$/.exec(command)?.[1]] ?? command).split(' && ');
  for (const part of parts.filter((part) => part.startsWith('vitest run'))) runs.push(...(await runsOf(part)));
}

const listFiles = ['ls-files', '-zco', '--exclude-standard', '*.test.*', '*.spec.*', ':!*/fixtures/*'];
const files = execFileSync('git', listFiles, { encoding: 'utf8' }).split('\0').filter(existsSync);
const isRun = ({ file, project }) => runs.some((run) => run.file === file && (!project || run.project === project));
const lost = [...files.map((file) => ({ file })), ...(await runsOf('vitest run'))].filter((run) => !isRun(run));

for (const { file, project } of lost)
  console.error(`No step of .ci/run runs ${file}${project ? ` in ${project}` : ''}.`);
if (lost.length > 0) process.exitCode = 1;
else console.log(`Each of ${files.length} test files has a step.`);
