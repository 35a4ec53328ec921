import * as tf from '@tensorflow/tfjs';
import pLimit from 'p-limit';
import type { FinderOptions } from './contracts.js';

/** tfjs has one active backend, and cannot start two at once. */
const inTurn = /* @__PURE__ */ pLimit(1);

async function startCpu({ threads }: FinderOptions): Promise<void> {
  if (tf.getBackend() !== 'wasm') await (await import('@vtg/kernels')).useFastBackend({ threads });
}

async function startGpu(software: boolean): Promise<void> {
  await (await import('@vtg/kernels/webgpu')).useWebGpu({ software });
}

/**
 * Starts the backend that `device` asks for. With `auto` and no GPU it starts none, as a model may never be needed.
 *
 * @param prefersGpu - Whether `auto` takes a hardware adapter.
 */
export const startDevice = (options: FinderOptions, prefersGpu = false): Promise<void> =>
  inTurn(async () => {
    const { device = 'auto' } = options;
    if (device === 'cpu') await startCpu(options);
    else if (device === 'webgpu') await startGpu(true);
    else if (prefersGpu && !tf.getBackend() && globalThis.navigator && 'gpu' in navigator)
      // A backend that did not start may still be tfjs's chosen one.
      await startGpu(false).catch(() => (tf.getBackend() ? startCpu(options) : undefined));
  });

/** The active backend, if it is WebGPU. */
export const activeGpu = (): object | undefined =>
  tf.getBackend() === 'webgpu' ? tf.engine().registry.webgpu : undefined;

/** The fault of a GPU that lies behind an error, if one does. */
export const gpuFaultOf = async (error: unknown): Promise<Error | undefined> =>
  (await import('@vtg/kernels/webgpu')).findWebGpuFault(error);

/** Moves from `gpu` to the CPU, unless another backend has taken its place. */
export const leaveGpu = (gpu: object, options: FinderOptions): Promise<void> =>
  inTurn(async () => {
    if (activeGpu() === gpu) await startCpu(options);
  });

/** Waits until no backend is starting. */
export const deviceSettled = (): Promise<void> => inTurn(() => undefined);
