import { probe } from './probe.js';

const inWorker = () =>
  new Promise((resolve, reject) => {
    // Firefox may collect a worker that nothing refers to, even while that is still at work.
    globalThis.worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    globalThis.worker.onmessage = ({ data }) => resolve(data);
    globalThis.worker.onerror = ({ message }) => reject(new Error(message));
  });

globalThis.probes = { page: probe, worker: inWorker };
