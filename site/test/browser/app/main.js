import { wrap } from 'comlink';

globalThis.inWorker = wrap(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }));
document.body.append('ready');
