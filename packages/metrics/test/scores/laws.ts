import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Score } from '../../src/index.js';
import { retiming, some } from '../arbitraries.js';

type Retiming = typeof retiming extends fc.Arbitrary<infer Value> ? Value : never;

const figuresOf = (result: unknown): number[] =>
  typeof result === 'number' ? [result] : Object.values(result as object);

/** Equal but for the order of additions, in every figure of a result. */
export function expectSame(actual: unknown, expected: unknown): void {
  const near = (value: number) => (Number.isNaN(value) ? value : expect.closeTo(value, 10));
  const nearAll = (result: object) => Object.fromEntries(Object.entries(result).map(([k, value]) => [k, near(value)]));
  expect(actual).toEqual(typeof expected === 'number' ? near(expected) : nearAll(expected as object));
}

interface Subject<Item, Options, Result> {
  name: string;
  score: Score<Item, Options, Result>;
  item: fc.Arbitrary<Item>;
  options?: fc.Arbitrary<Options>;
  oracle(items: Item[], options: Options): Result;
  /** The item on another clock, if the score has times. */
  retime?(item: Item, retiming: Retiming): Item;
}

/** The laws that every score obeys. */
export function obeysTheLaws<Item, Options, Result>(subject: Subject<Item, Options, Result>): void {
  const { name, score, item, oracle, retime, options = fc.constant(undefined as Options) } = subject;
  const items = some(item);

  it('agrees with its oracle, within [0, 1], and leaves its input alone', () => {
    fc.assert(
      fc.property(items, options, (all, settings) => {
        const before = JSON.stringify(all);
        const result = score(all, settings);
        expectSame(result, oracle(all, settings));
        expect(figuresOf(result).filter((figure) => figure < 0 || figure > 1)).toEqual([]);
        expect(JSON.stringify(all)).toBe(before);
      }),
      { numRuns: 200 },
    );
  });

  it('does not depend on the order of the items', () => {
    const shuffled = items.chain((all) =>
      fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
    );
    fc.assert(fc.property(shuffled, options, ([a, b], settings) => expectSame(score(b, settings), score(a, settings))));
  });

  it('gives the same from merged accumulators as from one pass', () => {
    fc.assert(
      fc.property(fc.array(items, { maxLength: 3 }), options, (shards, settings) => {
        const total = score.accumulator(settings);
        for (const shard of shards) {
          const part = shard.reduce((seen, one) => seen.add(one), score.accumulator(settings));
          total.merge({ state: structuredClone(part.state) });
        }
        expect(total.result()).toEqual(score(shards.flat(), settings));
      }),
    );
  });

  it('is NaN for nothing, and merges with no other score', () => {
    expect(new Set(figuresOf(score([])))).toEqual(new Set([Number.NaN]));
    expect(() => score.accumulator().merge({ state: { score: 'other', rows: [] } })).toThrow(`"other" into "${name}`);
  });

  if (retime) {
    it('does not depend on the clock', () => {
      fc.assert(
        fc.property(items, options, retiming, (all, settings, clock) => {
          const moved = all.map((one) => retime(one, clock));
          expectSame(score(moved, settings), score(all, settings));
        }),
      );
    });
  }
}
