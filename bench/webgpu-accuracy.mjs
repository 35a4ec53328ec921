// Compares SigLIP's vectors on WebGPU, at each type of weights, with the CPU's in float32. See docs/performance.md.
//   pnpm bench:webgpu-accuracy [--frames 1] [--dtype TYPE]...
import { parseArgs } from 'node:util';
import * as tf from '@tensorflow/tfjs';
import { useFastBackend } from '@vtg/kernels';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { SiglipVisionModel } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { samplePictures } from './speed/real-inputs.mjs';

const LEAST_COSINE = 0.995;

const { values: flags } = parseArgs({
  options: {
    frames: { type: 'string', default: '1' },
    dtype: { type: 'string', multiple: true, default: ['int8', 'bf16', 'f32'] },
  },
});
if (!/^[1-9]\d*$/.test(flags.frames)) throw new Error('--frames must be a whole number of at least 1.');
const files = await openModelFiles('google/siglip-base-patch16-224');

async function vectorsAt(dtype) {
  const tower = await SiglipVisionModel.load(files, { dtype });
  const pictures = () => samplePictures(Number(flags.frames), tower.config.image_size);
  const vectors = tf.tidy(() => tower.forward({ pixelValues: pictures() }).poolerOutput);
  return vectors.array().finally(() => tower.dispose());
}

const cosine = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0) / Math.hypot(...a) / Math.hypot(...b);

await useFastBackend();
const exact = await vectorsAt('f32');
console.log(`${(await useWebGpu()).description}.`);
for (const dtype of flags.dtype) {
  const least = Math.min(...(await vectorsAt(dtype)).map((vector, at) => cosine(vector, exact[at])));
  console.log(`${dtype}: the least cosine is ${least.toFixed(6)}, and must be at least ${LEAST_COSINE}.`);
  if (!(least >= LEAST_COSINE)) process.exitCode = 1;
}
process.exit(); // Dawn would keep the process alive.
