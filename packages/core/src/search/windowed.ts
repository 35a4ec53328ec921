import { type Moment, type Span, suppress, VtgError } from '@vtg/metrics';
import type {
  Extras,
  Features,
  FindOptions,
  Found,
  Grounder,
  IndexOptions,
  JoinedWindows,
  VideoIndex,
  WindowAnswers,
} from '../contracts.js';
import { expectFeatures } from '../data/preprocess.js';
import { crop, trim } from '../data/timeline.js';
import { expectCounts, expectShares } from '../ops/expect.js';
import { type TimeBase, toSeconds } from '../spans/time-base.js';
import { mendSeams, windowsOf } from '../spans/windows.js';
import { breather } from './breathe.js';
import { joinSaved, splitSaved } from './saved-windows.js';

/** Each window gives at least this many moments, so that one which its edge has cut can be found in the next. */
const LEAST_CANDIDATES = 3;

/** Options of {@link windowed}. */
export interface WindowOptions {
  /** The length of a window: about that of the videos that the grounder was made for. */
  readonly seconds: number;
  /**
   * The most windows whose indexes stay in memory. Any other is indexed again for each query, so the features must not
   * change while the index is in use. Default: all.
   */
  readonly keep?: number;
}

type Curve = NonNullable<Found['saliency']>;

/** For each step of the video, the score from the window whose middle is nearest. */
export function joinCurves(curves: readonly Curve[], windows: readonly Span[], { steps, step }: TimeBase): number[] {
  let at = 0;
  return Array.from({ length: steps }, (_, index) => {
    const time = (index + 0.5) * step;
    while (windows[at + 1] && time > (windows[at].end + windows[at + 1].start) / 2) at++;
    const own = curves[at];
    return own.scores[Math.min(Math.floor((time - windows[at].start) / own.step), own.scores.length - 1)];
  });
}

function joinSaliency(answers: readonly Found[], windows: readonly Span[], video: TimeBase): Curve | undefined {
  const curves = answers.flatMap(({ saliency }) => saliency ?? []);
  return curves.length === answers.length
    ? { step: video.step, scores: joinCurves(curves, windows, video) }
    : undefined;
}

/** What a grounder's `joinWindows` is given, beside the answers. */
function joiningTools(windows: readonly Span[], video: TimeBase): Omit<WindowAnswers, 'answers'> {
  const spread = (scores: readonly number[], at: number): Curve => ({
    step: (windows[at].end - windows[at].start) / scores.length,
    scores: [...scores],
  });
  return {
    shift: (span, at) => ({
      ...span,
      start: windows[at].start + span.start,
      end: Math.min(windows[at].start + span.end, windows[at].end),
    }),
    joinCurves: (curves) => joinCurves(curves.map(spread), windows, video),
  };
}

/** Joins the answers of a grounder that has no `joinWindows`. */
function shiftMoments<M extends Moment>({ answers, shift }: WindowAnswers<M>): JoinedWindows<M> {
  return { moments: answers.map(({ moments }, at) => moments.map((moment) => shift(moment, at))), extras: {} };
}

/**
 * Lets any grounder take videos of any length. It is asked about windows that overlap by half, moments that an edge has
 * cut are joined up, and all are ranked by their scores. Whatever else the answers hold is joined by the
 * grounder's own {@link VideoIndex.joinWindows}. A video that fits one window goes to the grounder as it is.
 *
 * @example
 * const model = new VslNet({ videoDim: 16, textDim: 8, dim: 8 });
 * const features = { values: new Float32Array(600 * 16), steps: 600, dim: 16, step: 1, duration: 600 };
 * const index = await windowed(model, { seconds: 150 }).index(features);
 */
export function windowed<M extends Moment, Query, X extends Extras = Extras>(
  grounder: Grounder<M, Query, X>,
  { seconds, keep }: WindowOptions,
): Grounder<M, Query, X> {
  if (!(seconds > 0)) throw new VtgError('INVALID_ARGUMENT', `windowed: seconds must be above 0, but is ${seconds}.`);
  if (keep !== undefined) expectCounts('windowed', { keep });

  async function index(features: Features, { saved, signal }: IndexOptions = {}): Promise<VideoIndex<M, Query, X>> {
    expectFeatures(features);
    const video = trim(features);
    const runs = windowsOf(video, seconds);
    if (runs.length === 1) return grounder.index(features, { saved, signal });
    // What was saved of this video as a whole is of no use to its windows, which are then computed.
    const parts = saved && splitSaved(saved, runs.length);
    const indexWindow = (at: number, stop?: AbortSignal): Promise<VideoIndex<M, Query, X>> =>
      grounder.index(crop(video, runs[at]), { saved: parts?.[at], signal: stop });
    const indexes: VideoIndex<M, Query, X>[] = [];
    const dispose = (): void => {
      for (const one of indexes) one.dispose();
    };
    try {
      const breathe = breather(signal);
      // Every query visits every window in turn, so keeping the first ones saves more than keeping the latest.
      for (const at of runs.slice(0, keep).keys()) {
        await breathe();
        indexes.push(await indexWindow(at, signal));
      }
    } catch (error) {
      dispose();
      throw error;
    }

    const windows = runs.map((run) => toSeconds(run, video));
    const joinWindows = indexes[0].joinWindows?.bind(indexes[0]);

    /** Uses each window's index in turn. One that is not kept lives only that long. */
    async function eachWindow<T>(use: (index: VideoIndex<M, Query, X>) => Promise<T>): Promise<T[]> {
      const results: T[] = [];
      const breathe = breather();
      for (const at of runs.keys()) {
        await breathe();
        const one = indexes[at] ?? (await indexWindow(at));
        try {
          results.push(await use(one));
        } finally {
          if (at >= indexes.length) one.dispose();
        }
      }
      return results;
    }

    async function find(query: Query, options?: FindOptions & X['options']): Promise<Found<M> & X['found']> {
      const { limit = 1, overlap = 0.5 } = options ?? {};
      expectCounts('find', { limit });
      expectShares('find', { overlap });
      const answers = await eachWindow((one) =>
        one.find(query, { ...options, limit: Math.max(limit, LEAST_CANDIDATES) }),
      );
      const joined = (joinWindows ?? shiftMoments<M>)({ answers, ...joiningTools(windows, video) });
      const placed = windows.map((window, at) => ({ ...window, moments: joined.moments[at] }));
      const moments = suppress(mendSeams(placed, video.step / 2), { threshold: Math.min(overlap, 1 - 1e-9), limit });
      return { ...joined.extras, moments, saliency: joinSaliency(answers, windows, video) };
    }
    const save = async (): Promise<Uint8Array> =>
      joinSaved(await eachWindow(async (one) => (await one.save?.()) as Uint8Array));
    return { find, joinWindows, save: indexes[0].save && save, dispose, [Symbol.dispose]: dispose };
  }
  return { index };
}
