// Runs steps, as steps.mjs describes them, and reports how each went.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';

/** Where a step prints. A held log is shown when its step ends, so that the lines of two steps never mix. */
function openLog(isHeld) {
  if (!isHeld) return { stdio: 'inherit', print: console.log, close() {} };
  const folder = mkdtempSync(join(tmpdir(), 'vtg-ci-'));
  const descriptor = openSync(join(folder, 'log'), 'a');
  return {
    stdio: descriptor,
    print: (line) => writeSync(descriptor, `${line}\n`),
    close() {
      closeSync(descriptor);
      process.stdout.write(readFileSync(join(folder, 'log')));
      rmSync(folder, { recursive: true });
    },
  };
}

/** A function that shows a command line, runs it in the system's shell, and throws if it fails. */
function shellOf({ stdio, print }) {
  return async (command) => {
    print(`$ ${command}`);
    const [code, signal] = await once(spawn(command, { shell: true, stdio: ['ignore', stdio, stdio] }), 'exit');
    if (code !== 0) throw new Error(`This ended with ${signal ?? `exit code ${code}`}: ${command}`);
  };
}

/** The steps in groups that may run at the same time: a step alone, or neighbours that each keep one core busy. */
function groupsOf(steps) {
  const groups = [];
  for (const step of steps) {
    if (step.oneCore && groups.at(-1)?.[0].oneCore) groups.at(-1).push(step);
    else groups.push([step]);
  }
  return groups;
}

/** Gives `{ name, result, seconds }` for each step. The result is `passed`, `FAILED` or `not run`. */
export async function runSteps(steps, { keepGoing = false, lanes = Math.min(2, availableParallelism()) } = {}) {
  const outcomes = new Map(steps.map((step) => [step, { name: step.name, result: 'not run' }]));
  let isStopped = false;

  async function runStep(step, isHeld) {
    const started = performance.now();
    if (isHeld) console.log(`\n${step.name} has started. Its output follows when it ends.`);
    const log = openLog(isHeld);
    const shell = shellOf(log);
    log.print(`\n== ${step.name}: ${step.about}`);
    let result = 'passed';
    try {
      for (const provide of step.needs) await provide(shell);
      for (const command of step.commands) await shell(command);
    } catch (error) {
      log.print(`\nThe step ${step.name} failed. ${error.message}`);
      result = 'FAILED';
      isStopped = !keepGoing;
    }
    log.close();
    Object.assign(outcomes.get(step), { result, seconds: (performance.now() - started) / 1000 });
  }

  for (const queue of groupsOf(steps)) {
    const length = Math.min(lanes, queue.length);
    const runLane = async () => {
      while (queue.length > 0 && !isStopped) await runStep(queue.shift(), length > 1);
    };
    await Promise.all(Array.from({ length }, runLane));
  }
  return [...outcomes.values()];
}

/** A line for each step, and one for the whole run. That is less than the sum where steps ran at the same time. */
export function summaryOf(outcomes, seconds) {
  const result = outcomes.some(({ result }) => result === 'FAILED') ? 'FAILED' : 'passed';
  const lineOf = ({ name, result, seconds }) =>
    `${name.padEnd(12)}${result}${seconds === undefined ? '' : `${seconds.toFixed(0).padStart(7)} s`}`;
  return [...outcomes, { name: 'In all', result, seconds }].map(lineOf).join('\n');
}
