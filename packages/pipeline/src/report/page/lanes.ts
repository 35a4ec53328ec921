import type { Span } from '@vtg/metrics';

function widened(span: Span, length: number, duration: number): Span {
  if (span.end - span.start >= length) return span;
  const start = Math.max(Math.min((span.start + span.end - length) / 2, duration - length), 0);
  return { start, end: start + length };
}

/**
 * A row for each span, from 1, so that no two in a row overlap. Earlier spans get the higher rows.
 *
 * @param leastShare - The share of `duration` that a shorter span is widened to when drawn, inside the video.
 */
export function lanesOf(spans: readonly Span[], duration: number, leastShare = 0): number[] {
  const lanes: Span[][] = [];
  return spans.map((span) => {
    const { start, end } = widened(span, leastShare * duration, duration);
    const free = lanes.findIndex((lane) => lane.every((other) => other.end <= start || end <= other.start));
    if (free < 0) return lanes.push([{ start, end }]);
    lanes[free].push({ start, end });
    return free + 1;
  });
}
