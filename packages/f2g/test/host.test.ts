import { readFileSync } from 'node:fs';
import { Rng } from '@vtg/core';
import * as f2g from '@vtg/f2g';
import { iou } from '@vtg/metrics';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const share = fc.integer({ min: 0, max: 20 }).map((at) => at / 20);
const span = fc
  .tuple(share, share)
  .filter(([a, b]) => a < b)
  .map(([start, end]) => ({ start, end }));
const proposals = (minLength, maxLength) =>
  fc
    .array(fc.tuple(span, share), { minLength, maxLength })
    .map((list) => list.map(([one, score], step) => ({ ...one, score, step })));

describe('views', () => {
  const draws = (view, steps, pick) =>
    new Set(Array.from({ length: 200 }, (_, seed) => pick(view(steps, new Rng(seed)))));

  test('have the published patterns', () => {
    expect(draws(f2g.prefixView(), 48, (kept) => kept.at(-1))).toEqual(new Set([9, 10, 11, 12, 13]));
    expect(draws(f2g.suffixView(), 48, (kept) => kept[0])).toEqual(new Set([33, 34, 35, 36, 37]));
    expect(f2g.strideView()(10)).toEqual([0, 4, 8]);
    expect(draws(f2g.cropView(0.5), 4, String)).toEqual(new Set(['0,1', '1,2', '2,3']));
    expect(draws(f2g.subsampleView(0.5), 4, String).size).toBe(6);
  });

  test('keep at least one step, in order, at any length and share', () =>
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 60 }), share, fc.nat(), (steps, part, seed) => {
        const views = [
          f2g.prefixView(part, 1),
          f2g.suffixView(part, 1),
          f2g.cropView(part),
          f2g.subsampleView(part),
          f2g.strideView(7),
        ];
        for (const kept of views.map((view) => view(steps, new Rng(seed)))) {
          expect(kept.length).toBeGreaterThan(0);
          expect(kept.every((step, at) => step > (kept[at - 1] ?? -1) && step < steps)).toBe(true);
        }
      }),
    ));
});

test.each([
  ['equal vectors', [1, 2, 1, 2, 1, 2, 1, 2], 0],
  ['a line', [1, 7, 2, 7, 3, 7, 5, 7], 1],
  ['a square', [1, 0, -1, 0, 0, 1, 0, -1], 2],
  ['a rhombus of 3 by 1', [3, 0, -3, 0, 0, 1, 0, -1], 0.75 ** -0.75 * 0.25 ** -0.25],
])('the effective rank of %s', (_, values, rank) =>
  expect(f2g.effectiveRank({ values: Float32Array.from(values), steps: 4, dim: 2 })).toBeCloseTo(rank, 6),
);

describe('matching', () => {
  const costIn = (list) => (truth, one) => {
    const halfLength = Math.max(truth.end - truth.start, 1 / list.length) / 2;
    return (((list.indexOf(one) + 0.5) / list.length - (truth.start + truth.end) / 2) / halfLength) ** 2;
  };
  const cheapest = (cost, [truth, ...rest], free) =>
    truth
      ? Math.min(
          ...free.map(
            (one) =>
              cost(truth, one) +
              cheapest(
                cost,
                rest,
                free.filter((other) => other !== one),
              ),
          ),
        )
      : 0;

  test('has the least cost of all assignments', () =>
    fc.assert(
      fc.property(proposals(3, 5), fc.array(span, { maxLength: 3 }), (list, truths) => {
        const cost = costIn(list);
        const total = f2g
          .matchProposals(list, truths)
          .reduce((sum, { truth, proposal }) => sum + cost(truth, proposal), 0);
        expect(total).toBeCloseTo(cheapest(cost, truths, list), 9);
      }),
    ));

  test("goes by a step's place, however well another step's proposal fits", () => {
    const truth = { start: 0.5, end: 1 };
    const list = [0, 1, 2, 3, 4, 5].map((step) =>
      step ? { step, start: 0, end: 0.1, score: 0 } : { step, ...truth, score: 1 },
    );
    expect(f2g.matchProposals(list, [truth]).map(({ proposal }) => proposal.step)).toEqual([4]);
  });

  test('gives each span as many proposals as the others, and no proposal twice', () =>
    fc.assert(
      fc.property(proposals(3, 12), fc.array(span, { minLength: 1, maxLength: 3 }), (list, truths) => {
        const matches = f2g.matchProposals(list, truths, 3);
        expect(new Set(matches.map(({ proposal }) => proposal)).size).toBe(matches.length);
        const each = Math.min(3, Math.floor(list.length / truths.length));
        for (const truth of truths) expect(matches.filter((match) => match.truth === truth)).toHaveLength(each);
      }),
    ));
});

describe('Eq. 11', () => {
  test('a pool has K distinct proposals by falling score, or all if there are fewer', () =>
    fc.assert(
      fc.property(
        proposals(1, 12),
        fc.integer({ min: 1, max: 9 }),
        fc.constantFrom('none', 'suppress', 'cover'),
        (list, poolSize, diversity) => {
          const pool = f2g.selectProposals(list, { poolSize, diversity });
          expect([pool.length, new Set(pool).size]).toEqual(new Array(2).fill(Math.min(poolSize, list.length)));
          const falling = (some) => some.map(({ score }) => score).sort((a, b) => b - a);
          expect(pool.map(({ score }) => score)).toEqual(
            falling(diversity === 'none' ? list : pool).slice(0, poolSize),
          );
        },
      ),
    ));

  test.each([
    ['none', [0, 1]],
    ['suppress', [0, 3]],
    ['cover', [1, 4]],
  ])('%s keeps %j', (diversity, kept) => {
    const rows = [
      [0, 8, 0.9],
      [0, 10, 0.8],
      [0, 12, 0.7],
      [30, 31, 0.6],
      [50, 60, 0.5],
      [50, 61, 0.4],
    ];
    const list = rows.map(([start, end, score]) => ({ start, end, score }));
    expect(f2g.selectProposals(list, { poolSize: 2, diversity }).map((one) => list.indexOf(one))).toEqual(kept);
  });
});

test('Eq. 17: the unit to cite has the highest IoU, and is the first if none overlaps', () => {
  fc.assert(
    fc.property(fc.array(span, { minLength: 1 }), span, (units, truth) => {
      const best = iou(units[f2g.citationTarget(units, truth)], truth);
      expect(units.some((unit) => iou(unit, truth) > best)).toBe(false);
    }),
  );
  expect(
    f2g.citationTarget(
      [
        { start: 0, end: 1 },
        { start: 2, end: 3 },
      ],
      { start: 4, end: 5 },
    ),
  ).toBe(0);
});

test('a pool of format 1 still opens', () => {
  const { pool } = f2g.decodePool(readFileSync(new URL('fixtures/pool-1.safetensors', import.meta.url)));
  expect(pool).toMatchObject({ time: { steps: 4, step: 2, duration: 7.5 }, tokens: { shape: [2, 1, 4] } });
  expect([pool.units.length, pool.centerScores.length]).toEqual([2, 4]);
});
