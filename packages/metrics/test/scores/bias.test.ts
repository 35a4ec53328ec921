import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fitFixedSpan, type Span, splitByUnseenWords, unseenWords } from '../../src/index.js';
import { asked, at, some } from '../arbitraries.js';
import { bestCountedIou, sum } from '../oracles.js';

describe('unseen words', () => {
  const sentences = fc.array(fc.array(fc.constantFrom(...'abcdefg'), { maxLength: 6 }), { maxLength: 5 });
  const texts = (all: string[][]) => all.map((words) => words.join(' '));

  it('are counted and ordered as a search of every word would, in any order of the queries', () => {
    fc.assert(
      fc.property(sentences, sentences, (queries, training) => {
        const expected = [...'abcdefg']
          .map((word) => ({ word, count: queries.flat().filter((other) => other === word).length }))
          .filter(({ word, count }) => count > 0 && !training.flat().includes(word))
          .sort((a, b) => b.count - a.count);
        expect(unseenWords(texts(queries), texts(training))).toEqual(expected);
        expect(unseenWords(texts(queries).reverse(), texts(training).reverse())).toEqual(expected);
      }),
    );
  });

  it('split the queries by their number of distinct ones', () => {
    fc.assert(
      fc.property(sentences, fc.subarray([...'abc']), (queries, known) => {
        const items = queries.map((words) => ({
          query: words.join(' '),
          n: new Set([...known, ...words]).size - known.length,
        }));
        const expected = [0, 1, 2, 3].map((n) => items.filter((item) => item.n === n || (n === 3 && item.n > 3)));
        expect(splitByUnseenWords(items, known)).toEqual(expected);
      }),
    );
  });

  it('ignore case, punctuation and how an accent is encoded', () => {
    expect(unseenWords(['A CAFE\u0301, "Door"; Tür 42.', '...'], ['a café door']).map(({ word }) => word)).toEqual([
      '42',
      'tür',
    ]);
  });
});

describe('fitFixedSpan', () => {
  const fifths = fc
    .uniqueArray(fc.nat(5), { minLength: 2, maxLength: 2 })
    .map((ends) => at(Math.min(...ends), Math.max(...ends)));

  it('finds the best span, whatever the lengths of the videos', () => {
    const query = fc.tuple(fc.array(fifths, { minLength: 1, maxLength: 2 }), fc.constantFrom(1, 4, 30));
    fc.assert(
      fc.property(some(query), (queries) => {
        const times = (span: Span, factor: number) =>
          at(Math.round(span.start * factor), Math.round(span.end * factor));
        const training = queries.map(([truth, unit], id) =>
          asked(
            id,
            truth.map((span) => times(span, unit)),
            { duration: 5 * unit },
          ),
        );
        const worth = (span: Span) =>
          sum(
            queries.map(([truth]) =>
              bestCountedIou(
                span,
                truth.map((one) => times(one, 20)),
              ),
            ),
          );
        // Between two true boundaries the total is convex in either end, so a best span has its ends on them.
        const edges = [0, 20, 40, 60, 80, 100];
        const best = Math.max(...edges.flatMap((start) => edges.map((end) => worth(at(start, end)))));
        expect(worth(times(fitFixedSpan(training), 100))).toBeCloseTo(best, 9);
      }),
      { numRuns: 25 },
    );
  });

  it('reaches both ends of the video, and takes the earliest of equals', () => {
    expect(fitFixedSpan([asked(1, [at(99, 100)])])).toEqual(at(0.99, 1));
    expect(fitFixedSpan([asked(1, [at(75, 100), at(0, 25)])])).toEqual(at(0, 0.25));
  });

  it('clips true spans and skips those that are reversed', () => {
    const reversed = asked(2, [at(9, 3)], { duration: undefined });
    expect(fitFixedSpan([asked(1, [at(60, 900)]), reversed])).toEqual(at(0.6, 1));
    expect(() => fitFixedSpan([reversed])).toThrow('no span to fit the fixed span on');
  });
});
