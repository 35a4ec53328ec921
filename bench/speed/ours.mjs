// Our side of one row. It saves its weights and inputs for the peers, and then times rounds on request.
import { writeFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs';
import { encodeSafetensors } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { job, serve } from '../peers/worker.mjs';
import { block } from './block.mjs';
import { detrStep } from './detr.mjs';
import { bertBatch, siglipFrames, siglipQuery } from './encoders.mjs';
import { f2gStep } from './f2g.mjs';
import { heroStep } from './hero.mjs';
import { attention, matmul } from './kernels.mjs';
import { decode, loraStep } from './language.mjs';
import { vlmFrame, vlmStep } from './vlm.mjs';
import { vslnetQuery, vslnetStep } from './vslnet.mjs';
import { whisper } from './whisper.mjs';

const { work, options, kernels, threads, dtype, file } = job;
const active = await useFastBackend({ kernels, threads });
if (active.kernels === 'wasm' && kernels !== 'wasm')
  throw new Error(`This row needs the native kernels, not the ${active.description}.`);
if (active.threads !== threads) throw new Error(`This row needs ${threads} threads, not the ${active.description}.`);

const heapSize = () => tf.backend().wasm.HEAPU8.length;
const heapAtStart = heapSize();
const { shared, check, run, outputs, note, operations } = await {
  bertBatch,
  block,
  attention,
  decode,
  detrStep,
  f2gStep,
  heroStep,
  loraStep,
  matmul,
  siglipFrames,
  siglipQuery,
  vlmFrame,
  vlmStep,
  vslnetQuery,
  vslnetStep,
  whisper,
}[work](dtype ? { ...options, dtype } : options);
const toHost = (value) =>
  value instanceof tf.Tensor ? { shape: value.shape, values: Float32Array.from(value.dataSync()) } : value;
writeFileSync(
  file,
  encodeSafetensors(Object.fromEntries(Object.entries(shared).map(([name, value]) => [name, toHost(value)]))),
);
await serve({
  about: { ...active, check, note, operations },
  run,
  outputs,
  afterRound: () => ({ heapGrowth: heapSize() - heapAtStart }),
});
