import fc from 'fast-check';
import seedrandom from 'seedrandom';
import { describe, expect, it } from 'vitest';
import {
  type BootstrapOptions,
  type Interval,
  intervalOf,
  meanStatistic,
  resample,
  settleBootstrap,
} from '../../src/scores/bootstrap.js';
import { drawsOverRuns, pairedTest, type Resampled } from '../../src/scores/paired-test.js';
import { areaUnderPrecision, areaUnderRoc, tiersOf, weighableTiers } from '../../src/scores/ranking.js';
import { byScore } from '../../src/spans/span.js';
import { score, some } from '../arbitraries.js';
import { average, share } from '../oracles.js';
import { expectSame } from './laws.js';

const times = <Value>(length: number, make: (i: number) => Value) => Array.from({ length }, (_, i) => make(i));

/** Statistics that tell how often each video was drawn. */
const weightsOf = (videos: number) =>
  times(videos, (video) => ({ value: 1, reweighted: (weights: Int32Array) => weights[video] }));

/** The mean of one value a video, resampled. */
function run(values: number[], options: BootstrapOptions = {}): Resampled {
  const statistic = meanStatistic(values, [...values.keys()], values.length);
  return { statistic, draws: resample([statistic], values.length, settleBootstrap(options))[0] };
}

function test(system: number[][], reference: number[][], options: BootstrapOptions = {}) {
  const [a, b] = [system, reference].map((runs) => runs.map((values) => run(values, options)));
  return pairedTest(a, b, system[0].length, settleBootstrap(options));
}

describe('resampling', () => {
  it('weighs a video as if its rows were repeated', () => {
    const row = fc.record({ video: fc.nat(2), score, positive: fc.boolean() });
    fc.assert(
      fc.property(some(row), fc.nat(), (rows, seed) => {
        const meanOf = (value: (one: (typeof rows)[0]) => number) =>
          meanStatistic(
            rows.map(value),
            rows.map((one) => one.video),
            3,
          );
        const [scores, hits] = [meanOf((one) => one.score), meanOf((one) => Number(one.positive))];
        const statistics = [scores, hits, scores, ...weightsOf(3), hits];
        const drawn = resample(statistics, 3, settleBootstrap({ resamples: 1, seed })).flat();
        const weights = drawn.slice(3, 6);
        const copies = rows.flatMap((one) => times(weights[one.video], () => one));
        const [meanScore, meanHit] = [average(copies.map((one) => one.score)), share(copies, (one) => one.positive)];
        expectSame({ ...drawn }, { ...[meanScore, meanHit, meanScore, ...weights, meanHit] });
        for (const area of [areaUnderRoc, areaUnderPrecision]) {
          const sorted = byScore(rows);
          const tiersAt = weighableTiers(
            sorted,
            Int32Array.from(sorted, ({ video }) => video),
          );
          expectSame(area(tiersAt(weights)), area(tiersOf(byScore(copies))));
        }
      }),
    );
  });

  it('draws as many videos as there are, each as often as any other', () => {
    const draws = resample(weightsOf(4), 4, settleBootstrap());
    expect(times(1000, (round) => average(draws.map((video) => video[round])))).toEqual(times(1000, () => 1));
    for (const video of draws) expect([video.length, average(video)]).toEqual([1000, expect.closeTo(1, 0.7)]);
  });

  it('depends on the seed and on nothing else', () => {
    const draws = (seed: number) => run([0, 1, 0.5, 0.2], { seed, resamples: 20 }).draws;
    expect(draws(3)).toEqual(draws(3));
    expect(draws(3)).not.toEqual(draws(4));
  });

  it('draws runs with replacement', () => {
    const constant = [0, 1].map((value) => run([value, value]));
    const draws = drawsOverRuns(constant, 'seed');
    expect([0, 0.5, 1].map((mean) => share(draws, (draw) => draw === mean))).toEqual(
      [0.25, 0.5, 0.25].map((expected) => expect.closeTo(expected, 1)),
    );
  });

  it('has defaults, and allows the most resamples', () => {
    expect(settleBootstrap()).toEqual({ resamples: 1000, level: 0.95, seed: 0 });
    expect(settleBootstrap({ resamples: 100_000 }).resamples).toBe(100_000);
  });
});

