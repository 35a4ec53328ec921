import type { Moment } from '@vtg/metrics';
import { expectChoice, expectCounts, expectShares } from '../ops/expect.js';
import { type StepSpan, type TimeBase, toSeconds } from './time-base.js';

/**
 * - `probable`: spans are ranked and scored by their probability.
 * - `expected-iou`: the first is the span of highest expected IoU, and that is its score. Its runners-up by that measure
 *   would only be hedges around it, so the rest are ranked by probability. With probability `p`, one gets
 *   the first one's score times `p / (p + the highest probability)`, so it never ties with the first.
 */
export type Decoding = 'expected-iou' | 'probable';

export const DECODINGS: readonly Decoding[] = ['expected-iou', 'probable'];

/** Decoding holds a score for every span, so its memory is quadratic in the steps. */
export const MOST_DECODED_STEPS = 8192;

/** Options of {@link decodeSpans}. */
export interface DecodeOptions {
  /** How spans are ranked. Default `'expected-iou'`. */
  readonly decoding?: Decoding;
  /** The most moments to return. Default 1. */
  readonly limit?: number;
  /** A span is passed over if its IoU with a better one is above this. Default 0.5. */
  readonly overlap?: number;
}

/** For each step, the probability that the span starts there, and that it ends there. Any weights will do. */
export interface Boundaries {
  readonly start: ArrayLike<number>;
  readonly end: ArrayLike<number>;
}

type Scored = StepSpan & { readonly score: number };

/** Scores of spans lie row by row in a triangle: (0, 0), (0, 1), ..., (1, 1), ... */
const triangle = (steps: number): Float32Array => new Float32Array((steps * (steps + 1)) / 2);

/** The total of `start[i] · end[j]` over `i <= j`, which turns those products into probabilities. */
function totalMass({ start, end }: Boundaries): number {
  let total = 0;
  for (let j = 0, started = 0; j < end.length; j++) {
    started += start[j];
    total += started * end[j];
  }
  return total || 1;
}

function probabilities({ start, end }: Boundaries, total: number): Float32Array {
  const scores = triangle(start.length);
  for (let a = 0, at = 0; a < start.length; a++) {
    for (let b = a; b < end.length; b++) scores[at++] = (start[a] * end[b]) / total;
  }
  return scores;
}

/**
 * For each span (a, b), the sum over spans (i, j) of their probability times their IoU with it. An overlapping span
 * lies around it, inside it, to its left or to its right. Each case is a running sum, so all take O(n²) together.
 */
function expectedIous({ start, end }: Boundaries, total: number): Float32Array {
  const steps = start.length;
  const scores = triangle(steps);
  const inverse = new Float64Array(steps).map((_, gap) => 1 / (gap + 1));
  const earlyStarts = new Float64Array(steps); // [j]: Σ over i <= a of start[i] / (j - i + 1)
  const around = new Float64Array(steps + 1); // [b]: Σ over j >= b of end[j] · earlyStarts[j]
  const lateEnds = new Float64Array(steps + 1); // [b]: Σ over j >= b of end[j] / (j - a + 1)
  for (let a = 0, at = 0; a < steps; a++) {
    for (let j = steps - 1; j >= a; j--) {
      earlyStarts[j] += start[a] * inverse[j - a];
      around[j] = around[j + 1] + end[j] * earlyStarts[j];
      lateEnds[j] = lateEnds[j + 1] + end[j] * inverse[j - a];
    }
    let lateMass = 0; // Σ over a < i <= b of start[i]
    let lateStarts = 0; // The same, each times (b - i + 1)
    let earlyEnds = 0; // Σ over a <= j < b of end[j] · (j - a + 1)
    let inside = 0;
    for (let b = a; b < steps; b++) {
      const length = b - a + 1;
      if (b > a) lateMass += start[b];
      lateStarts += lateMass;
      const sum = around[b] * length + inside * inverse[b - a] + earlyStarts[b] * earlyEnds + lateStarts * lateEnds[b];
      scores[at++] = sum / total;
      earlyEnds += end[b] * length;
      inside += end[b] * lateStarts;
    }
  }
  return scores;
}

/** The best span left, after striking out those that `rival` suppresses. */
function nextBest(scores: Float32Array, steps: number, overlap: number, rival?: StepSpan): Scored | undefined {
  let best: Scored | undefined;
  let score = -1;
  for (let first = 0, at = 0; first < steps; first++) {
    for (let last = first; last < steps; last++, at++) {
      if (rival) {
        const shared = Math.min(last, rival.last) - Math.max(first, rival.first) + 1;
        const hull = Math.max(last, rival.last) - Math.min(first, rival.first) + 1;
        if (shared > overlap * hull || shared === hull) scores[at] = -1;
      }
      if (scores[at] > score) {
        score = scores[at];
        best = { first, last, score };
      }
    }
  }
  return best;
}

/** The best spans under independent start and end probabilities, best first, in seconds. Scores lie from 0 to 1. */
export function decodeSpans(boundaries: Boundaries, time: TimeBase, options: DecodeOptions = {}): Moment[] {
  const { decoding = 'expected-iou', limit = 1, overlap = 0.5 } = options;
  expectChoice('decodeSpans', 'decoding', decoding, DECODINGS);
  expectCounts('decodeSpans', { limit });
  expectShares('decodeSpans', { overlap });
  if (time.steps > MOST_DECODED_STEPS) {
    throw new RangeError(`decodeSpans: ${time.steps} steps are more than the limit of ${MOST_DECODED_STEPS}.`);
  }
  for (const name of ['start', 'end'] as const) {
    const values: number[] = Array.prototype.slice.call(boundaries[name]);
    if (values.length !== time.steps || !values.every((value) => value >= 0 && Number.isFinite(value))) {
      throw new RangeError(`decodeSpans: ${name} must hold ${time.steps} finite probabilities, not logits or NaN.`);
    }
  }

  const best = (scores: Float32Array, rival?: StepSpan): Scored | undefined =>
    nextBest(scores, time.steps, overlap, rival);
  const total = totalMass(boundaries);
  const safest = decoding === 'expected-iou' ? best(expectedIous(boundaries, total)) : undefined;
  const scores = probabilities(boundaries, total);
  const likeliest = best(scores);
  const scoreOf = (span: Scored): number =>
    safest && likeliest && span !== safest
      ? (safest.score * span.score) / (span.score + likeliest.score || 1)
      : span.score;
  const moments: Moment[] = [];
  for (let span = safest ?? likeliest; span; span = best(scores, span)) {
    const score = Math.min(scoreOf(span), 1);
    if (moments.push({ ...toSeconds(span, time), score }) === limit) break;
  }
  return moments;
}
