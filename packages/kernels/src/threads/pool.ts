import { VtgError } from '@vtg/metrics';
import type { Platform } from './platform.js';
import {
  CONTROL_LENGTH,
  HEAP_PAGES,
  SLEEPERS,
  SPIN_MILLISECONDS,
  TRAPPED,
  UNCLAIMED,
  UNFINISHED,
  WORKER_SOURCE,
  type WorkerSetup,
} from './worker.js';

const START_MILLISECONDS = 20_000;

/**
 * A thread that is waiting gets no events, so it knows a dead worker only by its silence. The parts of a call are about
 * equal, so it gives up after this many times its own work, and this long besides.
 */
const PATIENCE = { times: 100, milliseconds: 60_000 };

/** The longest sleep between two looks at the clock. No gap counts for more, since the machine may have been asleep. */
const SLICE_MILLISECONDS = 50;

/** A page's main thread may not. */
function maySleep(control: Int32Array): boolean {
  try {
    return Boolean(Atomics.wait(control, UNCLAIMED, -1, 0));
  } catch {
    return false;
  }
}

/**
 * Workers for kernels that last microseconds. As in `c/hosts/pool.c`, an idle one spins for a moment before it sleeps,
 * and tasks go to whichever thread asks first, so the caller never waits for a worker to wake.
 */
export class Pool {
  private readonly control = new Int32Array(new SharedArrayBuffer(4 * CONTROL_LENGTH));
  private readonly maySleep = maySleep(this.control);
  private readonly stops: (() => void)[] = [];

  /** Resolves when every worker is ready. If one cannot start, none is left running. */
  static async start(platform: Platform, setups: readonly Omit<WorkerSetup, 'control'>[]): Promise<Pool> {
    const pool = new Pool();
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        let starting = setups.length;
        const onMessage = (): void => {
          if (--starting === 0) resolve();
        };
        const onEnd = (reason: string): void => {
          pool.stop();
          reject(new Error(reason));
        };
        // This also keeps Node alive meanwhile.
        timer = setTimeout(onEnd, START_MILLISECONDS, `no answer in ${START_MILLISECONDS / 1000} s`);
        for (const setup of setups) {
          pool.stops.push(
            platform.startWorker(WORKER_SOURCE, { ...setup, control: pool.control }, { onMessage, onEnd }),
          );
        }
      });
      return pool;
    } catch (error) {
      pool.stop();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** It is 0 once the pool has stopped, as it does when a worker ends. */
  get workers(): number {
    return this.stops.length;
  }

  stop(): void {
    for (const stop of this.stops.splice(0)) stop();
  }

  /**
   * Runs the tasks numbered below `count`, with `runHere` or on a worker. No worker is still at one when it returns or
   * throws, unless the pool has stopped.
   */
  run(count: number, heapPages: number, runHere: (task: number) => void): void {
    const { control } = this;
    control[HEAP_PAGES] = heapPages;
    control[TRAPPED] = 0;
    control[UNFINISHED] = count;
    // The last task stays here. It is about as large as the others, so its time tells how long they may take.
    Atomics.store(control, UNCLAIMED, count - 1);
    const awake = this.workers - Atomics.load(control, SLEEPERS);
    if (awake < count - 1) Atomics.notify(control, UNCLAIMED, count - 1 - awake);

    const began = performance.now();
    let failure: unknown;
    for (let task = count - 1; task >= 0; task = this.claim()) {
      try {
        runHere(task);
      } catch (error) {
        failure ??= error;
      }
      Atomics.sub(control, UNFINISHED, 1);
    }
    this.awaitWorkers(began);
    if (failure) throw failure;
    if (control[TRAPPED]) throw new WebAssembly.RuntimeError('A wasm kernel trapped on a worker thread.');
  }

  /** The number of a task that no thread has taken, or -1. */
  private claim(): number {
    for (;;) {
      const left = Atomics.load(this.control, UNCLAIMED);
      if (left === 0 || Atomics.compareExchange(this.control, UNCLAIMED, left, left - 1) === left) return left - 1;
    }
  }

  private awaitWorkers(began: number): void {
    let last = performance.now();
    const patience = PATIENCE.times * (last - began) + PATIENCE.milliseconds;
    for (let waited = 0; waited < patience; ) {
      const left = Atomics.load(this.control, UNFINISHED);
      if (left === 0) return;
      if (this.maySleep && waited > SPIN_MILLISECONDS) Atomics.wait(this.control, UNFINISHED, left, SLICE_MILLISECONDS);
      const now = performance.now();
      waited += Math.min(now - last, SLICE_MILLISECONDS);
      last = now;
    }
    this.stop();
    throw new VtgError(
      'SETUP',
      'A worker thread of the wasm kernels ended in the middle of its work. They run on one thread until useFastBackend() is called again.',
    );
  }
}
