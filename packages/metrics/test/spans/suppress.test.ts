import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { softSuppress, suppress } from '../../src/index.js';
import { moment, retiming, scored, threshold } from '../arbitraries.js';
import { countedIou, sum } from '../oracles.js';

const moments = fc.array(moment, { maxLength: 8 }).map((all) => all.map((one, id) => Object.freeze({ ...one, id })));

describe('suppress', () => {
  it('keeps exactly the moments that no better kept one overlaps too much', () => {
    fc.assert(
      fc.property(moments, threshold, (all, threshold) => {
        const kept = suppress(all, { threshold });
        const ranked = all.toSorted((a, b) => b.score - a.score || a.id - b.id);
        const isClear = (one: (typeof all)[0], rank: number) =>
          ranked.slice(0, rank).every((better) => !kept.includes(better) || countedIou(better, one) <= threshold);
        expect(kept).toEqual(ranked.filter(isClear));
      }),
    );
  });

  it('allows an IoU of 0.5 by default', () => {
    const all = [scored(0, 10, 3), scored(0, 6, 2), scored(0, 5, 1)];
    expect(suppress(all)).toEqual([all[0], all[2]]);
  });
});

describe('softSuppress', () => {
  it('always takes the first best moment, with its score decayed by all that were taken before', () => {
    fc.assert(
      fc.property(moments, fc.constantFrom(undefined, 0.1, 2), (all, sigma) => {
        const kept = softSuppress(all, { sigma });
        expect(kept.map(({ id }) => id).sort()).toEqual(all.map(({ id }) => id));
        kept.forEach((taken, rank) => {
          const squares = (id: number) => kept.slice(0, rank).map((before) => countedIou(before, all[id]) ** 2);
          const decayed = (id: number) => all[id].score * Math.exp(-sum(squares(id)) / (sigma ?? 0.5));
          expect(taken).toEqual({ ...all[taken.id], score: expect.closeTo(decayed(taken.id), 12) });
          for (const { id } of kept.slice(rank)) expect(decayed(id)).toBeLessThanOrEqual(taken.score + 1e-12);
        });
      }),
    );
  });

  it('keeps the order of equal scores', () => {
    const apart = [scored(4, 5), scored(0, 1), scored(2, 3)];
    expect(softSuppress(apart)).toEqual(apart);
  });

  it('refuses logits and a sigma of 0', () => {
    for (const bad of [-1, Infinity]) {
      expect(() => softSuppress([scored(0, 1), scored(0, 1, bad)])).toThrow('Pass probabilities, not logits');
    }
    expect(() => softSuppress([], { sigma: 0 })).toThrow('softSuppress: sigma must be a number above 0');
  });
});

describe.each([
  ['suppress', suppress],
  ['softSuppress', softSuppress],
])('%s', (_, thin) => {
  it('gives the first of its full result under a limit, on any clock', () => {
    fc.assert(
      fc.property(moments, fc.integer({ min: 1, max: 4 }), retiming, (all, limit, { move }) => {
        expect(thin(all.map(move), { limit })).toEqual(thin(all).slice(0, limit).map(move));
      }),
    );
  });
});
