import { expectCount, expectFraction, expectPositive } from '../spans/expect.js';
import { expectFinite, iou, iouByUnion, type Span } from '../spans/span.js';
import { defineScore, mean, type Score } from './score.js';

/** A query's true spans and a system's answer. A query with no true span is left out of every score. */
export interface Retrieval<S extends Span = Span> {
  truth: readonly Span[];
  /** Best first. With none, the query is a miss. */
  moments: readonly S[];
}

/** What counts as finding a query. */
export interface RecallOptions {
  /** How many of the first moments may hit. Default 1. */
  n?: number;
  /** The IoU that a hit needs. Default 0.5. */
  threshold?: number;
  /** The IoU must exceed the threshold; reaching it is not enough. Default false. */
  strict?: boolean;
}

/** Whether an IoU is a hit. */
export function reaches(overlap: number, threshold: number, strict: boolean): boolean {
  return strict ? overlap > threshold : overlap >= threshold;
}

/** The first true span that `span` overlaps most. Moment-DETR's script, too, chooses by union and scores by hull. */
function closest(span: Span, truth: readonly Span[]): Span {
  return truth.reduce((best, other) => (iouByUnion(span, other) > iouByUnion(span, best) ? other : best));
}

/** The IoU of a span with the true span that it fits best: 0 if there is no span. `truth` is not empty. */
export function bestIou(span: Span | undefined, truth: readonly Span[]): number {
  return span ? iou(span, closest(span, truth)) : 0;
}

/** The best-ranked hit among the first `n` moments. */
export function firstHit({ truth, moments }: Retrieval, options: Required<RecallOptions>): Span | undefined {
  const { n, threshold, strict } = options;
  return moments.slice(0, n).find((moment) => reaches(bestIou(moment, truth), threshold, strict));
}

/** One query's discounted recall. */
export function discountedHit(query: Retrieval, duration: number, options: Required<RecallOptions>): number {
  const hit = firstHit(query, options);
  if (!hit) return 0;
  const target = closest(hit, query.truth);
  const closeness = (edge: keyof Span) => Math.max(0, 1 - Math.abs(hit[edge] - target[edge]) / duration);
  return closeness('start') * closeness('end');
}

/** Whether a query has a span to find. Throws if one of its times is not finite. */
export function isScorable(owner: string, { truth, moments }: Retrieval): boolean {
  expectFinite(owner, truth);
  expectFinite(owner, moments);
  return truth.length > 0;
}

function settle(owner: string, { n = 1, threshold = 0.5, strict = false }: RecallOptions = {}) {
  expectCount(owner, 'n', n);
  expectFraction(owner, 'threshold', threshold);
  return { identity: [owner, n, threshold, strict], settings: { n, threshold, strict } };
}

/** R@n at IoU m: the share of queries where one of the first `n` moments hits a true span. */
export const recall: Score<Retrieval, RecallOptions> = defineScore((options?: RecallOptions) => {
  const { identity, settings } = settle('recall', options);
  return {
    identity,
    measure: (query: Retrieval) => (isScorable('recall', query) ? [firstHit(query, settings) ? 1 : 0] : []),
    summarize: mean,
  };
});

/** mIoU: the mean IoU of each query's first moment with the true span that it fits best. */
export const meanIou: Score<Retrieval> = defineScore(() => ({
  identity: ['meanIou'],
  measure: (query: Retrieval) => (isScorable('meanIou', query) ? [bestIou(query.moments[0], query.truth)] : []),
  summarize: mean,
}));

/**
 * dR@n at IoU m: {@link recall}, with the best-ranked hit worth `(1 - |Δstart| / duration) (1 - |Δend| / duration)`.
 * Neither factor falls below 0.
 */
export const discountedRecall: Score<Retrieval & { duration: number }, RecallOptions> = defineScore(
  (options?: RecallOptions) => {
    const { identity, settings } = settle('discountedRecall', options);
    return {
      identity,
      measure(query: Retrieval & { duration: number }) {
        expectPositive('discountedRecall', 'duration', query.duration);
        return isScorable('discountedRecall', query) ? [discountedHit(query, query.duration, settings)] : [];
      },
      summarize: mean,
    };
  },
);
