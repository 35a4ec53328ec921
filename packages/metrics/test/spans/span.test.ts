import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { generalizedIou, intersection, iou, matchSpans, mergeSpans, snapSpan, union } from '../../src/index.js';
import { percent } from '../../src/spans/round.js';
import { iouByUnion } from '../../src/spans/span.js';
import { anySpan, at, retiming, scored, span } from '../arbitraries.js';
import { bestPairing, cells, countedIou, sharedCells, sum } from '../oracles.js';

describe('overlap', () => {
  it('agrees with counting seconds, also for reversed and empty spans', () => {
    fc.assert(
      fc.property(anySpan, anySpan, (a, b) => {
        expect(intersection(a, b)).toBe(sharedCells(a, b));
        expect(union(a, b)).toBe(cells(a, b).size);
        expect([iou(a, b), iouByUnion(a, b)]).toEqual([countedIou(a, b), countedIou(a, b)]);
      }),
    );
  });

  it('takes the uncovered share of the hull off the generalised IoU', () => {
    fc.assert(
      fc.property(span, span, (a, b) => {
        const covered = cells(a, b);
        const hull = Math.max(...covered) + 1 - Math.min(...covered);
        expect(generalizedIou(a, b)).toBeCloseTo(countedIou(a, b) - (hull - covered.size) / hull, 12);
      }),
    );
  });

  it('is symmetric and bounded for any times', () => {
    const time = fc.double({ min: -1e6, max: 1e6, noNaN: true });
    const real = fc.record({ start: time, end: time });
    fc.assert(
      fc.property(real, real, (a, b) => {
        for (const measure of [iou, generalizedIou, intersection, union]) expect(measure(a, b)).toBe(measure(b, a));
        const rising = [-1, generalizedIou(a, b), iou(a, b), 1];
        expect(rising.toSorted((x, y) => x - y)).toEqual(rising);
        expect(iou(a, b)).toBeGreaterThanOrEqual(0);
      }),
    );
  });

  it('follows a shift and a scale of the clock', () => {
    fc.assert(
      fc.property(anySpan, anySpan, retiming, (a, b, { move, scale }) => {
        for (const ratio of [iou, generalizedIou]) expect(ratio(move(a), move(b))).toBe(ratio(a, b));
        for (const length of [intersection, union]) expect(length(move(a), move(b))).toBe(scale * length(a, b));
      }),
    );
  });

  it('keeps the last bit of each formula', () => {
    expect(iou(at(0, 0.2), at(0, 0.4))).toBe(0.5);
    expect(iouByUnion(at(0, 0.2), at(0, 0.4))).toBe(0.49999999999999994);
  });
});

describe('mergeSpans', () => {
  it('covers the same seconds and the short gaps, with ordered spans that stand apart', () => {
    fc.assert(
      fc.property(fc.array(anySpan, { maxLength: 5 }), fc.nat(3), (spans, gap) => {
        const expected: { start: number; end: number }[] = [];
        for (const cell of [...cells(...spans)].sort((a, b) => a - b)) {
          const last = expected.at(-1);
          if (last && cell <= last.end + gap) last.end = cell + 1;
          else expected.push(at(cell, cell + 1));
        }
        expect(mergeSpans(Object.freeze(spans.map((one) => Object.freeze(one))), { gap })).toEqual(expected);
      }),
    );
  });

  it('does not depend on the order or the clock, and changes nothing a second time', () => {
    fc.assert(
      fc.property(fc.array(span), retiming, (spans, { move }) => {
        const merged = mergeSpans(spans);
        expect(mergeSpans(spans.map(move).reverse())).toEqual(merged.map(move));
        expect(mergeSpans(merged)).toEqual(merged);
      }),
    );
  });
});

describe('matchSpans', () => {
  const few = fc.array(span, { maxLength: 4 });

  it('pairs the shorter list one to one, as well as any pairing can, either way round and on any clock', () => {
    fc.assert(
      fc.property(few, few, retiming, (a, b, { move }) => {
        const pairs = matchSpans(a.map(move), b.map(move));
        const firsts = pairs.map(([i]) => i);
        expect(firsts).toEqual([...new Set(firsts)].sort());
        expect(new Set(pairs.map(([, j]) => j)).size).toBe(Math.min(a.length, b.length));
        expect(sum(pairs.map(([i, j]) => iou(a[i], b[j])))).toBeCloseTo(bestPairing(a, b), 10);
        expect(sum(matchSpans(b, a).map(([j, i]) => iou(a[i], b[j])))).toBeCloseTo(bestPairing(a, b), 10);
      }),
    );
  });

  it('takes a cost of its own', () => {
    const moments = [scored(0, 5, 0.1), scored(9, 12, 0.9)];
    expect(matchSpans([at(0, 5)], moments, (_, { score }) => -score)).toEqual([[0, 1]]);
  });
});

describe('rounding', () => {
  it('snaps to the nearest step, and on a tie to the even one', () => {
    fc.assert(
      fc.property(fc.integer({ min: -99, max: 99 }), fc.constantFrom(0.5, 1, 2), (eighths, step) => {
        const time = eighths / 8;
        const distance = (n: number) => Math.abs(n * step - time);
        const steps = Array.from({ length: 61 }, (_, i) => i - 30);
        const [nearest] = steps.sort((a, b) => distance(a) - distance(b) || Math.abs(a % 2) - Math.abs(b % 2));
        const snapped = expect.closeTo(nearest * step, 10);
        expect(snapSpan(scored(time, time, 0.5), step)).toEqual(scored(snapped, snapped, 0.5));
      }),
    );
  });

  it('writes the nearest percentage, and on an exact tie the even one', () => {
    fc.assert(
      fc.property(fc.integer({ min: -128, max: 128 }), (n) => {
        const nearest = new Intl.NumberFormat('en', { maximumFractionDigits: 2, roundingMode: 'halfEven' });
        expect(percent(n / 128)).toBe(Number(nearest.format((100 * n) / 128)));
      }),
    );
  });

  // The right side is Python's float(f"{100 * fraction:.2f}").
  it.each([
    [1 / 32, 3.12],
    [3 / 32, 9.38],
    [-1 / 32, -3.12],
    [2 / 3, 66.67],
    [0.02675, 2.67],
    [0.01115, 1.11],
    [1, 100],
    [-1e-9, 0],
  ])('writes %d as %d percent', (fraction, expected) => {
    expect(percent(fraction)).toBe(expected);
  });
});
