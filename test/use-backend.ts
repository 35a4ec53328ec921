import * as tf from '@tensorflow/tfjs';
import { useCpuBackend, useFastBackend } from '@vtg/kernels';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { inject } from 'vitest';

const wasmPath = globalThis.document ? '/node_modules/@tensorflow/tfjs-backend-wasm/dist' : undefined;

/** Each of these throws if its backend is missing, so a suite never passes on another one. */
const starters = {
  cpu: useCpuBackend,
  wasm: () => import('@tensorflow/tfjs-backend-wasm').then(() => select('wasm')),
  fast: () => useFastBackend({ wasmPath }).then(expectNative),
  'fast-wasm': () => useFastBackend({ kernels: 'wasm' }),
  // tfjs would otherwise compute tensors as small as ours on the CPU.
  webgpu: () => useWebGpu().then(() => tf.env().set('WEBGPU_CPU_FORWARD', false)),
};

function expectNative({ kernels, description }) {
  if (kernels === 'wasm' && inject('native') && !globalThis.document) {
    throw new Error(`The native kernels should run here, but there are only the ${description}. Run pnpm build:code.`);
  }
}

async function select(name) {
  if (!(await tf.setBackend(name))) throw new Error(`The ${name} backend did not start.`);
}

// tfjs then checks each kernel for leaks, and stops advising tfjs-node. Its stock wasm kernels fail that check falsely.
tf.env().set('IS_TEST', inject('backend') !== 'wasm');
await starters[inject('backend')]();
