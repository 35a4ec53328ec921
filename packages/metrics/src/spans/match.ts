import { munkres } from 'munkres';
import { VtgError } from '../error.js';
import { expectFinite, iou, type Span } from './span.js';

/**
 * Pairs spans one to one at the least total cost (the Hungarian method). Every span of the shorter list gets a partner.
 *
 * @param cost - By default `1 - IoU`.
 * @returns Pairs of an index in `a` and an index in `b`, in the order of `a`.
 */
export function matchSpans<A extends Span, B extends Span>(
  a: readonly A[],
  b: readonly B[],
  cost: (a: A, b: B) => number = (x, y) => 1 - iou(x, y),
): [number, number][] {
  expectFinite('matchSpans', [...a, ...b]);
  const costs = a.map((x) => b.map((y) => cost(x, y)));
  if (!costs.every((row) => row.every(Number.isFinite)))
    throw new VtgError('INVALID_ARGUMENT', 'matchSpans: a cost is not finite.');
  return munkres(costs).sort(([i], [j]) => i - j);
}
