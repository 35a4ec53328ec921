import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  discountedRecall,
  type Moment,
  type MomentMapOptions,
  meanIou,
  momentMap,
  type RecallOptions,
  type Retrieval,
  recall,
  type Span,
} from '../../src/index.js';
import { at, DURATION, retrieval, scored, some, threshold } from '../arbitraries.js';
import { average, bestCountedIou, countedIou, share, sum } from '../oracles.js';
import { obeysTheLaws } from './laws.js';

type Query = Retrieval<Moment>;

const n = fc.integer({ min: 1, max: 5 });
const recallOptions: fc.Arbitrary<RecallOptions> = fc.record(
  { n, threshold, strict: fc.boolean() },
  { requiredKeys: [] },
);
const retime = <Q extends Query>(query: Q, { move }: { move: <S extends Span>(span: S) => S }): Q => ({
  ...query,
  truth: query.truth.map(move),
  moments: query.moments.map(move),
});

function hitsOf({ truth, moments }: Query, { n = 1, threshold = 0.5, strict }: RecallOptions): Moment[] {
  const isHit = (overlap: number) => overlap > threshold || (!strict && overlap === threshold);
  return moments.filter((moment, rank) => rank < n && truth.some((span) => isHit(countedIou(moment, span))));
}

describe('recall', () => {
  obeysTheLaws<Query, RecallOptions, number>({
    name: 'recall',
    score: recall,
    item: retrieval,
    options: recallOptions,
    oracle: (queries, options) => share(queries, (query) => hitsOf(query, options).length > 0),
    retime,
  });

  it('rises with n, and falls with the threshold and with strictness', () => {
    fc.assert(
      fc.property(some(retrieval), n, threshold, threshold, (queries, n, a, b) => {
        const base = recall(queries, { n, threshold: a });
        expect(recall(queries, { n: n + 1, threshold: a })).toBeGreaterThanOrEqual(base);
        expect(recall(queries, { n, threshold: Math.max(a, b) })).toBeLessThanOrEqual(base);
        expect(recall(queries, { n, threshold: a, strict: true })).toBeLessThanOrEqual(base);
      }),
    );
  });

  it('divides by the hull, where mAP divides by the union', () => {
    const queries = [{ truth: [at(0, 0.4)], moments: [scored(0, 0.2)] }];
    expect([recall(queries), momentMap(queries, { thresholds: [0.5] })]).toEqual([1, 0]);
  });

  it('refuses options out of range, and an accumulator with other options', () => {
    expect(() => recall([], { n: 0 })).toThrow('recall: n must be a whole number from 1, but is 0');
    expect(() => recall([], { threshold: 50 })).toThrow('recall: threshold must be from 0 to 1, but is 50');
    expect(() => recall.accumulator().merge(recall.accumulator({ n: 5 }))).toThrow(
      'Cannot merge "recall 5 0.5 false" into "recall 1 0.5 false".',
    );
  });

  it('hands out a state that later items do not change, and can merge with itself', () => {
    const total = recall.accumulator().add({ truth: [at(0, 1)], moments: [at(0, 1)] });
    const { state } = total;
    expect(
      total
        .merge(total)
        .add({ truth: [at(0, 1)], moments: [] })
        .result(),
    ).toBe(2 / 3);
    expect(recall.accumulator().merge({ state }).result()).toBe(1);
  });
});

describe('meanIou', () => {
  obeysTheLaws<Query, void, number>({
    name: 'meanIou',
    score: meanIou,
    item: retrieval,
    oracle: (queries) => average(queries.map(({ truth, moments }) => bestCountedIou(moments[0], truth))),
    retime,
  });
});

describe('discountedRecall', () => {
  const timed = fc.tuple(retrieval, fc.constantFrom(4, DURATION)).map(([query, duration]) => ({ ...query, duration }));

  obeysTheLaws<Query & { duration: number }, RecallOptions, number>({
    name: 'discountedRecall',
    score: discountedRecall,
    item: timed,
    options: recallOptions,
    oracle: (queries, options) =>
      average(
        queries.map((query) => {
          const [hit] = hitsOf(query, options);
          const target = hit && query.truth.find((span) => countedIou(hit, span) === bestCountedIou(hit, query.truth));
          if (!target) return 0;
          const left = [hit.start - target.start, hit.end - target.end].map(
            (error) => query.duration - Math.abs(error),
          );
          return Math.min(...left) < 0 ? 0 : (left[0] * left[1]) / query.duration ** 2;
        }),
      ),
    retime: (query, clock) => ({ ...retime(query, clock), duration: query.duration * clock.scale }),
  });

  it('never exceeds recall', () => {
    fc.assert(
      fc.property(some(timed), recallOptions, (all, options) => discountedRecall(all, options) <= recall(all, options)),
    );
  });
});

