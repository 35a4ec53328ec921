import type { Span } from '@vtg/metrics';

/** A span as a bar of `width` characters that stands for the whole video. */
export function timeline(span: Span, duration: number, width = 50): string {
  const first = Math.min(Math.max(Math.round((span.start / duration) * width), 0), width - 1);
  const end = Math.min(Math.max(Math.round((span.end / duration) * width), first + 1), width);
  const bar = '·'.repeat(first) + '█'.repeat(end - first) + '·'.repeat(width - end);
  return `${bar} ${span.start.toFixed(1)}–${span.end.toFixed(1)} s`;
}
