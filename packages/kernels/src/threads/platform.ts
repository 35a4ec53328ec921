/** What a worker tells the thread that started it. */
export interface WorkerEvents {
  onMessage(): void;
  /** It could not start, or has ended. */
  onEnd(reason: string): void;
}

/** How Node or a browser runs threads. */
export interface Platform {
  readonly cores: number;
  /** Why no threads can share memory here, if none can. */
  readonly whyNoThreads?: string;
  /**
   * Starts a worker, and posts `message` to it. Gives a function that ends it.
   *
   * @param source - The text of a function, which the worker calls with its message port.
   */
  startWorker(source: string, message: unknown, events: WorkerEvents): () => void;
}