describe('momentMap', () => {
  /** The area under the interpolated precision-recall curve. */
  function areaUnderCurve({ truth, moments }: Query, threshold: number): number {
    let free = truth.toReversed();
    const curve = moments
      .slice(0, 10)
      .sort((a, b) => b.score - a.score)
      .map((moment, rank) => {
        const overlaps = free.map((span) => countedIou(moment, span));
        if (Math.max(...overlaps) >= threshold) free = free.toSpliced(overlaps.indexOf(Math.max(...overlaps)), 1);
        const found = truth.length - free.length;
        return { recall: found / truth.length, precision: found / (rank + 1) };
      });
    const envelope = (from: number) => Math.max(...curve.slice(from).map(({ precision }) => precision));
    return sum(curve.map(({ recall }, i) => (recall - (curve[i - 1]?.recall ?? 0)) * envelope(i)));
  }

  function oracle(queries: Query[], { thresholds, lengths: [above, upTo] = [0, 99] }: MomentMapOptions): number {
    const fits = ({ start, end }: Span) => above < end - start && end - start <= upTo;
    const kept = queries
      .map((query) => ({ ...query, truth: query.truth.filter(fits) }))
      .filter(({ truth }) => truth[0]);
    const levels = thresholds ?? Array.from({ length: 10 }, (_, i) => (50 + 5 * i) / 100);
    return average(levels.map((level) => average(kept.map((query) => areaUnderCurve(query, level)))));
  }

  obeysTheLaws<Query, MomentMapOptions, number>({
    name: 'momentMap',
    score: momentMap,
    item: retrieval,
    options: fc.record({ thresholds: some(threshold) }, { requiredKeys: [] }),
    oracle,
    retime,
  });

  it('filters the true spans by length, and not the moments', () => {
    fc.assert(
      fc.property(some(retrieval), fc.nat(6), n, (queries, above, width) => {
        const options = { lengths: [above, above + width] as const };
        expect(momentMap(queries, options).toFixed(9)).toBe(oracle(queries, options).toFixed(9));
      }),
    );
  });

  it('falls with the threshold when a query has one true span', () => {
    fc.assert(
      fc.property(retrieval, threshold, threshold, ({ truth, moments }, a, b) => {
        const mapAt = (level: number) => momentMap([{ truth: [truth[0]], moments }], { thresholds: [level] });
        return mapAt(Math.max(a, b)) <= mapAt(Math.min(a, b));
      }),
    );
  });

  it('cuts to ten moments before it sorts', () => {
    const misses = (count: number) => Array.from({ length: count }, () => scored(50, 60, 0.1));
    const after = (count: number) => momentMap([{ truth: [at(0, 9)], moments: [...misses(count), scored(0, 9)] }]);
    expect([after(9), after(10)]).toEqual([1, 0]);
  });

  it('gives a tie to the later true span', () => {
    const moments = [scored(2, 8, 0.9), scored(0, 6, 0.8)];
    expect(momentMap([{ truth: [at(0, 8), at(2, 10)], moments }], { thresholds: [0.5] })).toBe(1);
    expect(momentMap([{ truth: [at(2, 10), at(0, 8)], moments }], { thresholds: [0.5] })).toBe(0.5);
  });

  it('counts a reversed true span as one that is never found', () => {
    expect(momentMap([{ truth: [at(9, 3), at(0, 4)], moments: [scored(0, 4)] }])).toBe(0.5);
  });

  it('refuses bad options and scores', () => {
    expect(() => momentMap([], { thresholds: [] })).toThrow('thresholds is empty');
    expect(() => momentMap([], { thresholds: [2] })).toThrow('momentMap: a threshold must be from 0 to 1');
    expect(() => momentMap([], { lengths: [5, 5] })).toThrow('no length lies in (5, 5]');
    expect(() => momentMap([{ truth: [], moments: [scored(0, 1, Number.NaN)] }])).toThrow('momentMap: a score is not');
  });
});

describe.each(Object.entries({ recall, meanIou, discountedRecall, momentMap }))('%s', (_, score) => {
  const query = (truth: Span[], moments: Moment[]) => ({ truth, moments, duration: 10 });

  it('counts no answer as a miss, and leaves out a query with nothing to find', () => {
    expect(score([query([at(0, 4)], [scored(0, 4)]), query([at(0, 4)], []), query([], [scored(0, 4)])])).toBe(0.5);
  });
});
