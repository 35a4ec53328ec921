import { VtgError } from '../error.js';
import { expectFraction } from '../spans/expect.js';
import { byScore, expectRankable, iouByUnion, type Moment, type Span } from '../spans/span.js';
import { isScorable, type Retrieval } from './recall.js';
import { defineScore, mean, type Score } from './score.js';

/** Written out, since adding 0.05 repeatedly gives other doubles. */
export const MAP_THRESHOLDS: readonly number[] = [0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95];

const MOMENTS_SCORED = 10;

/** Lengths in seconds: above the first, and up to the second. */
export type LengthRange = readonly [above: number, upTo: number];

/** The spans whose length is in a range. */
export function withinLengths(spans: readonly Span[], [above, upTo]: LengthRange): Span[] {
  return spans.filter(({ start, end }) => end - start > above && end - start <= upTo);
}

/** @param overlaps - For each moment by rank, its IoU with each true span. */
function averagePrecision(overlaps: readonly number[][], truths: number, threshold: number): number {
  const claimed: number[] = [];
  const precisions: number[] = [];
  for (let rank = 0; rank < overlaps.length; rank++) {
    const row = overlaps[rank];
    let target = -1;
    let best = threshold;
    for (let i = 0; i < truths; i++) {
      // On a tie the later span wins, as in the official script.
      if (row[i] >= best && !claimed.includes(i)) {
        target = i;
        best = row[i];
      }
    }
    if (target >= 0) precisions.push(claimed.push(target) / (rank + 1));
  }
  return interpolatedSum(precisions) / truths;
}

/** The sum of the precisions, each raised to the best that comes at or after it. */
export function interpolatedSum(precisions: readonly number[]): number {
  let best = 0;
  let sum = 0;
  for (let i = precisions.length - 1; i >= 0; i--) {
    best = Math.max(best, precisions[i]);
    sum += best;
  }
  return sum;
}

/** One query's AP at each threshold. */
export function averagePrecisions({ truth, moments }: Retrieval<Moment>, thresholds: readonly number[]): number[] {
  const ranked = byScore(moments.slice(0, MOMENTS_SCORED));
  const overlaps = ranked.map((moment) => truth.map((span) => iouByUnion(moment, span)));
  return thresholds.map((threshold) => averagePrecision(overlaps, truth.length, threshold));
}

/** Averages APs over queries and then over thresholds. The other order can round to another last digit. */
export function meanPrecision(queries: readonly number[][], thresholds: readonly number[]): number {
  return mean(thresholds.map((_, i) => mean(queries.map((precisions) => precisions[i]))));
}

/** Options of {@link momentMap}. */
export interface MomentMapOptions {
  /** The IoUs to average over. Default: 0.5 to 0.95 in steps of 0.05. */
  thresholds?: readonly number[];
  /** Keep only the true spans of these lengths, and the queries that have one. Moments are not filtered. */
  lengths?: LengthRange;
}

/**
 * Moment mAP as QVHighlights defines it: the first 10 moments listed are ranked by score, each claims the unclaimed
 * true span that it overlaps most, and precision is interpolated at every hit.
 */
export const momentMap: Score<Retrieval<Moment>, MomentMapOptions> = defineScore((options: MomentMapOptions = {}) => {
  const { thresholds = MAP_THRESHOLDS, lengths = [-Infinity, Infinity] } = options;
  if (thresholds.length === 0) throw new VtgError('INVALID_ARGUMENT', 'momentMap: thresholds is empty.');
  for (const threshold of thresholds) expectFraction('momentMap', 'a threshold', threshold);
  if (!(lengths[0] < lengths[1]))
    throw new VtgError('INVALID_ARGUMENT', `momentMap: no length lies in (${lengths.join(', ')}].`);
  return {
    identity: ['momentMap', thresholds, lengths],
    measure(query: Retrieval<Moment>) {
      const { moments } = query;
      expectRankable(
        'momentMap',
        moments.map(({ score }) => score),
      );
      const truth = withinLengths(query.truth, lengths);
      const counts = isScorable('momentMap', query) && truth.length > 0;
      return counts ? [averagePrecisions({ truth, moments }, thresholds)] : [];
    },
    summarize: (rows: readonly number[][]) => meanPrecision(rows, thresholds),
  };
});
