import type { Calibration } from './calibration.js';
import { type Affinity, smooth } from './smooth.js';

/** The standard deviation, in steps, of the smoothing that finds peaks. */
export const PEAK_BLUR = 2;

/** Smoothing takes at most this much from a step's log-odds, so that one line which is a sure match is not lost. */
const MOST_DILUTION = 4.5;

/** An empty step has at most these log-odds, unless a cosine of 0 has more. */
const EMPTY_LOG_ODDS = -5.1;

/** With no calibration, one standard deviation of a video's cosines is worth these log-odds. */
const LOG_ODDS_PER_DEVIATION = 2;

/** Cosines that vary by less say nothing, and must not be magnified. */
const LEAST_DEVIATION = 0.01;

/** The standard deviation of a normal distribution, over its median absolute deviation. */
const MAD_TO_DEVIATION = 1.4826;

export const highest = (values: Float64Array): number => values.reduce((a, b) => Math.max(a, b), -Infinity);
export const meanOf = (values: Float64Array | readonly number[]): number =>
  (values as readonly number[]).reduce((sum, value) => sum + value, 0) / values.length;

function medianOf(values: Float64Array): number {
  const sorted = values.slice().sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Stands in for a missing calibration, from one query's cosines in one video. Its slope follows their spread, whatever
 * the encoder's range. Its midpoint is about the highest cosine that chance would give, so that beside another channel
 * this one counts only where it stands out.
 */
export function standardising(cosines: Float64Array): Calibration {
  const known = cosines.filter((cosine) => !Number.isNaN(cosine));
  if (known.length === 0) return { midpoint: 1, slope: -EMPTY_LOG_ODDS };
  // A long match would inflate the mean and the standard deviation, and so hide itself.
  const median = medianOf(known);
  const spread = MAD_TO_DEVIATION * medianOf(known.map((cosine) => Math.abs(cosine - median)));
  const deviation = Math.max(spread, LEAST_DEVIATION);
  return {
    midpoint: median + deviation * Math.sqrt(2 * Math.log(known.length)),
    slope: LOG_ODDS_PER_DEVIATION / deviation,
  };
}

/** Gives empty steps the cosine of a poor match. A plain 0 would be an outlier for an encoder whose cosines are all high. */
function fillEmpty(cosines: Float64Array, { midpoint, slope }: Calibration): Float64Array {
  const lowest = cosines.reduce((least, cosine) => (Number.isNaN(cosine) ? least : Math.min(least, cosine)), Infinity);
  const poor = midpoint + EMPTY_LOG_ODDS / slope;
  const filling = Math.min(poor, Math.max(lowest, 0));
  return cosines.map((cosine) => (Number.isNaN(cosine) ? filling : cosine));
}

export function toLogOdds(cosines: Float64Array, calibration: Calibration): Float64Array {
  return fillEmpty(cosines, calibration).map((cosine) => calibration.slope * (cosine - calibration.midpoint));
}

/** For each step, the log-odds that it is the middle of a match. */
export function toHeights(logOdds: Float64Array, affinity?: Affinity): Float64Array {
  return smooth(logOdds, PEAK_BLUR, affinity).map((mean, step) => Math.max(mean, logOdds[step] - MOST_DILUTION));
}
