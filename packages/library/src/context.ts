import type { Queue } from './adding/queue.js';
import type { LibraryOptions } from './contracts.js';
import type { Database } from './database/database.js';
import type { Finders } from './finders.js';

/** What the calls of an open library share. */
export interface Context {
  readonly database: Database;
  readonly finders: Finders;
  readonly options: Pick<LibraryOptions, 'frames' | 'model'>;
  /** The queue is made when it is first needed. */
  queue(signal?: AbortSignal): Promise<Queue>;
  warn(message: string): void;
}
