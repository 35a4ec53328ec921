import { type Moment, type Span, suppress } from '@vtg/metrics';
import type { Features, FindOptions, Found, Grounder, IndexOptions, VideoIndex } from '../contracts.js';
import { expectFeatures } from '../data/preprocess.js';
import { crop, trim } from '../data/timeline.js';
import { expectCounts, expectShares } from '../ops/expect.js';
import { type TimeBase, toSeconds } from '../spans/time-base.js';
import { mendSeams, windowsOf } from '../spans/windows.js';
import { breather } from './breathe.js';

/** Each window gives at least this many moments, so that one which its edge has cut can be found in the next. */
const LEAST_CANDIDATES = 3;

/** Options of {@link windowed}. */
export interface WindowOptions {
  /** The length of a window: about that of the videos that the grounder was made for. */
  readonly seconds: number;
}

type Answer<M extends Moment> = Span & Found<M>;

/** A window's answer in the whole video's times. Its pool's IDs go on from `firstId`. */
function placed<M extends Moment>(window: Span, found: Found<M>, firstId: number): Answer<M> {
  const shift = <S extends Span>(span: S): S => ({
    ...span,
    start: window.start + span.start,
    end: Math.min(window.start + span.end, window.end),
  });
  const moments = found.moments.map((moment) => {
    const { citation } = moment as { citation?: Span & { id: number } };
    return { ...shift(moment), ...(citation && { citation: { ...shift(citation), id: firstId + citation.id } }) };
  });
  return { ...found, ...window, moments, pool: found.pool?.map(shift) };
}

/** Each step's saliency, from the window whose middle is nearest. */
function joinSaliency(answers: readonly Answer<Moment>[], { steps, step }: TimeBase): Found['saliency'] {
  if (!answers.every(({ saliency }) => saliency)) return undefined;
  let at = 0;
  const scores = Array.from({ length: steps }, (_, index) => {
    const time = (index + 0.5) * step;
    while (answers[at + 1] && time > (answers[at].end + answers[at + 1].start) / 2) at++;
    const own = answers[at].saliency as NonNullable<Found['saliency']>;
    return own.scores[Math.min(Math.floor((time - answers[at].start) / own.step), own.scores.length - 1)];
  });
  return { step, scores };
}

/**
 * Lets any grounder take videos of any length. It is asked about windows that overlap by half, moments that an edge has
 * cut are joined up, and all are ranked by their scores. The pool is that of all windows, and a moment's `citation` points
 * into it. A video that fits one window goes to the grounder as it is.
 *
 * @example
 * const model = new VslNet({ videoDim: 16, textDim: 8, dim: 8 });
 * const features = { values: new Float32Array(600 * 16), steps: 600, dim: 16, step: 1, duration: 600 };
 * const index = await windowed(model, { seconds: 150 }).index(features);
 */
export function windowed<M extends Moment, Query>(
  grounder: Grounder<M, Query>,
  { seconds }: WindowOptions,
): Grounder<M, Query> {
  if (!(seconds > 0)) throw new RangeError(`windowed: seconds must be above 0, but is ${seconds}.`);

  async function index(features: Features, { saved, signal }: IndexOptions = {}): Promise<VideoIndex<M, Query>> {
    expectFeatures(features);
    const video = trim(features);
    const runs = windowsOf(video, seconds);
    if (runs.length === 1) return grounder.index(features, { saved, signal });
    if (saved) throw new RangeError('windowed: a video of several windows has no saved index.');
    const indexes: VideoIndex<M, Query>[] = [];
    const dispose = (): void => {
      for (const one of indexes) one.dispose();
    };
    try {
      const breathe = breather(signal);
      for (const run of runs) {
        await breathe();
        indexes.push(await grounder.index(crop(video, run), { signal }));
      }
    } catch (error) {
      dispose();
      throw error;
    }

    async function find(query: Query, options: FindOptions = {}): Promise<Found<M>> {
      const { limit = 1, overlap = 0.5 } = options;
      expectCounts('find', { limit });
      expectShares('find', { overlap });
      const answers: Answer<M>[] = [];
      const pool: Moment[] = [];
      const breathe = breather();
      for (const [at, one] of indexes.entries()) {
        await breathe();
        const found = await one.find(query, { ...options, limit: Math.max(limit, LEAST_CANDIDATES) });
        answers.push(placed(toSeconds(runs[at], video), found, pool.length));
        pool.push(...(answers[at].pool ?? []));
      }
      const moments = suppress(mendSeams(answers, video.step / 2), { threshold: Math.min(overlap, 1 - 1e-9), limit });
      return { moments, saliency: joinSaliency(answers, video), ...(pool.length > 0 && { pool }) };
    }
    return { find, dispose, [Symbol.dispose]: dispose };
  }
  return { index };
}
