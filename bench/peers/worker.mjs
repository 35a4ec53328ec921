// A Node process's end of the exchange with speed/worker.mjs.
import { createInterface } from 'node:readline';

export const job = JSON.parse(process.argv[2]);

/** Says that this side is ready, and then answers each request: for its outputs, or for the time of a round. */
export async function serve({ about, run, outputs, afterRound }) {
  async function timeRound() {
    const start = performance.now();
    for (let i = 0; i < job.repeats; i++) await run();
    return { ms: (performance.now() - start) / job.repeats, ...afterRound?.() };
  }
  console.log(JSON.stringify(about));
  for await (const request of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await (request === 'outputs' ? outputs() : timeRound())));
  }
  process.exit(); // A pool of threads would keep the process alive.
}
