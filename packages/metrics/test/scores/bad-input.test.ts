import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as metrics from '../../src/index.js';
import { settleBootstrap } from '../../src/scores/bootstrap.js';
import { asked, at, moment, scored, some } from '../arbitraries.js';

type Moments = metrics.Moment[];

const sound: Moments = [scored(0, 4)];
/** One item that suits every score. */
const item = {
  ...{ truth: sound, moments: sound, pool: sound, repeat: sound, duration: 8, centerScores: [1] },
  ...{ saliency: [1], highlights: [{ clip: 0, ratings: [4, 4] }], present: false, confidence: 1 },
};
const items = (fields: Partial<typeof item>) => [item, { ...item, ...fields }];
const retrievalScores = ['recall', 'meanIou', 'discountedRecall', 'momentMap', 'citationScores', 'stability'] as const;
const highlightScores = ['highlightMap', 'highlightHit'] as const;

/** Sound moments, and the same with one more, anywhere, that has a fault. */
const spoiled = (fault: fc.Arbitrary<object>) =>
  fc
    .tuple(some(moment), fault, fc.nat(6))
    .map(([all, fields, i]) => [all, all.toSpliced(i, 0, { ...all[0], ...fields })]);

type Taker = [owner: string, take: (moments: Moments) => unknown];

function refusesFault(takers: Taker[], fault: fc.Arbitrary<object>, message: string): void {
  it.each(takers)('%s (%#)', (owner, take) => {
    fc.assert(
      fc.property(spoiled(fault), ([good, bad]) => {
        take(good);
        expect(() => take(bad)).toThrow(`${owner}: ${message}`);
      }),
      { numRuns: 20 },
    );
  });
}

describe('a time that is not finite is refused by', () => {
  const fault = fc.tuple(fc.constantFrom('start', 'end'), fc.constantFrom(Number.NaN, Infinity, -Infinity));
  refusesFault(
    [
      ...retrievalScores.map((name): Taker => [name, (truth) => metrics[name](items({ truth }))]),
      ...retrievalScores.map((name): Taker => [name, (moments) => metrics[name](items({ moments }))]),
      ['citationScores', (pool) => metrics.citationScores(items({ pool }))],
      ['stability', (repeat) => metrics.stability(items({ repeat }))],
      ['centerAp', (truth) => metrics.centerAp(items({ truth }))],
      ['matchSpans', (spans) => metrics.matchSpans(sound, spans)],
      ['mergeSpans', metrics.mergeSpans],
      ['suppress', metrics.suppress],
      ['softSuppress', metrics.softSuppress],
    ],
    fault.map((entry) => Object.fromEntries([entry])),
    'times must be finite numbers, but a span is [',
  );
});

describe('a score that cannot be ranked is refused by', () => {
  const scores = (moments: Moments) => moments.map(({ score }) => score);
  const detections = (moments: Moments) => scores(moments).map((confidence) => ({ present: true, confidence }));
  refusesFault(
    [
      ...highlightScores.map((name): Taker => [name, (all) => metrics[name](items({ saliency: scores(all) }))]),
      ['momentMap', (moments) => metrics.momentMap(items({ moments }))],
      ['centerAp', (all) => metrics.centerAp(items({ centerScores: scores(all) }))],
      ['auroc', (all) => metrics.auroc(detections(all))],
      ['rejectionAccuracy', (all) => metrics.rejectionAccuracy(detections(all))],
      ['suppress', metrics.suppress],
      ['softSuppress', metrics.softSuppress],
    ],
    fc.record({ score: fc.constantFrom(Number.NaN, undefined, '1') }),
    'a score is not a number',
  );
});

