// One row on one of our backends. The reference also saves its weights and inputs for the twin.
import { writeFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs';
import { encodeSafetensors } from '@vtg/core';
import { F2G } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { SiglipVisionModel } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { job, serve } from '../peers/worker.mjs';
import { block } from '../speed/block.mjs';
import { DIMS } from '../speed/charades-batches.mjs';
import { f2gStep } from '../speed/f2g.mjs';
import { normal } from '../speed/training.mjs';
import { vslnetStep } from '../speed/vslnet.mjs';

/**
 * A training row of `pnpm bench`. Its outputs are the loss and the norm of the gradient. The row reads their parts
 * synchronously, which WebGPU cannot do in Node, so they are kept here and read afterwards.
 */
const training = (setUp) => async (options) => {
  const { arraySync } = tf.Tensor.prototype;
  const parts = [];
  tf.Tensor.prototype.arraySync = function () {
    parts.push(tf.keep(tf.clone(this)));
    return Number.NaN;
  };
  const { shared, run } = await setUp(options);
  tf.Tensor.prototype.arraySync = arraySync;
  const [loss, ...squares] = await Promise.all(parts.toReversed().map((part) => part.array()));
  return { shared, run, outputs: () => [loss, Math.sqrt(squares.reduce((a, b) => a + b))] };
};

/** A query of 8 words on an indexed video of 30 steps, with the default model. */
async function f2gQuery() {
  const vectors = async (steps, dim) => ({ values: await normal([steps, dim]).data(), steps, dim });
  const model = new F2G({ ...DIMS, seed: 0 });
  const index = await model.index({ ...(await vectors(30, DIMS.videoDim)), step: 1, duration: 30 });
  const query = await vectors(8, DIMS.textDim);
  const run = () => index.find(query);
  return { shared: {}, run, outputs: async () => (await run()).moments.map(({ score }) => score) };
}

/** A batch of frames that is already on the device. Their vectors are read back. */
async function siglipFrames({ model, batch }) {
  const tower = await SiglipVisionModel.load(await openModelFiles(model), { dtype: job.dtype });
  const { image_size: size } = tower.config;
  const pixelValues = tf.randomUniform([batch, 3, size, size], -1, 1, 'float32', 1);
  function run() {
    const vectors = tf.tidy(() => tower.forward({ pixelValues }).poolerOutput);
    return vectors.array().finally(() => vectors.dispose());
  }
  return { shared: { pixels: pixelValues }, run, outputs: run };
}

/** A GPU may still owe the last update of a step, so a run ends when its queue is empty. */
const toTheEnd = (run) => async () => {
  await run();
  const backend = tf.backend();
  backend.endComputePassEncoder();
  if (backend.commandEncoder) backend.submitQueue();
  await backend.queue.onSubmittedWorkDone();
};

const isWebGpu = job.backend === 'webgpu';
const { description, kernels } = await (isWebGpu ? useWebGpu() : useFastBackend({ threads: job.threads }));
if (kernels === 'wasm') throw new Error(`This needs the native kernels, not the ${description}.`);
const { shared, run, outputs } = await {
  block: training(block),
  f2gQuery,
  f2gStep: training(f2gStep),
  siglipFrames,
  vslnetStep: training(vslnetStep),
}[job.work](job.options);
if (job.isReference) {
  const toHost = (value) =>
    value instanceof tf.Tensor ? { shape: value.shape, values: Float32Array.from(value.dataSync()) } : value;
  const arrays = Object.fromEntries(Object.entries(shared).map(([name, value]) => [name, toHost(value)]));
  writeFileSync(job.file, encodeSafetensors(arrays));
}
await serve({ about: { description }, run: isWebGpu ? toTheEnd(run) : run, outputs });
