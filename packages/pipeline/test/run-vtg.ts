import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Command } from 'commander';
import { vi } from 'vitest';
import { addCompareCommand } from '../src/commands/compare.js';
import { addModelCommands } from '../src/commands/model-commands.js';
import { addReportCommand } from '../src/commands/report.js';

export const BIN = join(import.meta.dirname, '../bin/vtg.js');

/** Runs the built command in a process of its own. */
export function spawnVtg(args, cwd) {
  const running = promisify(execFile)(process.execPath, [BIN, ...args], { cwd });
  const outcome = ({ code = 0, signal, stdout, stderr }) => ({ code: signal ?? code, stdout, stderr });
  return Object.assign(running.then(outcome, outcome), { child: running.child });
}

/** Runs a model command in this process, which is much quicker. It gives what was printed, or throws. */
export async function vtg(...args) {
  let printed = '';
  const record = (text) => {
    printed += text;
    return true;
  };
  const spies = [vi.spyOn(process.stderr, 'write'), vi.spyOn(process.stdout, 'write'), vi.spyOn(console, 'log')];
  for (const spy of spies) spy.mockImplementation(record);
  try {
    const program = new Command().exitOverride();
    for (const add of [addModelCommands, addCompareCommand, addReportCommand]) add(program);
    await program.parseAsync(args.flat(), { from: 'user' });
    return printed;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

export const parseLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
export const readLines = (path) => parseLines(readFileSync(path, 'utf8'));
export const toLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
