import { warnOnConsole } from '../report/printable.js';
import { Calls } from './calls.js';
import type { FinderOptions, Platform } from './contracts.js';
import { activeGpu, deviceSettled, gpuFaultOf, leaveGpu } from './device.js';
import { Encoders } from './encoders.js';
import type { Method } from './method.js';
import { untrained } from './untrained.js';

/** A finder's encoders and trained model, as they were opened on one backend. */
interface Opened {
  readonly encoders: Encoders;
  readonly method: Promise<Method>;
  readonly calls: Calls;
  /** The WebGPU backend that holds their weights, if one does. */
  readonly gpu?: object;
}

async function methodOf(options: FinderOptions, platform: Platform, encoders: Encoders): Promise<Method> {
  if (options.model === undefined) return untrained(options, encoders);
  // Only this needs the papers' models.
  const { trained } = await import('./trained.js');
  return trained(options.model, options, platform, encoders).catch(async (error: unknown) => {
    await encoders.dispose();
    throw error;
  });
}

const close = ({ encoders, method, calls }: Opened): Promise<void> =>
  calls.close(async () => {
    (await method.catch(() => undefined))?.dispose?.();
    await encoders.dispose();
  });

/** Runs work with a finder's models. If their GPU fails, it opens them on the CPU and runs the work again. */
export class Models {
  private opened: Opened;
  private readonly closing: Promise<void>[] = [];

  constructor(
    private readonly platform: Platform,
    private readonly options: FinderOptions,
  ) {
    this.opened = this.open();
  }

  async run<T>(work: (method: Method) => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    await deviceSettled();
    // Another finder, or the app, may have changed the backend.
    if (this.opened.gpu !== activeGpu()) this.reopen();
    const { opened } = this;
    try {
      return await opened.calls.run(async () => work(await opened.method));
    } catch (error) {
      const { gpu } = opened;
      if (!gpu || signal?.aborted) throw error;
      const fault = await gpuFaultOf(error);
      if (!fault && gpu === activeGpu()) throw error;
      await leaveGpu(gpu, this.options);
      if (this.opened === opened) this.reopen(fault);
      return this.run(work, signal);
    }
  }

  async dispose(): Promise<void> {
    await Promise.all([close(this.opened), ...this.closing]);
  }

  private open(): Opened {
    const encoders = new Encoders(this.platform);
    const method = methodOf(this.options, this.platform, encoders);
    method.catch(() => undefined); // Each run reports it.
    return { encoders, method, calls: new Calls('finder'), gpu: activeGpu() };
  }

  private reopen(fault?: Error): void {
    const { onWarning = warnOnConsole } = this.options;
    this.closing.push(close(this.opened));
    this.opened = this.open();
    if (!this.opened.gpu)
      onWarning(`The finder goes on with the CPU. ${fault?.message ?? 'WebGPU is no longer the active backend.'}`);
  }
}
