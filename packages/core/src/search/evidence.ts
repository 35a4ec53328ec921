import type { QueryId } from '@vtg/metrics';
import { scaleToUnit } from '../data/vectors.js';
import type { StepSpan } from '../spans/time-base.js';
import { type Calibration, isCalibrated, toChance } from './calibration.js';
import { type ChannelRows, cosinesWith, embedQuery } from './channel.js';
import { highest, meanOf, standardising, toHeights, toLogOdds } from './curve.js';
import { cutStrengths } from './cuts.js';
import { calibrationFor } from './genericness.js';

/** When boundaries are sought, this share of the query gives way to the steps that fit it best. */
const FEEDBACK = 0.45;

/** Those steps are sought near the peak: their weights fall off with this standard deviation, in steps. */
const FEEDBACK_REACH = 6;

/** How well each step of one video fits one query. */
export interface Evidence {
  /** For each step, the log-odds that it is the middle of a match. */
  readonly heights: Float64Array;
  /** The steps' own log-odds in a run, once the query has moved towards the best steps near a peak. */
  sharpened(run: StepSpan, peak: number): Float64Array;
  /** How sharply the content changes at each edge of a run's steps, in the channel that makes the peak. */
  cuts(run: StepSpan, peak: number): Float64Array;
  /** The places of the channels that match in a run, the best first. The best one counts even if it is poor. */
  matched(run: StepSpan): number[];
  /** A height as a score from 0 to 1. */
  toScore(height: number): number;
}

/** One channel's log-odds for one query. */
interface Curve extends Pick<ChannelRows, 'rows'> {
  readonly calibration: Calibration;
  readonly logOdds: Float64Array;
  readonly heights: Float64Array;
}

/** Odds add up, so that either channel is enough, and both count for more. */
function combined([first, ...others]: readonly Float64Array[]): Float64Array {
  const add = (a: number, b: number): number => Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
  return others.reduce((sum, other) => sum.map((value, step) => add(value, other[step])), first);
}

/**
 * Empty steps and the run's mean stay as they were, so that the channels keep their balance.
 *
 * @param share - The channel's share of the odds at the peak. One that does not match there must not shape the moment.
 */
function withFeedback(
  { rows: all, calibration, logOdds }: Curve,
  { first, last }: StepSpan,
  peak: number,
  share: number,
): Float64Array {
  const [rows, own] = [all.slice(first, last + 1), logOdds.subarray(first, last + 1)];
  const dim = rows.find((row) => row)?.length;
  if (!dim) return own;
  const logWeights = own.map((value, at) => value - 0.5 * ((first + at - peak) / FEEDBACK_REACH) ** 2);
  const top = highest(logWeights);
  const best = new Float32Array(dim);
  for (const [at, row] of rows.entries()) {
    const weight = Math.exp(logWeights[at] - top);
    if (row) for (let i = 0; i < dim; i++) best[i] += weight * row[i];
  }
  const gains = cosinesWith(rows, scaleToUnit(best)).map(
    (cosine, at) => share * FEEDBACK * (calibration.slope * cosine - own[at]),
  );
  const shift = meanOf(gains.filter((_, at) => rows[at]));
  return own.map((value, at) => (rows[at] ? value + gains[at] - shift : value));
}

/**
 * Scores that only rank: the angular similarity, `1 − arccos(cosine) / π`. The best step has the mean of each channel's
 * best cosine. That does not depend on the rest of the video, as standardised log-odds do, so videos can be compared.
 */
function rankingScores(curves: readonly Curve[], top: number): Evidence['toScore'] {
  const best = meanOf(
    curves.map(({ heights, calibration: { midpoint, slope } }) => midpoint + highest(heights) / slope),
  );
  const slope = meanOf(curves.map(({ calibration }) => calibration.slope));
  return (height) => 1 - Math.acos(Math.max(-1, Math.min(best - (top - height) / slope, 1))) / Math.PI;
}

export async function weigh(tracks: readonly ChannelRows[], query: string, id?: QueryId): Promise<Evidence> {
  const curves: Curve[] = [];
  for (const { channel, rows, affinity } of tracks) {
    const direction = await embedQuery(channel.text, query, id);
    const cosines = cosinesWith(rows, direction);
    const calibration = isCalibrated(channel) ? await calibrationFor(direction, channel) : standardising(cosines);
    const logOdds = toLogOdds(cosines, calibration);
    curves.push({ rows, calibration, logOdds, heights: toHeights(logOdds, affinity) });
  }
  const total = combined(curves.map(({ logOdds }) => logOdds));
  const heights = combined(curves.map((curve) => curve.heights));
  return {
    heights,
    sharpened: (run, peak) =>
      combined(curves.map((curve) => withFeedback(curve, run, peak, Math.exp(curve.logOdds[peak] - total[peak])))),
    cuts({ first, last }, peak) {
      const { rows } = curves.reduce((best, curve) => (curve.logOdds[peak] > best.logOdds[peak] ? curve : best));
      return cutStrengths(rows.slice(first, last + 1));
    },
    matched({ first, last }) {
      const tops = curves.map((curve) => highest(curve.heights.subarray(first, last + 1)));
      return [...tops.keys()].sort((a, b) => tops[b] - tops[a]).filter((at, rank) => rank === 0 || tops[at] >= 0);
    },
    toScore: tracks.every(({ channel }) => isCalibrated(channel)) ? toChance : rankingScores(curves, highest(heights)),
  };
}