describe('intervals', () => {
  it('interpolate between the draws that are numbers', () => {
    expect(intervalOf([40, Number.NaN, 10, 100, 20], 0.5)).toEqual([17.5, 55]);
    expect(intervalOf([Number.NaN], 0.5)).toBeUndefined();
  });

  it('are the quantiles of evenly spaced draws, in any order', () => {
    const shuffled = fc.shuffledSubarray([Number.NaN, ...times(8, (i) => 5 + 10 * i)], { minLength: 9 });
    fc.assert(
      fc.property(shuffled, fc.integer({ min: 1, max: 99 }), (draws, percent) => {
        const reach = (35 * percent) / 100;
        expect(intervalOf(draws, percent / 100)).toEqual([40 - reach, 40 + reach].map((end) => expect.closeTo(end, 9)));
      }),
    );
  });

  it('widen with the level, within the range of the values', () => {
    fc.assert(
      fc.property(some(score), (values) => {
        const { draws } = run(values, { resamples: 50 });
        const [narrow, wide] = [0.5, 0.9].map((level) => intervalOf(draws, level) as Interval);
        const rising = [Math.min(...values), wide[0], ...narrow, wide[1], Math.max(...values)];
        expect(rising.toSorted((a, b) => a - b)).toEqual(rising);
      }),
    );
  });

  it('cover the true mean about as often as they claim', () => {
    const random = seedrandom('coverage');
    const trials = times(
      300,
      (seed) => intervalOf(run(times(80, random), { seed, resamples: 300 }).draws, 0.9) as Interval,
    );
    expect(share(trials, ([low, high]) => low <= 0.5 && 0.5 <= high)).toBeCloseTo(0.9, 1);
  });
});

describe('the paired test', () => {
  const pairs = fc.array(fc.tuple(score, score), { minLength: 2, maxLength: 30, size: 'max' });

  it('is antisymmetric, and finds nothing between a system and itself', () => {
    fc.assert(
      fc.property(pairs, (videos) => {
        const [a, b] = [0, 1].map((side) => [videos.map((pair) => pair[side])]);
        const [forth, back] = [test(a, b, { resamples: 40 }), test(b, a, { resamples: 40 })];
        expectSame(forth.value, average(a[0]) - average(b[0]));
        expectSame(forth.interval?.[0], -Number(back.interval?.[1]));
        expect(forth.p).toBe(back.p);
        expect(test(a, a, { resamples: 40 })).toEqual({ value: 0, interval: [0, 0], p: 1 });
      }),
    );
  });

  it('sees a small, steady gain beneath large differences between videos', () => {
    const base = times(40, (i) => (i % 8) / 8);
    const gain = expect.closeTo(0.01, 9);
    expect(test([base.map((value) => value + 0.01)], [base])).toEqual({
      value: gain,
      interval: [gain, gain],
      p: 2 / 1001,
    });
  });

  it('is never surer than the number of differing videos allows', () => {
    const wins = (count: number) => [times(50, (i) => Number(i < count))];
    fc.assert(
      fc.property(fc.integer({ min: 3, max: 6 }), (count) => {
        expect(test(wins(count), wins(0)).p).toBe(2 / 2 ** count);
      }),
      { numRuns: 5 },
    );
  });

  it('counts the noise of seeds on either side', () => {
    const flat = (...values: number[]) => values.map((value) => times(40, () => value));
    expect(test(flat(0.25, 1), flat(0.5))).toEqual({
      value: 0.125,
      interval: [-0.25, 0.5],
      p: expect.closeTo(0.5, 0.7),
    });
    expect(test(flat(0, 1), flat(0, 1)).interval).toEqual([-1, 1]);
  });

  it('raises false alarms about as often as it claims', () => {
    const random = seedrandom('null');
    const hits = () => [times(120, () => Number(random() < 0.4))];
    const trials = times(300, (seed) => test(hits(), hits(), { seed, resamples: 200 }));
    expect(share(trials, ({ p = 1 }) => p < 0.1)).toBeCloseTo(0.1, 1);
  });

  const side = (draws: number[]) => [{ statistic: { value: draws[0], reweighted: () => 0 }, draws }];

  it('takes p from the resamples that do not show the difference', () => {
    fc.assert(
      fc.property(fc.nat(9), fc.constantFrom(1, -1), (ties, sign) => {
        const draws = times(19, (i) => (i < ties ? 0 : sign));
        expect(pairedTest(side(draws), side(times(19, () => 0)), 50, settleBootstrap()).p).toBe((2 * (ties + 1)) / 20);
      }),
    );
  });

  it('skips resamples with no value, also for a figure that is no mean', () => {
    const result = pairedTest(side([1, 1, 1, Number.NaN]), side([0, 0, 0, 0]), 50, settleBootstrap());
    expect(result).toEqual({ value: 1, interval: [1, 1], p: 0.5 });
  });

  it('gives the difference alone without resamples', () => {
    expect(test([[1, 1]], [[0, 1]], { resamples: 0 })).toStrictEqual({ value: 0.5 });
  });
});