describe('a number is refused exactly when it is out of range', () => {
  const fraction = (x: number) => x >= 0 && x <= 1;
  const count = (x: number) => x === Infinity || (Number.isInteger(x) && x > 0);
  const positive = (x: number) => x > 0 && x < Infinity;
  const isNumber = (x: number) => !Number.isNaN(x);
  const rated = (clip: number, ratings: number[]) => items({ highlights: [...item.highlights, { clip, ratings }] });

  /** The message, with X for the value; the values allowed; and a call that uses one. */
  type Limit = [message: string, allows: (x: number) => boolean, call: (x: number) => unknown];
  const limits: Limit[] = [
    ...(['recall', 'discountedRecall'] as const).flatMap((name): Limit[] => [
      [`${name}: n must be a whole number from 1, but is X`, count, (n) => metrics[name]([], { n })],
      [`${name}: threshold must be from 0 to 1, but is X`, fraction, (threshold) => metrics[name]([], { threshold })],
    ]),
    ...(['suppress', 'softSuppress'] as const).map(
      (name): Limit => [`${name}: limit must be`, count, (limit) => metrics[name]([], { limit })],
    ),
    ...(['discountedRecall', 'centerAp'] as const).map(
      (name): Limit => [`${name}: duration must be`, positive, (duration) => metrics[name](items({ duration }))],
    ),
    ...highlightScores.flatMap((name): Limit[] => [
      [
        `${name}: minRating must be a number above 0, but is X`,
        positive,
        (minRating) => metrics[name]([], { minRating }),
      ],
      [`${name}: duration must be`, positive, (duration) => metrics[name](items({ duration, highlights: [] }))],
      [`${name}: clip X is rated`, (x) => [1, 2, 3].includes(x), (clip) => metrics[name](rated(clip, [1, 1]))],
      [`${name}: clip 1 needs one finite rating`, Number.isFinite, (rating) => metrics[name](rated(1, [1, rating]))],
      [`${name}: clip 1 needs one`, (x) => x > 0, (x) => metrics[name](rated(1, x > 0 ? [1, 1] : [1]))],
    ]),
    ['suppress: threshold must be', fraction, (threshold) => metrics.suppress([], { threshold })],
    ['softSuppress: sigma must be', positive, (sigma) => metrics.softSuppress([], { sigma })],
    ['softSuppress: ', (x) => x === 0 || positive(x), (score) => metrics.softSuppress([...sound, scored(0, 1, score)])],
    ['mergeSpans: gap must be 0 or more, but is X', (x) => x >= 0, (gap) => metrics.mergeSpans([], { gap })],
    ['snapSpan: step must be', positive, (step) => metrics.snapSpan(at(0, 1), step)],
    [
      'matchSpans: a cost is not finite',
      Number.isFinite,
      (x) => metrics.matchSpans([at(0, 1), at(1, 2)], sound, ({ start }) => (start ? x : 0)),
    ],
    ['momentMap: a threshold must be', fraction, (x) => metrics.momentMap([], { thresholds: [0.5, x] })],
    ['momentMap: no length lies in (1, X]', (x) => x > 1, (x) => metrics.momentMap([], { lengths: [1, x] })],
    ['citationScores: k must be', count, (k) => metrics.citationScores([], { k })],
    ['citationScores: threshold must be', fraction, (threshold) => metrics.citationScores([], { threshold })],
    ['rejectionAccuracy: threshold is not', isNumber, (threshold) => metrics.rejectionAccuracy([], { threshold })],
    [
      'resamples must be a whole number from 0 to 100000, but is X',
      (x) => x % 1 === 0 && x >= 0 && x <= 1e5,
      (resamples) => settleBootstrap({ resamples }),
    ],
    ['level must lie between 0 and 1', (x) => x > 0 && x < 1, (level) => settleBootstrap({ level })],
    ['seed must be a whole number, but is X', Number.isInteger, (seed) => settleBootstrap({ seed })],
  ];
  const edges = [Number.NaN, -Infinity, -1, 0, 0.5, 1, 1.5, 3, 4, 100_000, 100_001, Infinity];

  it.each(limits)('%s', (message, allows, call) => {
    fc.assert(
      fc.property(
        fc.integer({ min: -20, max: 20 }).map((quarters) => quarters / 4),
        (x) => {
          if (allows(x)) expect(() => call(x)).not.toThrow();
          else expect(() => call(x)).toThrow(message.replace('X', String(x)));
        },
      ),
      { examples: edges.map((x): [number] => [x]), numRuns: 30 },
    );
  });
});

describe('a query with nothing to find changes nothing in', () => {
  it.each(retrievalScores)('%s', (name) => {
    fc.assert(
      fc.property(some(moment), some(moment), (truth, moments) => {
        const queries = items({ truth, moments });
        expect(metrics[name]([...queries, { ...item, moments, truth: [] }])).toEqual(metrics[name](queries));
      }),
      { numRuns: 20 },
    );
  });

  it('fitFixedSpan, which needs a duration for every other', () => {
    fc.assert(
      fc.property(moment, ({ start, end }) => {
        const [usable, reversed] = [asked(1, [at(start, end)]), asked(2, [at(end, start)], { duration: undefined })];
        expect(metrics.fitFixedSpan([usable, reversed])).toEqual(at(start / 100, end / 100));
        expect(() => metrics.fitFixedSpan([reversed])).toThrow('no span to fit the fixed span on');
        expect(() => metrics.fitFixedSpan([{ ...usable, duration: undefined }])).toThrow(
          'truth 1: the video has no duration, which the fixed span needs.',
        );
      }),
      { numRuns: 5 },
    );
  });
});
