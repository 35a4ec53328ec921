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

/** The counts that are not 0, in words: `2 clipped to the video, 1 reversed and skipped`. It is empty if there are none. */
export function describeFaults({ clipped, reversed, empty, outside }: SpanFaults): string {
  const counts: [number, string][] = [
    [clipped, 'clipped to the video'],
    [reversed, 'reversed and skipped'],
    [empty, 'empty and skipped'],
    [outside, 'outside the video and skipped'],
  ];
  return counts.flatMap(([count, what]) => (count > 0 ? [`${count} ${what}`] : [])).join(', ');
}
