import type { Platform } from './platform.js';

/** Web Workers, started from `blob:` URLs so that an app serves no file for them. */
export function webPlatform(): Platform {
  return {
    cores: globalThis.navigator?.hardwareConcurrency ?? 1,
    whyNoThreads: typeof SharedArrayBuffer === 'undefined' ? 'the page is not cross-origin isolated' : undefined,
    startWorker(source, message, { onMessage, onEnd }) {
      const url = URL.createObjectURL(new Blob([`(${source})(self);`], { type: 'text/javascript' }));
      const worker = new Worker(url, { name: 'vtg kernels' });
      worker.onmessage = onMessage;
      worker.onerror = (event) => {
        event.preventDefault();
        // A script that is refused gives an event with no message.
        onEnd(event.message ?? 'a Content Security Policy must allow blob: in worker-src');
      };
      worker.postMessage(message);
      return () => {
        worker.terminate();
        URL.revokeObjectURL(url);
      };
    },
  };
}
