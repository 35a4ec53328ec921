import fc from 'fast-check';
import { expect, it } from 'vitest';
import { evaluate, iou, matchedMeanIou, matchSpans } from '../../src/index.js';

const span = fc
  .tuple(fc.nat(100), fc.integer({ min: -2, max: 40 }))
  .map(([start, length]) => ({ start, end: start + length }));
const spans = (maxLength: number) => fc.array(span, { minLength: 1, maxLength, size: 'max' });

it('matching only the nearest true spans gives what matching them all does', () => {
  fc.assert(
    fc.property(spans(120), spans(12), (truth, proposals) => {
      const total = matchSpans(truth, proposals).reduce((sum, [i, j]) => sum + iou(truth[i], proposals[j]), 0);
      expect(matchedMeanIou([{ truth, proposals }])).toBeCloseTo(total / truth.length, 12);
    }),
  );
});

/** How often scoring reads a true span's start, with a pool and a curve of its own for each query of one video. */
function readsFor(queries: number): number {
  let reads = 0;
  const truth = Array.from({ length: queries }, (_, id) => {
    const counted = Object.defineProperty({ end: 5 * id + 8 }, 'start', {
      enumerable: true,
      get: () => ++reads && 5 * id,
    });
    return { id, video: 'v', query: `q${id}`, duration: 5 * queries + 20, spans: [counted], origin: 'f' };
  });
  const predictions = truth.map(({ id }) => {
    const pool = [0, 3, 6].map((shift) => ({ start: 5 * id + shift, end: 5 * id + shift + 9 }));
    return { id, moments: [{ ...pool[0], score: 1 }], pool, cited: 0, centerScores: [id, 0, 1] };
  });
  // This protocol scores the true spans as they are given, and not copies.
  evaluate(truth, predictions, { protocol: 'f2g', resamples: 0 });
  return reads;
}

it('ten times the queries on one video take at most twelve times the reads', () => {
  expect(readsFor(1000) / readsFor(100)).toBeLessThan(12);
});
