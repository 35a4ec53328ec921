import seedrandom from 'seedrandom';
import { VtgError } from '../error.js';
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

/** A mean, with each video's part in its numerator and its denominator. */
interface Mean {
  value: number;
  sums: Float64Array;
  counts: Float64Array;
}

/** Any other figure, with its value when video `v` counts `weights[v]` times. */
interface Reweighted {
  value: number;
  reweighted(weights: Int32Array): number;
}

/** A figure that can be computed again on a resample of the videos. */
export type Statistic = Mean | Reweighted;

/** Fills in the defaults, and throws on an option that is out of range. */
export function settleBootstrap(options: BootstrapOptions = {}): Required<BootstrapOptions> {
  const { resamples = 1000, level = 0.95, seed = 0 } = options;
  if (!(Number.isInteger(resamples) && resamples >= 0 && resamples <= MOST_RESAMPLES)) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `resamples must be a whole number from 0 to ${MOST_RESAMPLES}, but is ${resamples}.`,
    );
  }
  if (!(level > 0 && level < 1))
    throw new VtgError('INVALID_ARGUMENT', `level must lie between 0 and 1, as 0.95 does, but is ${level}.`);
  if (!Number.isInteger(seed)) throw new VtgError('INVALID_ARGUMENT', `seed must be a whole number, but is ${seed}.`);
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
  return { value: mean(values), sums, counts };
}

/** Two means on one resample. A report spends most of its time here, and two at once cost little more than one. */
function weightedMeans(a: Mean, b: Mean, drawn: Int32Array, weights: Int32Array): [number, number] {
  const { sums: sumsA, counts: countsA } = a;
  const { sums: sumsB, counts: countsB } = b;
  let sumA = 0;
  let sumB = 0;
  let countA = 0;
  let countB = 0;
  for (let i = 0; i < drawn.length; i++) {
    const video = drawn[i];
    const weight = weights[video];
    sumA += weight * sumsA[video];
    sumB += weight * sumsB[video];
    countA += weight * countsA[video];
    countB += weight * countsB[video];
  }
  return [sumA / countA, sumB / countB];
}

/** Fills `weights` with how often each video is drawn. Returns the videos drawn at all, as a view of `buffer`. */
function drawVideos(random: () => number, weights: Int32Array, buffer: Int32Array): Int32Array {
  const videos = weights.length;
  weights.fill(0);
  for (let i = 0; i < videos; i++) weights[Math.floor(random() * videos)]++;
  let distinct = 0;
  for (let video = 0; video < videos; video++) {
    buffer[distinct] = video;
    distinct += Math.min(weights[video], 1);
  }
  return buffer.subarray(0, distinct);
}

/**
 * Draws the videos with replacement, since the queries of one video succeed and fail together.
 *
 * @returns For each statistic, its value on each resample: `NaN` where none of its videos is drawn. The resamples
 *   depend only on the seed and the number of videos, which pairs all statistics.
 */
export function resample(
  statistics: readonly Statistic[],
  videos: number,
  { resamples, seed }: Required<BootstrapOptions>,
): number[][] {
  const random = seedrandom.alea(`videos ${seed}`);
  const draws = statistics.map((): number[] => []);
  const weights = new Int32Array(videos);
  const buffer = new Int32Array(videos);
  for (let round = 0; round < resamples; round++) {
    const drawn = drawVideos(random, weights, buffer);
    for (let i = 0; i < statistics.length; i++) {
      const statistic = statistics[i];
      const next = statistics[i + 1];
      if ('reweighted' in statistic) {
        draws[i].push(statistic.reweighted(weights));
      } else if (next && 'sums' in next) {
        const [first, second] = weightedMeans(statistic, next, drawn, weights);
        draws[i].push(first);
        draws[++i].push(second);
      } else {
        draws[i].push(weightedMeans(statistic, statistic, drawn, weights)[0]);
      }
    }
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
