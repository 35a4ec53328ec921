// Counts what a step of the reference block asks of WebGPU, with the fused kernels or with the portable forms.
import * as tf from '@tensorflow/tfjs';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { job, serve } from '../peers/worker.mjs';
import { blockStepper } from './block.mjs';
import { countDeviceCalls } from './device-counts.mjs';

/** The first update sends the weights and the batch, and the second finds AdamW's state on the device. */
const WARM_UPS = 2;

const { description } = await useWebGpu();
if (job.isPortable)
  for (const { kernelName } of tf.getKernelsForBackend('webgpu'))
    if (kernelName.startsWith('Vtg')) tf.unregisterKernel(kernelName, 'webgpu');

const update = blockStepper();
/** Without this, the end of a portable update would be submitted in the next one. */
const step = () => update().finally(() => tf.backend().submitQueue());
for (let done = 0; done < WARM_UPS; done++) await step();
let loss;
const counts = await countDeviceCalls(async () => ({ loss } = await step()));
await serve({ about: { description, counts, loss } });
