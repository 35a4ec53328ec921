import { type Remote, wrap } from 'comlink';

export interface Connection<Api> {
  /** Makes a call on the worker. It also fails if the worker does, where Comlink alone would wait for ever. */
  call<T>(use: (api: Remote<Api>) => Promise<T>): Promise<T>;
  /** Ends the worker, and all that it is doing. */
  close(): void;
}

export function connect<Api>(worker: Worker): Connection<Api> {
  const api = wrap<Api>(worker);
  const failure = new Promise<never>((_, reject) => {
    worker.onerror = ({ message }) =>
      reject(new Error(message || 'Part of this page could not be loaded. Check the network, and reload the page.'));
  });
  return { call: (use) => Promise.race([use(api), failure]), close: () => worker.terminate() };
}
