import { proxy } from 'comlink';
import { useEffect, useState } from 'preact/hooks';
import { type Connection, connect } from '../connect.js';
import type { Progress, Searcher } from './worker/main.js';

export interface Searching {
  /** Makes a call on the worker, whose `progress` starts afresh. */
  readonly call: Connection<Searcher>['call'];
  readonly progress?: Progress;
  /** Ends all calls, and starts a new worker. */
  restart(): void;
}

const start = () => connect<Searcher>(new Worker(new URL('./worker/main.ts', import.meta.url), { type: 'module' }));

export function useSearcher(): Searching {
  const [connection, setConnection] = useState(start);
  const [progress, setProgress] = useState<Progress>();
  useEffect(() => {
    // The next call reports a worker that has failed.
    connection.call((api) => api.watch(proxy(setProgress))).catch(() => undefined);
    return connection.close;
  }, [connection]);
  return {
    call(use) {
      setProgress(undefined);
      return connection.call(use);
    },
    progress,
    restart: () => setConnection(start()),
  };
}
