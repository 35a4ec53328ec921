import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const example = (name: string): string => join(import.meta.dirname, '..', name);

/** Runs a program to its end, and gives what it printed. It throws if that fails. */
export const run = (program: string, args: unknown[], cwd?: string) =>
  promisify(execFile)(program, args.flat().map(String), { cwd });

export const runExample = async (name: string, ...args: unknown[]): Promise<string> =>
  (await run(process.execPath, [example(name), ...args])).stdout;

/** The built command, in a folder. */
export const vtgIn =
  (folder: string) =>
  (...args: unknown[]) =>
    run(process.execPath, [example('../packages/pipeline/bin/vtg.js'), ...args], folder);

/** The numbers that follow `label` on its line. */
export const numbersAfter = (label: string, text: string): number[] =>
  (
    text
      .split(label)[1]
      ?.split('\n')[0]
      .match(/-?\d[\d.]*(?:e-?\d+)?/g) ?? []
  ).map(Number);
