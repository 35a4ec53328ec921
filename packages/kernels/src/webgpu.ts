/**
 * TensorFlow.js's WebGPU backend, with fused kernels and guards.
 *
 * @packageDocumentation
 */

import { VtgError } from '@vtg/metrics';
import { useWebGpu as useNavigator, type WebGpu, type WebGpuOptions } from './webgpu-browser.js';

export { findWebGpuFault, type WebGpu, type WebGpuOptions } from './webgpu-browser.js';

/** tfjs looks for WebGPU where a browser keeps it. */
async function provideDawn(): Promise<void> {
  const { create, globals } = await import('webgpu').catch((cause: Error) => {
    throw new VtgError('SETUP', `useWebGpu needs the package webgpu in Node: ${cause.message}`, { cause });
  });
  Object.assign(globalThis, globals);
  if (!globalThis.navigator) Object.defineProperty(globalThis, 'navigator', { value: {}, configurable: true });
  Object.defineProperty(navigator, 'gpu', { value: create([]), configurable: true });
}

/**
 * Makes tfjs's WebGPU backend the active one, with our kernels, or throws. It needs the package
 * `@tensorflow/tfjs-backend-webgpu`, and in Node also `webgpu` (Dawn). Where the bare backend would give zeros, as after the
 * loss of the device, this one throws. A later call then starts a new device, without the old one's tensors.
 */
export async function useWebGpu(options?: WebGpuOptions): Promise<WebGpu> {
  if (!globalThis.navigator?.gpu) await provideDawn();
  return useNavigator(options);
}
