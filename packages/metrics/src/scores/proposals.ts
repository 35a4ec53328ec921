import { expectPositive } from '../spans/expect.js';
import { matchSpans } from '../spans/match.js';
import { byScore, expectFinite, expectRankable, iou, type Span } from '../spans/span.js';
import { areaUnderPrecision, type Ranked, tiersOf } from './ranking.js';
import { defineScore, mean, type Score } from './score.js';

/** A video's events, and the spans that a system proposed without seeing a query. */
export interface VideoProposals {
  truth: readonly Span[];
  proposals: readonly Span[];
}

/** A video's events, and a system's guess at their centres. */
export interface VideoCenters {
  truth: readonly Span[];
  duration: number;
  /** One score for each of the equal steps that cover the video. */
  centerScores: readonly number[];
}

/** For each true span, its IoU with its partner in the best one-to-one matching: 0 if it has none. */
export function matchedIous({ truth, proposals }: VideoProposals): number[] {
  const overlaps = truth.map(() => 0);
  for (const [i, j] of matchSpans(truth, proposals)) overlaps[i] = iou(truth[i], proposals[j]);
  return overlaps;
}

/** Matched mIoU: the mean IoU of true spans and proposals, paired one to one. A true span left over counts as 0. */
export const matchedMeanIou: Score<VideoProposals> = defineScore(() => ({
  identity: ['matchedMeanIou'],
  measure: matchedIous,
  summarize: mean,
}));

/** A video's steps, each positive if it holds the midpoint of a true span. */
export function rankCenters({ truth, duration, centerScores }: VideoCenters): Ranked[] {
  expectPositive('centerAp', 'duration', duration);
  expectFinite('centerAp', truth);
  expectRankable('centerAp', centerScores);
  const steps = centerScores.length;
  if (steps === 0) throw new RangeError('centerAp: a video has no centerScores.');
  const stepOf = ({ start, end }: Span) => Math.floor((((start + end) / 2) * steps) / duration);
  const centers = new Set(truth.map((span) => Math.min(steps - 1, Math.max(0, stepOf(span)))));
  return centerScores.map((score, step) => ({ score, positive: centers.has(step) }));
}

/** Center-AP: how well the scores, pooled over videos, find the steps that hold the midpoint of a true span. */
export const centerAp: Score<VideoCenters> = defineScore(() => ({
  identity: ['centerAp'],
  measure: rankCenters,
  summarize: (rows: readonly Ranked[]) => areaUnderPrecision(tiersOf(byScore(rows))),
}));
