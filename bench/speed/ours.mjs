// Our side of one row. It saves its weights and inputs for the twin, and then times a round for each line it is sent.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import * as tf from '@tensorflow/tfjs';
import { encodeSafetensors } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { block } from './block.mjs';
import { bertBatch, siglipFrames, siglipQuery } from './encoders.mjs';
import { f2gStep } from './f2g.mjs';
import { heroStep } from './hero.mjs';
import { attention, matmul } from './kernels.mjs';
import { decode, loraStep } from './language.mjs';
import { vslnetQuery, vslnetStep } from './vslnet.mjs';

const { work, options, kernels, threads, repeats, file } = JSON.parse(process.argv[2]);
const active = await useFastBackend({ kernels, threads });
if (active.kernels === 'wasm' && kernels !== 'wasm')
  throw new Error(`This row needs the native kernels, not the ${active.description}.`);

const heapSize = () => tf.backend().wasm.HEAPU8.length;
const heapAtStart = heapSize();
const { shared, check, run, note } = await {
  bertBatch,
  block,
  attention,
  decode,
  f2gStep,
  heroStep,
  loraStep,
  matmul,
  siglipFrames,
  siglipQuery,
  vslnetQuery,
  vslnetStep,
}[work](options);
const toHost = (value) =>
  value instanceof tf.Tensor ? { shape: value.shape, values: Float32Array.from(value.dataSync()) } : value;
writeFileSync(
  file,
  encodeSafetensors(Object.fromEntries(Object.entries(shared).map(([name, value]) => [name, toHost(value)]))),
);
console.log(JSON.stringify({ ...active, check, note }));

for await (const _ of createInterface({ input: process.stdin })) {
  const start = performance.now();
  for (let i = 0; i < repeats; i++) await run();
  console.log(JSON.stringify({ ms: (performance.now() - start) / repeats, heapGrowth: heapSize() - heapAtStart }));
}
