import { VtgError } from '../error.js';
import type { Statistic } from '../scores/bootstrap.js';
import { judgeCitation } from '../scores/citation.js';
import { durationOf } from '../scores/fixed-span.js';
import { centerRanker, poolMatcher } from '../scores/proposals.js';
import {
  areaUnderPrecision,
  areaUnderRoc,
  type Ranked,
  type Tier,
  tiersOf,
  weighableTiers,
} from '../scores/ranking.js';
import { discountedHit, firstHit, reaches } from '../scores/recall.js';
import { judgeStability } from '../scores/stability.js';
import { byScore, type Span } from '../spans/span.js';
import type { Case, Run } from './cases.js';
import { type Figures, mapValues, meanOver } from './figures.js';
import { HEADLINE_THRESHOLDS } from './official.js';
import type { Protocol } from './protocols.js';

const isPresent = ({ truth }: Case) => truth.length > 0;

function areaOver(rows: readonly (Ranked & { video: number })[], area: (tiers: Tier[]) => number): Statistic {
  const sorted = byScore(rows);
  const tiersAt = weighableTiers(
    sorted,
    Int32Array.from(sorted, ({ video }) => video),
  );
  return { value: area(tiersOf(sorted)), reweighted: (weights) => area(tiersAt(weights)) };
}

function recallFigures(cases: readonly Case[], videos: number, { strict }: Protocol): Figures {
  const figures: Figures = {};
  if (cases.some(({ moments }) => moments.length > 1)) {
    for (const threshold of HEADLINE_THRESHOLDS) {
      const options = { n: 5, threshold, strict };
      figures[`R5@${threshold}`] = meanOver(cases, videos, (one) => (firstHit(one, options) ? 1 : 0));
    }
  }
  if (cases.every(({ annotation }) => annotation.duration !== undefined)) {
    for (const threshold of HEADLINE_THRESHOLDS) {
      const options = { n: 1, threshold, strict };
      const hit = (one: Case) => discountedHit(one, one.annotation.duration as number, options);
      figures[`dR1@${threshold}`] = meanOver(cases, videos, hit);
    }
  }
  return figures;
}

/** A missing prediction ranks where it does most harm. With no stated confidence, an empty answer ranks last. */
function confidenceOf(one: Case): number {
  if (!one.prediction) return isPresent(one) ? -Infinity : Infinity;
  return one.prediction.confidence ?? one.moments.reduce((best, { score }) => Math.max(best, score), -Number.MAX_VALUE);
}

function absentFigures(cases: readonly Case[], videos: number, rejectBelow: number): Figures {
  const absent = cases.filter((one) => !isPresent(one));
  const present = cases.filter(isPresent);
  if (absent.length === 0) return {};
  const rejects = (one: Case) => one.moments.length === 0 || confidenceOf(one) < rejectBelow;
  const rejection = {
    'rejection-accuracy': meanOver(absent, videos, (one) => (one.prediction && rejects(one) ? 1 : 0)),
  };
  if (present.length === 0) return rejection;
  const ranked = cases.map((one) => ({ video: one.video, positive: isPresent(one), score: confidenceOf(one) }));
  return {
    AUROC: areaOver(ranked, areaUnderRoc),
    ...rejection,
    'false-rejection': meanOver(present, videos, (one) => Number(rejects(one))),
  };
}

function citationFigures(cases: readonly Case[], videos: number, { strict }: Protocol): Figures {
  const k = cases.reduce((most, { prediction }) => Math.max(most, prediction?.pool?.length ?? 0), 0);
  if (k === 0) return {};
  const rows = cases.map(({ video, truth, moments, prediction }) => ({
    video,
    ...judgeCitation({ truth, moments, pool: prediction?.pool ?? [], cited: prediction?.cited }),
  }));
  const figures: Figures = {};
  const stages = { retrieve: `Retrieve@${k}`, cited: 'Cited', refined: 'Refined' };
  for (const stage of ['retrieve', 'cited', 'refined'] as const) {
    figures[`${stages[stage]}-mIoU`] = meanOver(rows, videos, (row) => row[stage]);
    for (const m of HEADLINE_THRESHOLDS) {
      figures[`${stages[stage]}-R@${m}`] = meanOver(rows, videos, (row) => Number(reaches(row[stage], m, strict)));
    }
  }
  const parts = { 'citation-gap': 'gap', 'citation-gap-below-0.1': 'smallGap', uncited: 'uncited' } as const;
  return { ...figures, ...mapValues(parts, (part) => meanOver(rows, videos, (row) => row[part])) };
}

