import type { Moment } from '@vtg/metrics';
import type { Extras, FindOptions, Found, Grounder } from '../contracts.js';
import { expectCounts } from '../ops/expect.js';
import { toSeconds, toSteps } from '../spans/time-base.js';
import { type Channel, splitChannels } from './channel.js';
import { highest } from './curve.js';
import { weigh } from './evidence.js';
import { peakRuns } from './peaks.js';
import { wrapIndex } from './wrap-index.js';

/** A moment of {@link similarityGrounder}. */
export interface MatchedMoment extends Moment {
  /** Where there are several channels: the places of those that match here, the best first. */
  readonly matched?: readonly number[];
}

/**
 * A grounder that needs no training and no tensors, for videos of any length. It finds the peaks of the cosine between the
 * query and each step, and their boundaries. Moments never overlap.
 *
 * If every channel has a calibration, a score is the probability of a match, given that half of all queries have one.
 * Otherwise scores only rank moments, within a video and among videos with the same channels.
 *
 * @param channels - The kinds of features that lie side by side in each row, each in the space of its text encoder.
 * @example
 * const text = await openTextModel('sentence-transformers/all-MiniLM-L6-v2');
 * const captions = await text.encode(['a dog runs', 'a man opens a door', 'he sits down']);
 * const values = Float32Array.from(captions.flatMap(({ sentence }) => [...sentence]));
 * const grounder = similarityGrounder([{ text, midpoint: 0.3, slope: 17 }]);
 * const index = await grounder.index({ values, steps: 3, dim: text.dim, step: 2, duration: 6 });
 * const { moments } = await index.find('someone opens the door');
 */
export function similarityGrounder(channels: readonly Channel[]): Grounder<MatchedMoment> {
  return {
    async index(features) {
      const { time, tracks } = splitChannels(features, channels);
      async function find(query: string, options: FindOptions = {}): Promise<Found<MatchedMoment>> {
        const { limit = 1 } = options;
        expectCounts('find', { limit });
        const evidence = await weigh(tracks, query, options.id);
        const moments = peakRuns(evidence, time, limit).map(({ height, ...run }) => ({
          ...toSeconds(run, time),
          score: evidence.toScore(height),
          ...(tracks.length > 1 && { matched: evidence.matched(run) }),
        }));
        const scores = Array.from(evidence.heights, evidence.toScore);
        return { moments, saliency: { step: time.step, scores } };
      }
      const dispose = (): void => undefined;
      return { find, dispose, [Symbol.dispose]: dispose };
    },
  };
}

/**
 * Gives a trained grounder the scores of {@link similarityGrounder}. Its own assume that the event is there, and so cannot
 * compare windows or videos. Its best moment gets the chance of a match, and the rest keep their proportion to it.
 */
export function scoredBySimilarity<M extends Moment, X extends Extras = Extras>(
  grounder: Grounder<M, string, X>,
  channels: readonly Channel[],
): Grounder<M, string, X> {
  return {
    async index(features, indexOptions) {
      const { time, tracks } = splitChannels(features, channels);
      const inner = await grounder.index(features, indexOptions);
      async function find(query: string, options?: FindOptions & X['options']): Promise<Found<M> & X['found']> {
        const found = await inner.find(query, options);
        const [best] = found.moments;
        if (!best) return found;
        const { heights, toScore } = await weigh(tracks, query, options?.id);
        const { first, last } = toSteps(best, time);
        const chance = toScore(highest(heights.subarray(first, last + 1)));
        const share = ({ score }: Moment): number => (best.score > 0 ? score / best.score : 1);
        return { ...found, moments: found.moments.map((moment) => ({ ...moment, score: chance * share(moment) })) };
      }
      return wrapIndex(inner, find);
    },
  };
}
