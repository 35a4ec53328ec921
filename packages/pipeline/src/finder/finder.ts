import { defaultMinScore } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { warnOnConsole } from '../report/printable.js';
import { parseLanguage } from '../subtitles/language.js';
import { calibrate } from './calibrate.js';
import type {
  Finder,
  FinderOptions,
  IndexedVideo,
  IndexingOptions,
  Platform,
  Search,
  SearchOptions,
  Source,
} from './contracts.js';
import { Encoders } from './encoders.js';
import { decodeIndex, encodeIndex } from './index-file.js';
import type { Method } from './method.js';
import { checkOptions, checkSearch, DEFAULT_TOP } from './options.js';
import { type ReadIndex, readSource } from './reader.js';
import { untrained } from './untrained.js';

/** Stands for any calibrated encoder, since the threshold does not depend on which. */
const CALIBRATED = { midpoint: 0, slope: 1 };

/** Lets calls run side by side, and `close` wait for them. */
class Calls {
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

async function methodOf(options: FinderOptions, platform: Platform, encoders: Encoders): Promise<Method> {
  if (options.model === undefined) return untrained(options, encoders);
  // Only this needs the papers' models.
  const { trained } = await import('./trained.js');
  return trained(options.model, options, platform, encoders).catch(async (error: unknown) => {
    await encoders.dispose();
    throw error;
  });
}

export async function finderOn(platform: Platform, options: FinderOptions): Promise<Finder> {
  checkOptions(options);
  const { skipSimilar, onWarning = warnOnConsole } = options;
  const encoders = new Encoders(platform);
  const method = await methodOf(options, platform, encoders);
  const calls = new Calls('finder');
  const read = (source: Source, given: IndexingOptions, reading = method.reading): Promise<ReadIndex> =>
    readSource(
      source,
      reading,
      { ...given, language: given.language ?? options.language, skipSimilar, onWarning: given.onWarning ?? onWarning },
      platform,
    );

  async function prepare(stored: ReadIndex, signal?: AbortSignal): Promise<IndexedVideo> {
    const tracks = stored.tracks.filter(({ reads }) => method.reading[reads] !== undefined);
    if (tracks.length === 0)
      throw new VtgError(
        'MISMATCH',
        `the index holds only ${stored.tracks[0].reads}, which this finder does not read.`,
      );
    const searcher = await method.open({ ...stored, tracks }, signal);
    const searches = new Calls('index');

    async function ask(query: string, given: SearchOptions = {}): Promise<Search> {
      const whole = checkSearch(query, given);
      const language = given.queryLanguage && parseLanguage(given.queryLanguage);
      const answer = await searcher.ask(whole, given.top ?? DEFAULT_TOP, language);
      if (answer.query !== whole)
        (given.onWarning ?? onWarning)(
          `The query is past the encoder's limit, so it is cut to its first ${answer.query.length} characters.`,
        );
      const usual = defaultMinScore(stored.duration, answer.calibrations);
      const { minScore = usual } = given;
      const moments = answer.moments.filter(({ score }) => minScore === 0 || score >= minScore);
      return {
        moments,
        ...(moments.length === 0 && answer.moments.length > 0 && { closest: answer.moments[0] }),
        saliency: answer.saliency,
        pool: answer.pool,
        ...(answer.traces && { traces: answer.traces }),
        minScore,
        calibrated: usual > 0,
        notes: [...stored.notes, ...answer.notes],
      };
    }
    const search = (query: string, given?: SearchOptions): Promise<Search> =>
      searches.run(() => calls.run(() => ask(query, given)));
    const dispose = (): void => void searches.close(() => searcher.dispose());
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
    index: (source, given = {}) => calls.run(async () => prepare(await read(source, given), given.signal)),
    open: (bytes) => calls.run(async () => prepare(decodeIndex(bytes))),
    calibrate(labels, given = {}) {
      // A calibration is of one encoder, so none may stand in for it.
      const reading = { ...method.reading, foreignWords: undefined };
      return calls.run(() => calibrate(labels, reading, (source) => read(source, given, reading), given.signal));
    },
    minScore: (seconds) => (method.ranksOnly() ? 0 : defaultMinScore(seconds, [CALIBRATED])),
    dispose: () =>
      calls.close(async () => {
        method.dispose?.();
        await encoders.dispose();
      }),
  };
}