const total = (values: Iterable<number>): number => [...values].reduce((sum, value) => sum + value, 0);

function distinct<Value>(values: readonly Value[]): Value[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}

/** Proposals do not depend on the query, so they meet all the events of their video, and equal ones count once. */
function proposalFigures(cases: readonly Case[], videos: number): Figures {
  const hasPools = cases.some(({ prediction }) => prediction?.pool?.length);
  const hasCenters = cases.some(({ prediction }) => prediction?.centerScores?.length);
  if (!hasPools && !hasCenters) return {};
  const byVideo = Array.from({ length: videos }, (): Case[] => []);
  for (const one of cases) byVideo[one.video].push(one);

  // By video: the total IoU of the matchings, and how many true spans they had.
  const [sums, counts] = [new Float64Array(videos), new Float64Array(videos)];
  const steps: (Ranked & { video: number })[] = [];
  byVideo.forEach((queries, video) => {
    const truth: Span[] = distinct(queries.flatMap((one) => one.truth));
    const pools = distinct(queries.flatMap(({ prediction }) => (prediction?.pool ? [prediction.pool] : [])));
    sums[video] = total(pools.map(poolMatcher(truth)));
    counts[video] = Math.max(pools.length, 1) * truth.length;
    if (!hasCenters || queries.length === 0) return;
    const rankCenters = centerRanker(truth, durationOf(queries[0].annotation, 'Center-AP'));
    const curves = distinct(queries.map(({ prediction }) => prediction?.centerScores ?? []));
    const ranked = curves.flatMap((centerScores) => (centerScores.length > 0 ? rankCenters(centerScores) : []));
    // The events of a video with no scores rank last.
    const missed = truth.map(() => ({ score: -Infinity, positive: true }));
    for (const step of ranked.length > 0 ? ranked : missed) steps.push({ ...step, video });
  });
  return {
    ...(hasPools && { 'matched-mIoU': { value: total(sums) / total(counts), sums, counts } }),
    ...(hasCenters && { 'Center-AP': areaOver(steps, areaUnderPrecision) }),
  };
}

/** The figures beyond the official ones that a run supports. */
export function diagnosticFigures(run: Run, protocol: Protocol, rejectBelow = -Infinity): Figures {
  if (Number.isNaN(rejectBelow)) throw new VtgError('INVALID_ARGUMENT', 'rejectBelow is not a number.');
  const { videos } = run.counts;
  const present = run.cases.filter(isPresent);
  return {
    ...(run.gives.moments && present.length > 0 && recallFigures(present, videos, protocol)),
    ...(run.gives.moments && absentFigures(run.cases, videos, rejectBelow)),
    ...citationFigures(present, videos, protocol),
    ...proposalFigures(present, videos),
  };
}

/** How far two runs on the same truth agree. */
export function stabilityFigures(first: Run, second: Run): Figures {
  const rows = first.cases.flatMap((one, i) =>
    isPresent(one) ? { video: one.video, ...judgeStability({ ...one, repeat: second.cases[i].moments }) } : [],
  );
  const parts = {
    'stability-mIoU': 'meanIou',
    'stability-deviation': 'deviation',
    'consistent-miss': 'consistentMiss',
    collapse: 'collapse',
    'collapse-below-0.3': 'collapseLow',
    'collapse-0.3-to-0.7': 'collapseMiddle',
    'collapse-from-0.7': 'collapseHigh',
  } as const;
  return rows.length > 0 ? mapValues(parts, (part) => meanOver(rows, first.counts.videos, (row) => row[part])) : {};
}
