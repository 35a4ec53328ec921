import { VtgError } from '../error.js';
import { expectFinite, type Span } from './span.js';

/**
 * Joins the spans that overlap, touch, or lie within `gap` seconds of each other.
 *
 * @returns New spans in order of time. Reversed and empty ones cover nothing, and are left out.
 */
export function mergeSpans(spans: readonly Span[], { gap = 0 }: { gap?: number } = {}): Span[] {
  expectFinite('mergeSpans', spans);
  if (!(gap >= 0)) throw new VtgError('INVALID_ARGUMENT', `mergeSpans: gap must be 0 or more, but is ${gap}.`);
  const merged: Span[] = [];
  for (const { start, end } of spans.filter((span) => span.start < span.end).sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start - last.end <= gap) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}
