import type { ClipRatings } from '@vtg/metrics';
import { type TimeBase, toSeconds } from '../spans/time-base.js';

/** The length of a rated clip, whatever the step of the features. */
const CLIP_SECONDS = 2;

/**
 * Each step's rating: the mean over the annotators, and over the time that the step covers. Unrated clips count as 0.
 *
 * @param offset - The second of the whole video at which step 0 starts.
 */
export function ratingsOfSteps(highlights: readonly ClipRatings[], time: TimeBase, offset: number): Float32Array {
  const means = new Map(
    highlights.map(({ clip, ratings }) => [clip, ratings.reduce((a, b) => a + b) / ratings.length]),
  );
  return Float32Array.from({ length: time.steps }, (_, step) => {
    const { start, end } = toSeconds({ first: step, last: step }, time);
    const [from, to] = [(offset + start) / CLIP_SECONDS, (offset + end) / CLIP_SECONDS];
    let sum = 0;
    for (let clip = Math.floor(from); clip < to; clip++)
      sum += (Math.min(to, clip + 1) - Math.max(from, clip)) * (means.get(clip) ?? 0);
    return sum / (to - from);
  });
}
