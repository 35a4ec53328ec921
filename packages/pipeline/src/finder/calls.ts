import { VtgError } from '@vtg/metrics';

/** Lets calls run side by side, and `close` wait for them. */
export class Calls {
  private readonly running = new Set<Promise<unknown>>();
  private isClosed = false;

  constructor(private readonly owner: string) {}

  async run<T>(work: () => Promise<T>): Promise<T> {
    if (this.isClosed) throw new VtgError('INVALID_ARGUMENT', `this ${this.owner} has been disposed.`);
    const call = work();
    this.running.add(call);
    return call.finally(() => this.running.delete(call));
  }

  /** `free` runs once, and at once if no call is under way. */
  async close(free: () => unknown): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    if (this.running.size > 0) await Promise.allSettled(this.running);
    await free();
  }
}
