// SigLIP's image tower in ONNX Runtime Web's wasm, which runs its threads on Node's workers.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { decodeSafetensors } from '@vtg/core';
import { job, serve } from './worker.mjs';

const ort = createRequire(join(job.installed, 'package.json'))('onnxruntime-web');
ort.env.wasm.numThreads = job.threads;
const session = await ort.InferenceSession.create(readFileSync(job.path), { executionProviders: ['wasm'] });
// Where it cannot have threads, it only warns, and sets this to 1.
if (ort.env.wasm.numThreads !== job.threads)
  throw new Error(`ONNX Runtime Web cannot use ${job.threads} threads here.`);

const { shape, values } = decodeSafetensors(readFileSync(job.file)).arrays.pixels;
const { batch } = job.options;
const size = (values.length / shape[0]) * batch;
const batches = Array.from(
  { length: shape[0] / batch },
  (_, at) => new ort.Tensor(values.slice(at * size, (at + 1) * size), shape.with(0, batch)),
);

async function outputs() {
  const rows = [];
  for (const pixels of batches) {
    const { data, dims } = (await session.run({ pixels })).vectors;
    for (let from = 0; from < data.length; from += dims[1]) rows.push([...data.subarray(from, from + dims[1])]);
  }
  return rows;
}

await serve({
  run: () => session.run({ pixels: batches[0] }),
  outputs,
  about: { description: `ONNX Runtime Web ${ort.env.versions.web}` },
});
