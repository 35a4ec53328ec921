import { VtgError } from '@vtg/metrics';
import { Calls, checkOptions, warnOnConsole } from '@vtg/pipeline/internal';
import pLimit from 'p-limit';
import pMemoize from 'p-memoize';
import { add } from './adding/add.js';
import { openQueue, type Queue } from './adding/queue.js';
import { work } from './adding/work.js';
import { checkFilter, checkId } from './checks.js';
import type { Context } from './context.js';
import type { Library, LibraryOptions } from './contracts.js';
import { openDatabase } from './database/open.js';
import { Finders } from './finders.js';
import { search } from './search/search.js';
import { listVideos, readStatus } from './store/catalog.js';
import { removeVideo } from './store/versions.js';

/**
 * Opens a library of videos, in a folder or on a PostgreSQL server, and starts one there if there is none.
 *
 * @example
 * const library = await openLibrary({ db: './course-library', frames: false });
 * await library.add('talk.mp4', { id: 'talk', metadata: { course: 'biology' } });
 * const moments = await library.find('photosynthesis', { where: { course: 'biology' } }); // [{ video, start, end, score, text }]
 * await library.close();
 */
export async function openLibrary(given: LibraryOptions): Promise<Library> {
  // The URL goes no further than the database.
  const { db, create = true, signal, ...options } = Object(given) as LibraryOptions;
  checkOptions(options);
  const database = await openDatabase(db, create, signal);
  const finders = new Finders(database, options);
  // Callers share no opening, since each has its own signal.
  const inTurn = pLimit(1);
  let opened: Queue | undefined;
  const queue: Context['queue'] = (signal) => inTurn(async () => (opened ??= await openQueue(database, signal)));
  const context: Context = { database, finders, options, queue, warn: options.onWarning ?? warnOnConsole };
  const calls = new Calls('library');
  const stops = new Set<AbortController>();

  /** Runs long work with a signal that `close` aborts too. */
  function untilClosed<T>(own: AbortSignal | undefined, run: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return calls.run(async () => {
      own?.throwIfAborted();
      const stop = new AbortController();
      const follow = (): void => stop.abort(own?.reason);
      own?.addEventListener('abort', follow);
      stops.add(stop);
      return run(stop.signal).finally(() => {
        own?.removeEventListener('abort', follow);
        stops.delete(stop);
      });
    });
  }

  const close = pMemoize(() => {
    for (const stop of stops) stop.abort(new VtgError('INVALID_ARGUMENT', 'the library was closed.'));
    return calls.close(() => finders.dispose().finally(() => database.close()));
  });

  return {
    add: (source, options = {}) =>
      untilClosed(options.signal, (signal) => add(context, source, { ...options, signal })),
    work: (options = {}) => untilClosed(options.signal, (signal) => work(context, { ...options, signal })),
    search: (query, options = {}) => calls.run(() => search(context, query, options)),
    find: (query, options = {}) => calls.run(async () => (await search(context, query, options)).moments),
    remove: (id, { signal } = {}) =>
      calls.run(async () => {
        checkId(id);
        const wasThere = await database.transaction((sql) => removeVideo(sql, id), { signal });
        await database.tidy();
        return wasThere;
      }),
    list: (filter = {}) =>
      calls.run(async () => {
        checkFilter(filter);
        return database.transaction((sql) => listVideos(sql, filter), { snapshot: true, signal: filter.signal });
      }),
    status: ({ signal } = {}) => calls.run(() => database.transaction(readStatus, { snapshot: true, signal })),
    close: () => close(),
    [Symbol.asyncDispose]: () => close(),
  };
}
