import type { Span } from '@vtg/metrics';

const MOST_TICKS = 8;
const ROUND_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800];
const HOUR = 3600;

/** The nearest second, as `h:mm:ss`. */
export function clock(seconds: number): string {
  const whole = Math.round(seconds);
  const padded = [Math.floor(whole / 60) % 60, whole % 60].map((part) => String(part).padStart(2, '0'));
  return [Math.floor(whole / HOUR), ...padded].join(':');
}

export function clockSpan({ start, end }: Span): string {
  return `${clock(start)} – ${clock(end)}`;
}

/** A few round times for an axis, from 0 to before `duration`. */
export function ticks(duration: number): number[] {
  const least = duration / MOST_TICKS;
  const step = ROUND_SECONDS.find((seconds) => seconds >= least) ?? Math.ceil(least / HOUR) * HOUR;
  return Array.from({ length: Math.ceil(duration / step) }, (_, at) => at * step);
}
