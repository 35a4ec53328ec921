// Fuzzes without end. run.mjs watches the shared memory, and stops this thread.
import { parentPort, workerData } from 'node:worker_threads';
import { Fuzzer } from './fuzzer.js';
import { seedFiles } from './seed-files.js';
import { TARGETS } from './targets.js';

const { name, seed, seedFolder, counts, current } = workerData;
const fuzzer = new Fuzzer(TARGETS[name], seed, seedFolder ? seedFiles(seedFolder, /\.\w+$/) : []);
const reported = new Set<string>();
for (;;) {
  const input = fuzzer.nextInput();
  current.bytes.set(input);
  current.length[0] = input.length;
  const { kind, signature, error } = fuzzer.run(input);
  counts[kind][0]++;
  if (kind === 'fault' && !reported.has(signature)) {
    reported.add(signature);
    parentPort?.postMessage({ input: new Uint8Array(input), cause: String((error as Error).stack).slice(0, 600) });
  }
}
