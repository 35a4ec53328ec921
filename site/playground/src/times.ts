import type { Span } from '@vtg/metrics';

const MOST_TICKS = 6;
const ROUND_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800];
const HOUR = 3600;

/** The nearest second, as `m:ss` or `h:mm:ss`. */
export function clock(seconds: number): string {
  const whole = Math.round(seconds);
  const parts = [Math.floor(whole / HOUR), Math.floor(whole / 60) % 60, whole % 60].slice(whole < HOUR ? 1 : 0);
  return parts.map((part, at) => String(part).padStart(at > 0 ? 2 : 1, '0')).join(':');
}

export const clockSpan = ({ start, end }: Span): string => `${clock(start)}–${clock(end)}`;

export const inSeconds = ({ start, end }: Span): string => `${start.toFixed(1)}–${end.toFixed(1)} s`;

/** A few round times, from 0 to where a label still has room. */
export function ticks(duration: number): number[] {
  const least = duration / MOST_TICKS;
  const step = ROUND_SECONDS.find((seconds) => seconds >= least) ?? Math.ceil(least / HOUR) * HOUR;
  return Array.from({ length: Math.ceil((0.85 * duration) / step) }, (_, at) => at * step);
}
