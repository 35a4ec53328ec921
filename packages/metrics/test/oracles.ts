// Slow, literal forms of the definitions, for spans in whole seconds. They share no code with the package.
import type { Span } from '../src/index.js';

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
export const average = (values: readonly number[]) => sum(values) / values.length;
export const share = <Item>(items: readonly Item[], test: (item: Item) => boolean) =>
  items.filter(test).length / items.length;

/** The one-second cells that some spans cover. */
export function cells(...spans: Span[]): Set<number> {
  return new Set(spans.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, i) => start + i)));
}

export function sharedCells(a: Span, b: Span): number {
  const other = cells(b);
  return [...cells(a)].filter((cell) => other.has(cell)).length;
}

export function countedIou(a: Span, b: Span): number {
  return sharedCells(a, b) / cells(a, b).size || 0;
}

export function bestCountedIou(span: Span | undefined, truth: readonly Span[]): number {
  return span ? Math.max(...truth.map((other) => countedIou(span, other))) : 0;
}

/** The highest total IoU of any one-to-one pairing. */
export function bestPairing([first, ...rest]: readonly Span[], others: readonly Span[]): number {
  if (!first) return 0;
  const taking = others.map((other, i) => countedIou(first, other) + bestPairing(rest, others.toSpliced(i, 1)));
  return Math.max(bestPairing(rest, others), ...taking);
}
