import { expectFinite, type Span } from '../spans/span.js';
import { bestIou, isScorable, type Retrieval } from './recall.js';
import { defineScore, meansOf, type Score } from './score.js';

/** A query that was answered twice, independently. */
export interface RepeatedRetrieval extends Retrieval {
  /** The second answer, best first. */
  repeat: readonly Span[];
}

/** How far two answers to the same queries agree. Each figure is a mean over all queries. */
export interface Stability {
  /** Over both answers. */
  meanIou: number;
  /** The absolute difference of the two IoUs. */
  deviation: number;
  /** Both IoUs are 0. */
  consistentMiss: number;
  /** Stochastic collapse: exactly one IoU is 0. */
  collapse: number;
  /** Collapses whose other IoU is below 0.3. */
  collapseLow: number;
  /** Collapses whose other IoU is from 0.3 to below 0.7. */
  collapseMiddle: number;
  /** Collapses whose other IoU is 0.7 or more. */
  collapseHigh: number;
}

/** One query's part in {@link Stability}. */
export function judgeStability({ truth, moments, repeat }: RepeatedRetrieval): Stability {
  const overlaps = [bestIou(moments[0], truth), bestIou(repeat[0], truth)];
  const worse = Math.min(...overlaps);
  const better = Math.max(...overlaps);
  const collapsed = worse === 0 && better > 0;
  return {
    meanIou: (worse + better) / 2,
    deviation: better - worse,
    consistentMiss: Number(better === 0),
    collapse: Number(collapsed),
    collapseLow: Number(collapsed && better < 0.3),
    collapseMiddle: Number(collapsed && better >= 0.3 && better < 0.7),
    collapseHigh: Number(collapsed && better >= 0.7),
  };
}

/** F2G's stability analysis of two independent decodings. A deterministic system has no deviation by construction. */
export const stability: Score<RepeatedRetrieval, void, Stability> = defineScore(() => ({
  identity: ['stability'],
  measure(query: RepeatedRetrieval) {
    expectFinite('stability', query.repeat);
    return isScorable('stability', query) ? [judgeStability(query)] : [];
  },
  summarize: (rows: readonly Stability[]) =>
    meansOf(rows, [
      'meanIou',
      'deviation',
      'consistentMiss',
      'collapse',
      'collapseLow',
      'collapseMiddle',
      'collapseHigh',
    ]),
}));
