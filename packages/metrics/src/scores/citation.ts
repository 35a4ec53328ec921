import { expectCount, expectFraction } from '../spans/expect.js';
import { expectFinite, type Span } from '../spans/span.js';
import { bestIou, isScorable, type Retrieval, reaches } from './recall.js';
import { defineScore, meansOf, type Score } from './score.js';

const SMALL_GAP = 0.1;

/** An answer that cites one of several candidate spans, as F2G's do. */
export interface CitedRetrieval extends Retrieval {
  /** The candidates, best first. */
  pool: readonly Span[];
  /** The index in `pool` of the cited one. */
  cited?: number;
}

/** Options of {@link citationScores}. */
export interface CitationOptions {
  /** Use the first `k` spans of each pool. Default: all. */
  k?: number;
  /** Give `retrieve`, `cited` and `refined` as recall at this IoU, and not as mean IoU. */
  threshold?: number;
}

/** Where an answer's quality comes from: the pool, the choice within it, or the refinement. */
export interface CitationScores {
  /** Retrieve@K: the best span of the pool. */
  retrieve: number;
  /** The cited span; 0 if the citation is missing or points outside the pool. */
  cited: number;
  /** The final answer. */
  refined: number;
  /** The citation gap: the IoU of the pool's best span less that of the cited one. */
  gap: number;
  /** The share of queries with a valid citation and a gap strictly below 0.1. */
  smallGap: number;
  /** The share of queries with no valid citation. */
  uncited: number;
}

/** One query's part in {@link CitationScores}, as IoUs. */
export function judgeCitation({ truth, moments, pool, cited }: CitedRetrieval): CitationScores {
  const choice = pool.find((_, i) => i === cited);
  const retrieve = pool.reduce((best, span) => Math.max(best, bestIou(span, truth)), 0);
  const citedIou = bestIou(choice, truth);
  const gap = retrieve - citedIou;
  return {
    retrieve,
    cited: citedIou,
    refined: bestIou(moments[0], truth),
    gap,
    smallGap: choice && gap < SMALL_GAP ? 1 : 0,
    uncited: choice ? 0 : 1,
  };
}

/** F2G's diagnostics: Retrieve@K, Cited, Refined and the citation gap. */
export const citationScores: Score<CitedRetrieval, CitationOptions, CitationScores> = defineScore(
  ({ k = Infinity, threshold }: CitationOptions = {}) => {
    expectCount('citationScores', 'k', k);
    expectFraction('citationScores', 'threshold', threshold ?? 0);
    const worth = (overlap: number) => (threshold === undefined ? overlap : Number(reaches(overlap, threshold, false)));
    return {
      identity: ['citationScores', k, threshold],
      measure(query: CitedRetrieval) {
        expectFinite('citationScores', query.pool);
        if (!isScorable('citationScores', query)) return [];
        const row = judgeCitation({ ...query, pool: query.pool.slice(0, k) });
        return [{ ...row, retrieve: worth(row.retrieve), cited: worth(row.cited), refined: worth(row.refined) }];
      },
      summarize: (rows: readonly CitationScores[]) =>
        meansOf(rows, ['retrieve', 'cited', 'refined', 'gap', 'smallGap', 'uncited']),
    };
  },
);
