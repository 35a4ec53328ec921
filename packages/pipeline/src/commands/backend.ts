import * as tf from '@tensorflow/tfjs';
import { useCpuBackend, useFastBackend } from '@vtg/kernels';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { VtgError } from '@vtg/metrics';

export interface BackendFlags {
  backend: 'auto' | 'native' | 'wasm' | 'webgpu' | 'cpu';
  readonly threads?: number;
}

/** Starts the backend that was asked for, or throws. Gives a line that says what runs. */
export async function startBackend({ backend, threads }: BackendFlags): Promise<string> {
  if (backend === 'cpu') {
    // Silences tfjs's advice to install tfjs-node, which does not run on current versions of Node.
    tf.env().set('PROD', true);
    await useCpuBackend();
    return "tfjs's plain JavaScript kernels, which are hundreds of times slower than the others";
  }
  if (backend === 'webgpu') return (await useWebGpu()).description;
  const active = await useFastBackend({ threads, kernels: backend === 'wasm' ? 'wasm' : undefined });
  if (backend === 'native' && active.kernels === 'wasm') {
    throw new VtgError('SETUP', `--backend native cannot run here. There are only the ${active.description}.`);
  }
  return active.description;
}
