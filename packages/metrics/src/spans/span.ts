import { VtgError } from '../error.js';

/** A stretch of a video, in seconds. */
export interface Span {
  start: number;
  end: number;
}

/** A predicted span. A higher score means more confidence. */
export interface Moment extends Span {
  score: number;
}

/** The seconds that a span covers: 0 if it is reversed. */
function spanLength(span: Span): number {
  return Math.max(0, span.end - span.start);
}

/** The seconds that both spans cover. */
export function intersection(a: Span, b: Span): number {
  return Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start));
}

/** The seconds that either span covers. A gap between them does not count. */
export function union(a: Span, b: Span): number {
  return spanLength(a) + spanLength(b) - intersection(a, b);
}

function hull(a: Span, b: Span): number {
  return Math.max(a.end, b.end) - Math.min(a.start, b.start);
}

function ratio(part: number, whole: number): number {
  return part === 0 ? 0 : part / whole;
}

/**
 * Intersection over union, in `[0, 1]`. It is 0 for a reversed or empty span.
 *
 * Spans that overlap have their hull as their union. This divides by the hull, as the field's recall scripts do.
 */
export function iou(a: Span, b: Span): number {
  return ratio(intersection(a, b), hull(a, b));
}

/** {@link iou} as mAP scripts compute it. The two can differ in the last bit, which is enough to flip a hit. */
export function iouByUnion(a: Span, b: Span): number {
  return ratio(intersection(a, b), union(a, b));
}

/** IoU less the share of the hull that neither span covers, in `[-1, 1]`: it keeps falling as spans move apart. */
export function generalizedIou(a: Span, b: Span): number {
  const gap = Math.max(0, Math.max(a.start, b.start) - Math.min(a.end, b.end));
  return iou(a, b) - ratio(gap, Math.max(gap, hull(a, b)));
}

/** Throws unless every time is finite. `owner` starts the message. */
export function expectFinite(owner: string, spans: readonly Span[]): void {
  for (const { start, end } of spans) {
    if (!Number.isFinite(start) || !Number.isFinite(end)) {
      throw new VtgError('BAD_INPUT', `${owner}: times must be finite numbers, but a span is [${start}, ${end}].`);
    }
  }
}

/** Throws unless every score is a number that can be ranked. `owner` starts the message. */
export function expectRankable(owner: string, scores: readonly number[]): void {
  if (scores.some((score) => typeof score !== 'number' || Number.isNaN(score))) {
    throw new VtgError('BAD_INPUT', `${owner}: a score is not a number.`);
  }
}

/** A copy by falling score. Equal scores, infinite ones too, keep their order. */
export function byScore<M extends { score: number }>(moments: readonly M[]): M[] {
  return moments.toSorted((a, b) => b.score - a.score);
}
