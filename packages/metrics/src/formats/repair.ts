import { expectFinite, type Span } from '../spans/span.js';
import type { Annotation } from './records.js';

/** How many true spans had each fault. */
export interface SpanFaults {
  /** They run past an end of the video. */
  clipped: number;
  /** They end before they start. */
  reversed: number;
  /** They have no length. */
  empty: number;
  /** They lie wholly outside the video. */
  outside: number;
}

/** The part of a span that is within the video. It is reversed or empty if there is none. */
export function clipSpan(span: Span, duration = Infinity): Span {
  return { start: Math.max(0, span.start), end: Math.min(duration, span.end) };
}

function faultOf(span: Span, clipped: Span): keyof SpanFaults | undefined {
  if (span.end < span.start) return 'reversed';
  if (span.end === span.start) return 'empty';
  if (clipped.end <= clipped.start) return 'outside';
  return clipped.start !== span.start || clipped.end !== span.end ? 'clipped' : undefined;
}

/**
 * Clips the spans that run past their video, and removes those that are reversed, empty or wholly outside it.
 * Every annotation is kept, possibly with no span.
 */
export function repairAnnotations(annotations: readonly Annotation[]): {
  annotations: Annotation[];
  faults: SpanFaults;
} {
  const faults: SpanFaults = { clipped: 0, reversed: 0, empty: 0, outside: 0 };
  const repaired = annotations.map((annotation) => {
    expectFinite(annotation.origin, annotation.spans);
    const spans: Span[] = [];
    for (const span of annotation.spans) {
      const clipped = clipSpan(span, annotation.duration);
      const fault = faultOf(span, clipped);
      if (fault) faults[fault]++;
      if (clipped.start < clipped.end) spans.push(clipped);
    }
    return { ...annotation, spans };
  });
  return { annotations: repaired, faults };
}
