import * as tf from '@tensorflow/tfjs';
import { registerFused } from '../fused/register.js';
import { correctStockOps } from '../stock/corrections.js';
import { correctBatchMatMul } from '../stock/mat-mul.js';
import { addInGroups } from './add-n.js';
import { adamwAll } from './kernels/adamw.js';
import { attention } from './kernels/attention.js';
import { characteristic } from './kernels/characteristic.js';
import { depthwiseConv1d } from './kernels/convolution.js';
import { activation, dropout, gatedSilu, rotary, writeRows } from './kernels/elementwise.js';
import { embedding } from './kernels/embedding.js';
import { linear } from './kernels/linear.js';
import { lstm } from './kernels/lstm.js';
import { layerNorm, rmsNorm } from './kernels/norms.js';
import { crossEntropy, softmax } from './kernels/softmax.js';
import { spanMax } from './kernels/span-max.js';
import { storedLinear, storedRows } from './kernels/stored.js';
import { GpuLauncher } from './launcher.js';
import { Runtime } from './runtime.js';
import type { TfjsBackend } from './tfjs-internals.js';
import { weightMemoryOf } from './weight-memory.js';

const FUSED = [
  ...[activation, adamwAll, attention, characteristic, crossEntropy, depthwiseConv1d, dropout, embedding, gatedSilu],
  ...[layerNorm, linear, lstm, rmsNorm, rotary, softmax, spanMax, storedLinear, storedRows, writeRows],
];

/** On the backend itself, so that the ESM and CommonJS copies of this package find the same one. */
const LAUNCHER = Symbol.for('vtg.GpuLauncher');

/** The launcher of a WebGPU backend, if our kernels are on it. */
export const launcherOf = (backend?: tf.KernelBackend | null): GpuLauncher | undefined =>
  (backend as { [LAUNCHER]?: GpuLauncher } | undefined)?.[LAUNCHER];

/** Puts our runtime and kernels on the active backend, which is tfjs's WebGPU one, unless they are there. */
export function installOnWebGpu(): Runtime {
  const backend = tf.backend();
  const known = launcherOf(backend);
  if (known) return known.runtime;
  const runtime = new Runtime(backend as unknown as TfjsBackend);
  const launcher = new GpuLauncher(runtime);
  Object.assign(backend, { [LAUNCHER]: launcher, weightMemory: weightMemoryOf(runtime) });
  registerFused('webgpu', launcher, FUSED);
  addInGroups(runtime.backend.device);
  correctBatchMatMul('webgpu');
  correctStockOps('webgpu');
  return runtime;
}
