import { expectCounts, expectShares } from '@vtg/core';
import type { Finder, FinderOptions, IndexedVideo, Platform, Search, SearchOptions } from './contracts.js';
import { Encoders } from './encoder.js';
import { decodeIndex, encodeIndex, type StoredIndex, toFeatures } from './index-file.js';
import { type Method, untrained } from './method.js';
import { type ReaderContext, readSource } from './reader.js';

export const DEFAULT_TOP = 5;

/** The query without space around it. Throws if it, or an option, cannot be used. */
export function checkSearch(query: string, { top = DEFAULT_TOP, minScore = 0 }: SearchOptions = {}): string {
  if (typeof query !== 'string')
    throw new TypeError(`find: the query must be text, but is of the type ${typeof query}.`);
  if (!/[^\s\p{C}]/u.test(query)) throw new RangeError('the query is empty.');
  expectCounts('find', { top });
  expectShares('find', { minScore });
  return query.trim();
}

/** Lets calls run side by side, and `close` wait for them. */
class Calls {
  private readonly running = new Set<Promise<unknown>>();
  private isClosed = false;

  constructor(private readonly owner: string) {}

  async run<T>(work: () => Promise<T>): Promise<T> {
    if (this.isClosed) throw new Error(`this ${this.owner} has been disposed.`);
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

async function methodOf(options: FinderOptions, context: ReaderContext): Promise<Method> {
  const { model, step } = options;
  if (step !== undefined && !(step > 0 && Number.isFinite(step)))
    throw new RangeError(`createFinder: step must be a positive number of seconds, but is ${step}.`);
  if (model === undefined) return untrained(options, context.encoders);
  const bytes = typeof model === 'string' ? await context.platform.readCheckpoint(model) : model;
  // Only this needs the papers' models and the kernels.
  const { trained } = await import('./trained.js');
  return trained(bytes, options, context).catch(async (error: unknown) => {
    await context.encoders.dispose();
    throw error;
  });
}

export async function finderOn(platform: Platform, options: FinderOptions): Promise<Finder> {
  const { onWarning: warn = console.warn } = options;
  const context = { platform, encoders: new Encoders(platform.findModel), warn };
  const method = await methodOf(options, context);
  const calls = new Calls('finder');

  async function prepare(stored: StoredIndex, signal?: AbortSignal): Promise<IndexedVideo> {
    const tracks = stored.tracks.filter(({ reads }) => method.reading[reads] !== undefined);
    if (tracks.length === 0)
      throw new Error(`the index holds only ${stored.tracks[0].reads}, which this finder does not read.`);
    const { grounder, shorten } = await method.searcher(tracks);
    const index = await grounder.index(toFeatures(stored, tracks), { signal });
    const searches = new Calls('index');

    async function ask(query: string, given: SearchOptions = {}): Promise<Search> {
      const whole = checkSearch(query, given);
      const { top = DEFAULT_TOP, minScore = method.minScore(stored.duration) } = given;
      const kept = await shorten(whole);
      if (kept !== whole)
        warn(`The query is past the encoder's limit, so it is cut to its first ${kept.length} characters.`);
      const { moments, saliency, pool } = await index.find(kept, { limit: top });
      return { moments: moments.filter(({ score }) => minScore === 0 || score >= minScore), saliency, pool, minScore };
    }
    const search = (query: string, given?: SearchOptions): Promise<Search> =>
      searches.run(() => calls.run(() => ask(query, given)));
    const dispose = (): void => void searches.close(() => index.dispose());
    return {
      duration: stored.duration,
      cues: stored.cues,
      find: async (query, given) => (await search(query, given)).moments,
      search,
      toBytes: () => encodeIndex(stored),
      dispose,
      [Symbol.dispose]: dispose,
    };
  }

  return {
    index: (source, given = {}) =>
      calls.run(async () => prepare(await readSource(source, method.reading, given, context), given.signal)),
    open: (bytes) => calls.run(async () => prepare(decodeIndex(bytes))),
    minScore: method.minScore,
    dispose: () =>
      calls.close(async () => {
        method.dispose?.();
        await context.encoders.dispose();
      }),
  };
}
