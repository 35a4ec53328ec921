import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { VtgError } from '@vtg/metrics';
import { addInGroups } from './gpu/add-n.js';
import { guardDevice } from './gpu/guard.js';
import { correctStockOps } from './stock/corrections.js';
import { correctBatchMatMul } from './stock/mat-mul.js';

/** What {@link useWebGpu} turned on. */
export interface WebGpu {
  /** One line for a person. It names the adapter, which may be a software one. */
  readonly description: string;
  /** A larger tensor is refused. */
  readonly maxTensorBytes: number;
}

const started = new WeakMap<tf.KernelBackend, WebGpu>();

/** Makes tfjs's WebGPU backend the active one, on the page's `navigator.gpu`, or throws. */
export async function useWebGpu(): Promise<WebGpu> {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new VtgError('SETUP', 'useWebGpu: there is no WebGPU adapter here.');
  await import('@tensorflow/tfjs-backend-webgpu').catch((cause: unknown) => {
    throw new VtgError('SETUP', 'useWebGpu needs the package @tensorflow/tfjs-backend-webgpu@4.22.0.', { cause });
  });
  if (!(await tf.setBackend('webgpu'))) throw new VtgError('SETUP', "useWebGpu: tfjs's WebGPU backend did not start.");
  const backend = tf.backend() as WebGPUBackend;
  const { vendor, architecture, device } = adapter.info;
  const description = `WebGPU on ${[vendor, architecture, device].filter(Boolean).join(' ') || 'an unnamed adapter'}`;
  if (!started.has(backend)) addInGroups(backend);
  correctBatchMatMul('webgpu');
  correctStockOps('webgpu');
  const active = started.get(backend) ?? { description, maxTensorBytes: guardDevice(backend) };
  started.set(backend, active);
  return active;
}
