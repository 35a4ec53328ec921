import { defaultMinScore } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import pMemoize from 'p-memoize';
import { warnOnConsole } from '../report/printable.js';
import { parseLanguage } from '../subtitles/language.js';
import { calibrate } from './calibrate.js';
import { Calls } from './calls.js';
import type {
  Finder,
  FinderOptions,
  IndexedVideo,
  IndexingOptions,
  Platform,
  Search,
  SearchOptions,
  Source,
  VideoPart,
} from './contracts.js';
import { startDevice } from './device.js';
import { decodeIndex, encodeIndex } from './index-file.js';
import type { Method, Searcher } from './method.js';
import { Models } from './models.js';
import { checkOptions, checkSearch, DEFAULT_TOP } from './options.js';
import { checkPart } from './part.js';
import { queryVector } from './query-vector.js';
import { type ReadIndex, type Reading, readSource } from './reader.js';
import { type SourceOptions, withInput } from './source.js';
import { transcribe } from './speech/transcribe.js';
import { withWords } from './spoken.js';
import { checkSpace, fromVectors, toVectors } from './vectors.js';

/** Stands for any calibrated encoder, since the threshold does not depend on which. */
const CALIBRATED = { midpoint: 0, slope: 1 };

const isBytes = (given: unknown): given is Uint8Array => ArrayBuffer.isView(given);

export async function finderOn(platform: Platform, options: FinderOptions): Promise<Finder> {
  checkOptions(options);
  const { skipSimilar, onWarning = warnOnConsole } = options;
  await startDevice(options, platform.prefersGpu);
  const models = new Models(platform, options);
  /** Every method that the finder has had. It gets another if it leaves a GPU. */
  const methods = new Set([await models.run((method) => method)]);
  const calls = new Calls('finder');
  const withDefaults = (given: IndexingOptions): SourceOptions => ({
    ...given,
    language: given.language ?? options.language,
    onWarning: given.onWarning ?? onWarning,
  });
  const read = (source: Source, given: IndexingOptions, reading: Reading, part?: VideoPart): Promise<ReadIndex> =>
    readSource(source, reading, { ...withDefaults(given), skipSimilar, part }, platform);

  /** Runs work on a checked query, and warns if only its beginning was used. */
  async function withQuery<T extends { query: string }>(
    query: string,
    given: SearchOptions,
    work: (method: Method, whole: string, language?: string) => Promise<T>,
  ): Promise<T> {
    const whole = checkSearch(query, given);
    const language = given.queryLanguage && parseLanguage(given.queryLanguage);
    const result = await models.run((method) => work(method, whole, language));
    if (result.query !== whole)
      (given.onWarning ?? onWarning)(
        `The query is past the encoder's limit, so it is cut to its first ${result.query.length} characters.`,
      );
    return result;
  }

  function openSearcher(method: Method, stored: ReadIndex, signal?: AbortSignal): Promise<Searcher> {
    methods.add(method);
    const tracks = stored.tracks.filter(({ reads }) => method.reading[reads] !== undefined);
    if (tracks.length === 0)
      throw new VtgError(
        'MISMATCH',
        `the index holds only ${stored.tracks[0].reads}, which this finder does not read.`,
      );
    return method.open({ ...stored, tracks }, signal);
  }

  async function prepare(first: Method, stored: ReadIndex, signal?: AbortSignal): Promise<IndexedVideo> {
    const searchers = new Map([[first, await openSearcher(first, stored, signal)]]);
    const searcherOf = pMemoize((method: Method) => openSearcher(method, stored), { cache: searchers });
    const searches = new Calls('index');

    async function ask(query: string, given: SearchOptions = {}): Promise<Search> {
      const answer = await withQuery(query, given, async (method, whole, language) =>
        (await searcherOf(method)).ask(whole, given.top ?? DEFAULT_TOP, language),
      );
      const found = answer.moments.map((moment) => withWords(moment, stored.cues));
      const usual = defaultMinScore(stored.duration, answer.calibrations);
      const { minScore = usual } = given;
      const moments = found.filter(({ score }) => minScore === 0 || score >= minScore);
      return {
        moments,
        ...(moments.length === 0 && found.length > 0 && { closest: found[0] }),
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
    const dispose = (): void =>
      void searches.close(() => {
        for (const searcher of searchers.values()) searcher.dispose();
      });
    return {
      duration: stored.duration,
      cues: stored.cues,
      find: async (query, given) => (await search(query, given)).moments,
      search,
      toBytes: () => encodeIndex(stored),
      toVectors: () => toVectors(stored),
      dispose,
      [Symbol.dispose]: dispose,
    };
  }

  const run = <T>(work: (method: Method) => Promise<T>, signal?: AbortSignal): Promise<T> =>
    calls.run(() => models.run(work, signal));

  return {
    index: (source, given = {}) =>
      run(async (method) => prepare(method, await read(source, given, method.reading), given.signal), given.signal),
    transcribe: (source, given = {}) =>
      run(async ({ reading: { speech } }) => {
        if (!speech) throw new VtgError('INVALID_ARGUMENT', 'transcribe: this finder has the option speech: false.');
        return withInput(source, withDefaults(given), platform, async ({ media, transcript }, checked) => {
          if (!media?.hasSound) throw new VtgError('BAD_INPUT', 'there is nothing to transcribe: it has no sound.');
          return transcribe(media, transcript, speech.open, checked);
        });
      }, given.signal),
    open: (index) => run(async (method) => prepare(method, isBytes(index) ? decodeIndex(index) : fromVectors(index))),
    encodeQuery: (query, space, given = {}) =>
      calls.run(async () => {
        const checked = checkSpace(space);
        const encoding = withQuery(query, given, (method, whole, language) =>
          queryVector(method, whole, checked, language),
        );
        return (await encoding).vector;
      }),
    encodePart: (source, part, given = {}) =>
      run(async (method) => {
        checkPart(part);
        return toVectors(await read(source, given, method.reading, part));
      }, given.signal),
    calibrate: (labels, given = {}) =>
      run((method) => {
        // A calibration is of one encoder, so none may stand in for it.
        const reading = { ...method.reading, foreignWords: undefined };
        return calibrate(labels, reading, (source) => read(source, given, reading), given.signal);
      }, given.signal),
    minScore: (seconds) => ([...methods].some((one) => one.ranksOnly()) ? 0 : defaultMinScore(seconds, [CALIBRATED])),
    dispose: () => calls.close(() => models.dispose()),
  };
}
