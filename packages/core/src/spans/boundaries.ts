import type { Boundaries } from './decode.js';

/** A step counts as a gap when its highlight logit is well below this. */
const GAP_LOGIT = -2;

/** The exponent of the largest factor that a float64 holds with room to spare. */
const MOST_EXPONENT = 600;

/** The outputs of a span model for one video and query, as logits. */
export interface HostLogits {
  readonly start: ArrayLike<number>;
  readonly end: ArrayLike<number>;
  readonly highlight?: ArrayLike<number>;
}

function softmaxOf(logits: ArrayLike<number>): Float64Array {
  const values = Float64Array.from(logits);
  const top = values.reduce((a, b) => Math.max(a, b));
  const weights = values.map((value) => Math.exp(value - top));
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / total);
}

const softplus = (x: number): number => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));

/**
 * Weights for `decodeSpans`. Independent boundaries would join the start of one event to the end of another, so each step
 * of a span multiplies its weight by `σ(highlight + 2) ^ gapPenalty`. That is a factor for its start times one for its end.
 */
export function toBoundaries({ start, end, highlight }: HostLogits, gapPenalty: number): Boundaries {
  const [starts, ends] = [softmaxOf(start), softmaxOf(end)];
  if (!highlight || gapPenalty === 0) return { start: starts, end: ends };
  const before = new Float64Array(highlight.length + 1); // [t]: the gaps in the steps before t
  for (let step = 0; step < highlight.length; step++)
    before[step + 1] = before[step] + softplus(GAP_LOGIT - highlight[step]);
  const half = before[highlight.length] / 2;
  const rate = Math.min(gapPenalty, MOST_EXPONENT / half);
  return {
    start: starts.map((weight, step) => weight * Math.exp(rate * (before[step] - half))),
    end: ends.map((weight, step) => weight * Math.exp(rate * (half - before[step + 1]))),
  };
}
