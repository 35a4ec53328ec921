import pLimit from 'p-limit';
import type { Network } from './networks.js';

/** Lets the event loop turn. Unlike a timer, a message is not held back in a hidden tab. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Settles as `work` does, or as soon as the signal aborts. */
function untilAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

/** A network that is loaded when it is first run. A run blocks the thread, so the event loop turns before each. */
export class OnDemand<Input, Output> {
  private readonly inTurn = pLimit(1);
  private network?: Network<Input, Output>;

  constructor(private readonly load: (signal?: AbortSignal) => Promise<Network<Input, Output>>) {}

  run(batch: readonly Input[], signal?: AbortSignal): Promise<Output[]> {
    const turn = this.inTurn(async () => {
      signal?.throwIfAborted();
      this.network ??= await this.load(signal);
      await nextTask();
      return this.network.run(batch);
    });
    // The wait may be for another caller's download.
    return untilAborted(turn, signal);
  }

  /** Frees the network once the runs that were asked for have ended. A later run loads it again. */
  unload(): Promise<void> {
    return this.inTurn(async () => {
      const { network } = this;
      this.network = undefined;
      await network?.dispose();
    });
  }
}
