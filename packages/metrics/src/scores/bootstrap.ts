import seedrandom from 'seedrandom';
import { mean } from './score.js';

const MOST_RESAMPLES = 100_000;

/** How confidence intervals are drawn. */
export interface BootstrapOptions {
  /** Up to 100,000; 0 gives no intervals. Default 1,000. */
  resamples?: number;
  /** The confidence level. Default 0.95. */
  level?: number;
  /** The same seed gives the same intervals. Default 0. */
  seed?: number;
}

/** The low and the high end of a confidence interval. */
export type Interval = [low: number, high: number];

/** A figure that can be computed again on a resample of the videos. */
export interface Statistic {
  /** The figure on the videos as they are. */
  value: number;
  /** The figure when video `v` counts `weights[v]` times. `NaN` if none of its queries is drawn. */
  reweighted(weights: Uint8Array): number;
  /** For a mean, each video's sum. */
  sums?: Float64Array;
}

/** Fills in the defaults, and throws on an option that is out of range. */
export function settleBootstrap(options: BootstrapOptions = {}): Required<BootstrapOptions> {
  const { resamples = 1000, level = 0.95, seed = 0 } = options;
  if (!(Number.isInteger(resamples) && resamples >= 0 && resamples <= MOST_RESAMPLES)) {
    throw new RangeError(`resamples must be a whole number from 0 to ${MOST_RESAMPLES}, but is ${resamples}.`);
  }
  if (!(level > 0 && level < 1)) throw new RangeError(`level must lie between 0 and 1, as 0.95 does, but is ${level}.`);
  if (!Number.isInteger(seed)) throw new RangeError(`seed must be a whole number, but is ${seed}.`);
  return { resamples, level, seed };
}

/** The mean of `values`, where `values[i]` belongs to video number `videoOf[i]` of `videos`. */
export function meanStatistic(values: readonly number[], videoOf: readonly number[], videos: number): Statistic {
  const sums = new Float64Array(videos);
  const counts = new Float64Array(videos);
  values.forEach((value, i) => {
    sums[videoOf[i]] += value;
    counts[videoOf[i]]++;
  });
  return { value: mean(values), reweighted: (weights) => weightedRatio(sums, counts, weights), sums };
}

function weightedRatio(sums: Float64Array, counts: Float64Array, weights: Uint8Array): number {
  let sum = 0;
  let count = 0;
  for (let video = 0; video < weights.length; video++) {
    sum += weights[video] * sums[video];
    count += weights[video] * counts[video];
  }
  return sum / count;
}

/**
 * Draws the videos with replacement, since the queries of one video succeed and fail together.
 *
 * @returns For each statistic, its value on each resample. All see the same resamples, which pairs them.
 */
export function resample(
  statistics: readonly Statistic[],
  videos: number,
  { resamples, seed }: Required<BootstrapOptions>,
): number[][] {
  const random = seedrandom.alea(`videos ${seed}`);
  const draws = statistics.map((): number[] => []);
  // A video's count is about Poisson(1), so a byte holds it.
  const weights = new Uint8Array(videos);
  for (let round = 0; round < resamples; round++) {
    weights.fill(0);
    for (let i = 0; i < videos; i++) weights[Math.floor(random() * videos)]++;
    for (const [i, statistic] of statistics.entries()) draws[i].push(statistic.reweighted(weights));
  }
  return draws;
}

/** The percentile interval of the draws that are numbers. Nothing if there is none. */
export function intervalOf(draws: readonly number[], level: number): Interval | undefined {
  const sorted = Float64Array.from(draws.filter(Number.isFinite)).sort();
  if (sorted.length === 0) return undefined;
  const quantile = (share: number) => {
    const at = share * (sorted.length - 1);
    const below = sorted[Math.floor(at)];
    return below + (at % 1) * (sorted[Math.ceil(at)] - below);
  };
  return [quantile((1 - level) / 2), quantile((1 + level) / 2)];
}
