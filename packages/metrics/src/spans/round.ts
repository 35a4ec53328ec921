import { expectPositive } from './expect.js';
import type { Span } from './span.js';

/** Rounds as Python does: a tie goes to the even neighbour. */
export function roundHalfEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/** A copy with both ends on the nearest multiple of `step` seconds, ties to even. It may become empty. */
export function snapSpan<S extends Span>(span: S, step: number): S {
  expectPositive('snapSpan', 'step', step);
  return { ...span, start: step * roundHalfEven(span.start / step), end: step * roundHalfEven(span.end / step) };
}

/** A fraction as a percentage with 2 decimals, digit for digit as Python formats it. */
export function percent(fraction: number): number {
  const value = 100 * fraction;
  // Only an odd number of eighths is an exact tie at 2 decimals, and only there does toFixed differ from Python.
  const rounded = Number.isInteger(value * 8) ? roundHalfEven(value * 100) / 100 : Number(value.toFixed(2));
  return rounded === 0 ? 0 : rounded;
}
