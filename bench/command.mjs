import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const BIN = join(import.meta.dirname, '../packages/pipeline/bin/vtg.js');

/** The most memory that a process has had so far, in MB. It needs Linux. */
function peakMb(pid) {
  const kibibytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return Math.round((kibibytes * 1024) / 1e6);
}

/** An array repeats its flag, `true` gives the flag alone, and `false` leaves it out. */
export const toArguments = (flags) =>
  Object.entries(flags).flatMap(([name, value]) =>
    [value].flat().flatMap((each) => (each === true ? [`--${name}`] : each === false ? [] : [`--${name}`, `${each}`])),
  );

/** The words that hold a command to one core. Node's compiler and its child processes would else use a second. It needs Linux. */
export const onCore = (core) => ['taskset', '--cpu-list', `${core}`];

/** Runs `vtg` with flags given as an object. It gives the output, the time, and the peak memory after each epoch. */
export async function vtg(words, flags, launcher = []) {
  const began = performance.now();
  const [command, ...rest] = [...launcher, process.execPath, BIN, ...words, ...toArguments(flags)];
  const child = spawn(command, rest, { stdio: ['ignore', 'pipe', 'pipe'] });
  const peaks = [];
  createInterface({ input: child.stderr }).on('line', (line) => {
    console.error(line);
    if (line.startsWith('Epoch') && child.exitCode === null) peaks.push(peakMb(child.pid));
  });
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (code !== 0) throw new Error(`vtg ${words[0]} failed.`);
  return { output, seconds: Math.round((performance.now() - began) / 1000), peaks: peaks.filter(Number.isFinite) };
}
