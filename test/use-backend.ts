import * as tf from '@tensorflow/tfjs';
import { useFastBackend } from '@vtg/kernels';

/** Each of these throws if its backend is missing, so a suite never passes on another one. */
const starters = {
  cpu: () => select('cpu'),
  wasm: () => import('@tensorflow/tfjs-backend-wasm').then(() => select('wasm')),
  fast: () => useFastBackend(),
};

async function select(name) {
  if (!(await tf.setBackend(name))) throw new Error(`The ${name} backend did not start.`);
}

// Silences the cpu backend's advice to install tfjs-node.
tf.env().set('IS_TEST', true);
await starters[process.env.VTG_TEST_BACKEND]();
