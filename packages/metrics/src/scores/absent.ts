import { VtgError } from '../error.js';
import { byScore, expectRankable } from '../spans/span.js';
import { areaUnderRoc, type Ranked, tiersOf } from './ranking.js';
import { defineScore, mean, type Score } from './score.js';

/** Whether a video shows a query, and how sure a system is that it does. */
export interface Detection {
  present: boolean;
  confidence: number;
}

/** The chance that a present query gets more confidence than an absent one; a tie counts half. It needs both kinds. */
export const auroc: Score<Detection> = defineScore(() => ({
  identity: ['auroc'],
  measure({ present, confidence }: Detection) {
    expectRankable('auroc', [confidence]);
    return [{ score: confidence, positive: present }];
  },
  summarize: (rows: readonly Ranked[]) => areaUnderRoc(tiersOf(byScore(rows))),
}));

/** Options of {@link rejectionAccuracy}. */
export interface RejectionOptions {
  /** A query is rejected if its confidence is below this. Default 0.5. */
  threshold?: number;
}

/** The share of the absent queries that are rejected. Present queries do not count. */
export const rejectionAccuracy: Score<Detection, RejectionOptions> = defineScore(
  ({ threshold = 0.5 }: RejectionOptions = {}) => {
    if (Number.isNaN(threshold))
      throw new VtgError('INVALID_ARGUMENT', 'rejectionAccuracy: threshold is not a number.');
    return {
      identity: ['rejectionAccuracy', threshold],
      measure({ present, confidence }: Detection) {
        expectRankable('rejectionAccuracy', [confidence]);
        return present ? [] : [confidence < threshold ? 1 : 0];
      },
      summarize: mean,
    };
  },
);
