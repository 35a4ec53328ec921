import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

/** A process that prints one JSON line when it is ready, and one more for each line that it is sent. */
export function startWorker(command, args, env) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function next() {
    const { value, done } = await lines.next();
    if (done) throw new Error(`${args[0]} stopped early.`);
    return JSON.parse(value);
  }
  function ask() {
    child.stdin.write('\n');
    return next();
  }
  return { next, ask, stop: () => child.kill() };
}
