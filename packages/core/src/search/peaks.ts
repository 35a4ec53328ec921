import type { StepSpan, TimeBase } from '../spans/time-base.js';
import { highest, PEAK_BLUR } from './curve.js';
import type { Evidence } from './evidence.js';
import { smooth } from './smooth.js';

/** The standard deviation, in steps, of the smoothing that finds a peak's edges. */
const EDGE_BLUR = 1;

/** A peak is judged against this much video around it, which is also the longest that a moment can be. */
const NEIGHBOURHOOD_SECONDS = 130;

/** A step belongs to a peak if it rises this share of the way from the neighbourhood's mean to the peak. */
const LEVEL = 0.37;

/** A boundary at a cut of average strength is worth this share of one step at the peak's height. */
const CUT_WORTH = 0.4;

const ROUNDING = 1e-6;

/** A run of steps, and the log-odds at its highest. */
export interface Peak extends StepSpan {
  readonly height: number;
}

/**
 * The best step to end on, going one way from `from`: by the sum of `gains` up to it, plus the bonus of the edge beyond
 * it. Of equals, the farthest.
 */
function bestEnd(gains: Float64Array, bonuses: Float64Array, from: number, direction: 1 | -1): number {
  const bonusAt = (step: number): number => bonuses[direction === 1 ? step + 1 : step];
  let [best, bestWorth, sum] = [from, bonusAt(from), 0];
  for (let at = from + direction; at >= 0 && at < gains.length; at += direction) {
    sum += gains[at];
    if (sum + bonusAt(at) >= bestWorth - ROUNDING) [best, bestWorth] = [at, sum + bonusAt(at)];
  }
  return best;
}

/**
 * The middle of a peak's neighbourhood of `size` steps. A run of equal vectors, as of a slide, has a flat top, and its
 * first step is the peak. The middle moves along that top, as far as keeps the slope before it in view.
 */
function centreOf(heights: Float64Array, peak: number, size: number): number {
  const most = (size >> 1) - Math.ceil(3 * PEAK_BLUR) - 1;
  let shift = 0;
  while (shift < most && heights[peak + 2 * (shift + 1)] === heights[peak]) shift++;
  return peak + shift;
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
    const first = Math.max(0, Math.min(centreOf(heights, peak, size) - (size >> 1), steps - size));
    const around = { first, last: first + size - 1 };
    const curve = evidence.sharpened(around, peak);
    const free = curve.filter((_, at) => !taken[first + at]);
    const mean = free.reduce((sum, value) => sum + value) / free.length;
    const rise = Math.max(smooth(curve, PEAK_BLUR)[peak - first] - mean, 0);
    const level = mean + LEVEL * rise;
    const gains = smooth(curve, EDGE_BLUR).map((value, at) => (taken[first + at] ? -Infinity : value - level));
    const bonuses = evidence.cuts(around, peak).map((strength) => CUT_WORTH * rise * strength);
    const run = {
      first: first + bestEnd(gains, bonuses, peak - first, -1),
      last: first + bestEnd(gains, bonuses, peak - first, 1),
    };
    let [from, to] = [run.first, run.last];
    // Smoothing moves a sharp edge, so a step that is clearly outside or inside has the last word.
    const reaches = (at: number, least: number): boolean => !taken[at] && curve[at - first] >= least - ROUNDING;
    while (run.first < run.last && !reaches(run.first, mean)) run.first++;
    while (run.first < run.last && !reaches(run.last, mean)) run.last--;
    while (reaches(run.first - 1, mean + rise)) run.first--;
    while (reaches(run.last + 1, mean + rise)) run.last++;
    const isMatch =
      highest(curve.subarray(run.first - first, run.last - first + 1)) >= level - ROUNDING || runs.length === 0;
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
