import { VtgError } from '../error.js';
import { expectPositive } from '../spans/expect.js';
import { matchSpans } from '../spans/match.js';
import { byScore, expectFinite, expectRankable, iou, type Span } from '../spans/span.js';
import { indexSpans } from '../spans/span-index.js';
import { areaUnderPrecision, type Ranked, tiersOf } from './ranking.js';
import { defineScore, type Score } from './score.js';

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

/** Splits proposals into groups that compete for no true span. Each comes with the true spans that it might get. */
function rivalGroups(candidates: readonly (readonly number[])[]): { proposals: number[]; truth: number[] }[] {
  const wantedBy = new Map<number, number[]>();
  candidates.forEach((spans, proposal) => {
    for (const span of spans) {
      if (!wantedBy.has(span)) wantedBy.set(span, []);
      wantedBy.get(span)?.push(proposal);
    }
  });
  const ungrouped = new Set(candidates.keys());
  const groups = [];
  for (const first of ungrouped) {
    const group = { proposals: [first], truth: [] as number[] };
    ungrouped.delete(first);
    for (const proposal of group.proposals) {
      for (const span of candidates[proposal]) {
        for (const rival of wantedBy.get(span) ?? []) if (ungrouped.delete(rival)) group.proposals.push(rival);
        if (wantedBy.delete(span)) group.truth.push(span);
      }
    }
    groups.push(group);
  }
  return groups;
}

/**
 * Prepares a video's true spans to be matched with any number of pools.
 *
 * @returns For a pool, the total IoU of the best one-to-one matching.
 */
export function poolMatcher(truth: readonly Span[]): (pool: readonly Span[]) => number {
  expectFinite('matchedMeanIou', truth);
  const mostOverlapping = indexSpans(truth);
  return (pool) => {
    expectFinite('matchedMeanIou', pool);
    // Usually no two proposals want the same true span, and each gets its best.
    const wishes = pool.flatMap((proposal) => mostOverlapping(proposal, 1).map((at) => ({ proposal, at })));
    if (new Set(wishes.map(({ at }) => at)).size === wishes.length) {
      return wishes.reduce((total, { proposal, at }) => total + iou(proposal, truth[at]), 0);
    }
    // The other K - 1 proposals cannot take all of a proposal's best K true spans, so it needs no others.
    const candidates = pool.map((proposal) => mostOverlapping(proposal, pool.length));
    let total = 0;
    for (const group of rivalGroups(candidates)) {
      const [proposals, spans] = [group.proposals.map((i) => pool[i]), group.truth.map((i) => truth[i])];
      for (const [i, j] of matchSpans(proposals, spans)) total += iou(proposals[i], spans[j]);
    }
    return total;
  };
}

/** Matched mIoU: the mean IoU of true spans and proposals, paired one to one. A true span left over counts as 0. */
export const matchedMeanIou: Score<VideoProposals> = defineScore(() => ({
  identity: ['matchedMeanIou'],
  measure: ({ truth, proposals }: VideoProposals) => [{ total: poolMatcher(truth)(proposals), spans: truth.length }],
  summarize: (rows: readonly { total: number; spans: number }[]) =>
    rows.reduce((sum, { total }) => sum + total, 0) / rows.reduce((sum, { spans }) => sum + spans, 0),
}));

/**
 * Prepares a video's true spans to meet any number of curves.
 *
 * @returns For a curve, its steps, each positive if it holds the midpoint of a true span.
 */
export function centerRanker(truth: readonly Span[], duration: number): (centerScores: readonly number[]) => Ranked[] {
  expectPositive('centerAp', 'duration', duration);
  expectFinite('centerAp', truth);
  const centersByLength = new Map<number, Set<number>>();
  return (centerScores) => {
    expectRankable('centerAp', centerScores);
    const steps = centerScores.length;
    if (steps === 0) throw new VtgError('BAD_INPUT', 'centerAp: a video has no centerScores.');
    const stepOf = ({ start, end }: Span) => Math.floor((((start + end) / 2) * steps) / duration);
    const centers =
      centersByLength.get(steps) ?? new Set(truth.map((span) => Math.min(steps - 1, Math.max(0, stepOf(span)))));
    centersByLength.set(steps, centers);
    return centerScores.map((score, step) => ({ score, positive: centers.has(step) }));
  };
}

/** Center-AP: how well the scores, pooled over videos, find the steps that hold the midpoint of a true span. */
export const centerAp: Score<VideoCenters> = defineScore(() => ({
  identity: ['centerAp'],
  measure: ({ truth, duration, centerScores }: VideoCenters) => centerRanker(truth, duration)(centerScores),
  summarize: (rows: readonly Ranked[]) => areaUnderPrecision(tiersOf(byScore(rows))),
}));
