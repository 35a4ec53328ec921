import type { EventEmitter } from 'node:events';

/** The source text by which we know the handlers that tfjs's wasm loader adds to the process. */
const RETHROWERS = {
  uncaughtException: /instanceof ExitStatus/,
  unhandledRejection: /^function ?\(reason\) ?{\s*throw reason/,
};

/** Runs `load`, and removes the handlers that it adds: they rethrow, and so would overrule the app's own. */
export async function withoutNewHandlers<T>(load: () => Promise<T>): Promise<T> {
  const events: EventEmitter = process;
  const before = new Set(Object.keys(RETHROWERS).flatMap((event) => events.listeners(event)));
  try {
    return await load();
  } finally {
    for (const [event, source] of Object.entries(RETHROWERS)) {
      for (const listener of events.listeners(event)) {
        if (!before.has(listener) && source.test(String(listener))) events.off(event, listener as () => void);
      }
    }
  }
}
