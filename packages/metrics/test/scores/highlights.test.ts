import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type HighlightOptions, type HighlightQuery, highlightHit, highlightMap } from '../../src/index.js';
import { some } from '../arbitraries.js';
import { average, share } from '../oracles.js';
import { obeysTheLaws } from './laws.js';

const ratings = fc.array(fc.nat(4), { minLength: 3, maxLength: 3 });
const query: fc.Arbitrary<HighlightQuery> = fc.integer({ min: 2, max: 15 }).chain((duration) =>
  fc.record({
    duration: fc.constant(duration),
    highlights: fc.uniqueArray(fc.record({ clip: fc.nat((duration >> 1) - 1), ratings }), {
      selector: ({ clip }) => clip,
      maxLength: duration >> 1,
    }),
    saliency: fc.array(fc.integer({ min: -2, max: 3 }), { maxLength: 9 }),
  }),
);
const options: fc.Arbitrary<HighlightOptions> = fc.record(
  { minRating: fc.integer({ min: 2, max: 4 }) },
  { requiredKeys: [] },
);

/** For each annotator, whether each clip is a highlight. */
function labelsOf({ duration, highlights }: HighlightQuery, { minRating = 4 }: HighlightOptions): boolean[][] {
  const rating = (clip: number, annotator: number) =>
    highlights.find((one) => one.clip === clip)?.ratings[annotator] ?? 0;
  return [0, 1, 2].map((annotator) =>
    Array.from({ length: duration >> 1 }, (_, i) => rating(i, annotator) >= minRating),
  );
}

function sweep(labels: boolean[], saliency: readonly number[]): number {
  if (saliency.length === 0 || !labels.includes(true)) return 0;
  const scores = labels.map((_, i) => saliency[i] ?? 0);
  const precisionAt = (cut: number) =>
    share(
      labels.filter((_, i) => scores[i] >= cut),
      Boolean,
    );
  const rises = [...new Set(scores.filter((_, i) => labels[i]))];
  return average(rises.map((cut) => Math.max(...scores.filter((lower) => lower <= cut).map(precisionAt))));
}

describe('highlightMap', () => {
  obeysTheLaws({
    name: 'highlightMap',
    score: highlightMap,
    item: query,
    options,
    oracle: (all, level) =>
      average(all.flatMap((one) => labelsOf(one, level).map((labels) => sweep(labels, one.saliency)))),
  });

  it('gives tied clips one precision between them', () => {
    const highlights = [0, 1, 3].map((clip) => ({ clip, ratings: [4] }));
    expect(highlightMap([{ duration: 8, highlights, saliency: [3, 3, 2, 1] }])).toBe((1 + 3 / 4) / 2);
  });
});

describe('highlightHit', () => {
  obeysTheLaws({
    name: 'highlightHit',
    score: highlightHit,
    item: query,
    options,
    oracle: (all, level) =>
      share(all, (one) =>
        labelsOf(one, level).some((labels) => labels[one.saliency.indexOf(Math.max(...one.saliency))]),
      ),
  });

  it('falls as the level rises', () => {
    fc.assert(
      fc.property(some(query), (all) => highlightHit(all, { minRating: 3 }) <= highlightHit(all, { minRating: 2 })),
    );
  });
});

describe.each(Object.entries({ highlightMap, highlightHit }))('%s', (name, score) => {
  const sound = { duration: 7, highlights: [{ clip: 0, ratings: [4, 4] }], saliency: [1] };
  const rating = (clip: number, ratings = [1, 1]) => ({ highlights: [...sound.highlights, { clip, ratings }] });

  it('does not depend on the scale of the scores', () => {
    fc.assert(
      fc.property(query, (one) => score([{ ...one, saliency: one.saliency.map((x) => 7 * x) }]) === score([one])),
    );
  });

  it.each([
    [{ duration: Number.NaN }, 'duration must be a number above 0'],
    [{ saliency: [Number.NaN] }, 'a score is not a number'],
    [rating(3), 'clip 3 is rated, but the video has 3 clips of 2 s'],
    [rating(-1), 'clip -1 is rated, but'],
    [rating(0.5), 'clip 0.5 is rated, but'],
    [rating(0), 'clip 0 is rated twice'],
    [rating(1, [1]), 'clip 1 needs one finite rating from each annotator'],
    [rating(1, [1, Number.NaN]), 'clip 1 needs one finite rating'],
  ])('refuses %j', (fault, message) => {
    expect(() => score([{ ...sound, ...fault }])).toThrow(`${name}: ${message}`);
  });
});
