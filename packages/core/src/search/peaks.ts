import type { StepSpan, TimeBase } from '../spans/time-base.js';
import { PEAK_BLUR } from './curve.js';
import type { Evidence } from './evidence.js';
import { smooth } from './smooth.js';

/** The standard deviation, in steps, of the smoothing that finds a peak's edges. */
const EDGE_BLUR = 1;

/** A peak is judged against this much video around it, which is also the longest that a moment can be. */
const NEIGHBOURHOOD_SECONDS = 130;

/** A step belongs to a peak if it rises this share of the way from the neighbourhood's mean to the peak. */
const LEVEL = 0.35;

const ROUNDING = 1e-6;

/** A run of steps, and the log-odds at its highest. */
export interface Peak extends StepSpan {
  readonly height: number;
}

/** The step up to which the sum of `gains` is highest, going one way from `from`; of equals, the farthest. */
function farthest(gains: Float64Array, from: number, direction: 1 | -1): number {
  let [best, bestSum, sum] = [from, 0, 0];
  for (let at = from + direction; at >= 0 && at < gains.length; at += direction) {
    sum += gains[at];
    if (sum >= bestSum - ROUNDING) [best, bestSum] = [at, sum];
  }
  return best;
}

/**
 * Up to `count` runs that share no step, each around the highest peak that is left. Only a peak's own neighbourhood
 * decides its boundaries, so a video's length does not matter, and there are no windows with seams.
 */
export function peakRuns(evidence: Evidence, { steps, step }: TimeBase, count: number): Peak[] {
  const { heights } = evidence;
  const size = Math.min(Math.max(Math.round(NEIGHBOURHOOD_SECONDS / step), 16), steps);
  const taken = new Uint8Array(steps);
  const runs: Peak[] = [];
  for (const peak of [...heights.keys()].sort((a, b) => heights[b] - heights[a])) {
    if (taken[peak]) continue;
    const first = Math.max(0, Math.min(peak - (size >> 1), steps - size));
    const curve = evidence.sharpened({ first, last: first + size - 1 });
    const free = curve.filter((_, at) => !taken[first + at]);
    const mean = free.reduce((sum, value) => sum + value) / free.length;
    const level = mean + LEVEL * Math.max(smooth(curve, PEAK_BLUR)[peak - first] - mean, 0);
    const gains = smooth(curve, EDGE_BLUR).map((value, at) => (taken[first + at] ? -Infinity : value - level));
    const run = { first: first + farthest(gains, peak - first, -1), last: first + farthest(gains, peak - first, 1) };
    let [from, to] = [run.first, run.last];
    // Smoothing moves a sharp edge, so the steps themselves have the last word.
    const fits = (at: number): boolean => !taken[at] && curve[at - first] >= level - ROUNDING;
    while (run.first < run.last && !fits(run.first)) run.first++;
    while (run.first < run.last && !fits(run.last)) run.last--;
    while (fits(run.first - 1)) run.first--;
    while (fits(run.last + 1)) run.last++;
    const isMatch = fits(run.first) || runs.length === 0;
    // The slopes of a peak are no peaks of their own.
    [from, to] = [Math.min(from, run.first), Math.max(to, run.last)];
    const isSlope = (at: number, inner: number): boolean => heights[at] < heights[inner] && !(gains[at - first] > 0);
    while (isSlope(from - 1, from)) from--;
    while (isSlope(to + 1, to)) to++;
    taken.fill(1, from, to + 1);
    if (isMatch && runs.push({ ...run, height: heights[peak] }) === count) break;
  }
  return runs;
}
