import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Platform } from '../threads/platform.js';

/** Worker threads that never keep the process alive. */
export function nodePlatform(): Platform {
  return {
    cores: availableParallelism(),
    startWorker(source, message, { onMessage, onEnd }) {
      // Without the app's flags and NODE_OPTIONS, which may preload its code or make ours a module.
      const options = { eval: true, execArgv: [], env: {}, name: 'vtg kernels' };
      const worker = new Worker(`(${source})(require('node:worker_threads').parentPort);`, options);
      worker.on('message', onMessage);
      worker.on('error', (error) => onEnd(error.message));
      worker.on('exit', (code) => onEnd(`exit code ${code}`));
      worker.postMessage(message);
      worker.unref(); // After the listeners, since adding one undoes it.
      return () => void worker.terminate();
    },
  };
}
