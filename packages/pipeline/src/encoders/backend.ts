import * as tf from '@tensorflow/tfjs';
import { warnOnConsole } from '../report/printable.js';
import type { RuntimeOptions } from './options.js';

/** Starts the fastest kernels, unless the app has chosen a backend. */
export async function ensureBackend({ threads, onWarning = warnOnConsole }: RuntimeOptions): Promise<void> {
  if (!tf.getBackend()) await (await import('@vtg/kernels')).useFastBackend({ threads });
  else if (tf.getBackend() === 'cpu')
    onWarning(
      "Models run a hundred times slower on tfjs's cpu backend. Call useFastBackend() before making any tensor.",
    );
}
