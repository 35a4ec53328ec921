import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

/**
 * Starts one side of a row in a process of its own. It prints a line of JSON when it is `ready`, and one more for each
 * request. The other end is peers/worker.mjs or peers/worker.py.
 */
export function startWorker({ command, script, job, env }) {
  const child = spawn(command, [script, JSON.stringify(job)], {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function next() {
    const { value, done } = await lines.next();
    if (done) throw new Error(`${script} stopped early.`);
    return JSON.parse(value);
  }
  function ask(request) {
    child.stdin.write(`${request}\n`);
    return next();
  }
  return { ready: next(), round: () => ask('round'), outputs: () => ask('outputs'), stop: () => child.kill() };
}
