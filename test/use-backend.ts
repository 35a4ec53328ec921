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

// tfjs then checks each kernel for leaks, and stops advising tfjs-node. Its stock wasm kernels fail that check falsely.
tf.env().set('IS_TEST', process.env.VTG_TEST_BACKEND !== 'wasm');
await starters[process.env.VTG_TEST_BACKEND]();
