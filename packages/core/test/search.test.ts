import { scoredBySimilarity, similarityGrounder, windowed } from '@vtg/core';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { windowsOf } from '../src/spans/windows.js';

const LETTERS = 'abc.';
const oneHot = (letter) => [...LETTERS].map((one) => Number(one === letter));
const text = {
  id: 'letters',
  dim: LETTERS.length,
  encode: async (texts) => texts.map((one) => ({ sentence: Float32Array.from(oneHot(one)) })),
};
const channel = { text, midpoint: 0.5, slope: 10 };
const grounder = similarityGrounder([channel]);

/** A step for each letter. Several scripts lie side by side. */
function video(...scripts) {
  const steps = scripts[0].length;
  const values = Float32Array.from([...scripts[0]].flatMap((_, at) => scripts.flatMap((script) => oneHot(script[at]))));
  return { values, steps, dim: values.length / steps, step: 2, duration: 2 * steps };
}

/** `length` steps of "a", with nothing before and after them. */
const planted = fc
  .record({
    before: fc.nat(200),
    length: fc.integer({ min: 1, max: 25 }),
    after: fc.oneof(fc.constant(0), fc.nat(200)),
  })
  .map(({ before, length, after }) => ({
    script: '.'.repeat(before) + 'a'.repeat(length) + '.'.repeat(after),
    truth: { start: 2 * before, end: 2 * (before + length) },
  }));

const find = async (from, features, query, options) =>
  (await (await from.index(features)).find(query, options)).moments;

describe('similarityGrounder', () => {
  test('finds the very boundaries of a clean match, wherever it lies', () =>
    fc.assert(
      fc.asyncProperty(planted, async ({ script, truth }) => {
        const [best] = await find(grounder, video(script), 'a');
        expect(best).toMatchObject(truth);
        expect(best.score).toBeGreaterThan(0.6);
      }),
    ));

  test.each([40, 50, 60])('finds the whole of a run of %i equal steps, as of a slide', async (length) => {
    const [best] = await find(grounder, video(`${'.'.repeat(90)}${'a'.repeat(length)}${'.'.repeat(90)}`), 'a');
    expect(best).toMatchObject({ start: 180, end: 180 + 2 * length });
  });

  test('gives ranked, separate moments inside any video, and the same first ones however many are asked for', () =>
    fc.assert(
      fc.asyncProperty(
        fc.stringMatching(/^[abc.]{1,90}$/, { size: 'max' }),
        fc.constantFrom(0, 1.99),
        async (script, cut) => {
          const features = { ...video(script), duration: 2 * script.length - cut };
          const moments = await find(grounder, features, 'a', { limit: 9 });
          expect(await find(grounder, features, 'a')).toEqual([moments[0]]);
          expect(moments.toSorted((a, b) => b.score - a.score)).toEqual(moments);
          const edges = moments.toSorted((a, b) => a.start - b.start).flatMap(({ start, end }) => [start, end]);
          expect([0, ...edges, features.duration].toSorted((a, b) => a - b)).toEqual([0, ...edges, features.duration]);
          expect(moments.every(({ start, end, score }) => start < end && score >= 0 && score <= 1)).toBe(true);
        },
      ),
    ));

  test('finds each of two matches, and scores what is not there near 0', async () => {
    const features = video('....aaaaaa..........aaaa......');
    const [first, second, third] = await find(grounder, features, 'a', { limit: 3 });
    expect([first, second]).toMatchObject([
      { start: 8, end: 20 },
      { start: 40, end: 48 },
    ]);
    expect(third?.score ?? 0).toBeLessThan(0.05);
    expect((await find(grounder, features, 'b'))[0].score).toBeLessThan(0.05);
  });

  test('a boundary moves to a cut that the cosines alone do not show', async () => {
    // The cosine with "a" fades evenly, while the rest of each step changes from "b" to "c" at one place.
    const endWithCutAt = async (cut) => {
      const rows = Array.from({ length: 60 }, (_, at) => {
        const cosine = Math.max(0.3 - 0.02 * at, 0);
        const rest = 0.3;
        return [cosine, at < cut ? rest : 0, at < cut ? 0 : rest, Math.sqrt(1 - cosine ** 2 - rest ** 2)];
      });
      const features = { values: Float32Array.from(rows.flat()), steps: 60, dim: 4, step: 2, duration: 120 };
      return (await find(grounder, features, 'a'))[0].end / 2;
    };
    expect([await endWithCutAt(8), await endWithCutAt(12)]).toEqual([8, 12]);
    expect(await endWithCutAt(40)).toBeLessThan(15);
  });

  test('no moment owes its score to a neighbour alone', () =>
    fc.assert(
      fc.asyncProperty(fc.stringMatching(/^[a.]{1,60}$/, { size: 'max' }), async (script) => {
        for (const { start, end, score } of await find(grounder, video(script), 'a', { limit: 30 }))
          if (score >= 0.5) expect(script.slice(start / 2, end / 2)).toContain('a');
      }),
    ));

  test('either channel is enough, and both count for more', async () => {
    const [one, both] = ['aaaa........................aaaa', '..............aaaa..........aaaa'];
    const gap = '.'.repeat(8);
    const moments = await find(similarityGrounder([channel, channel]), video(gap + one + gap, gap + both + gap), 'a', {
      limit: 3,
    });
    expect(moments[0].start).toBe(72);
    expect(
      moments
        .slice(1)
        .map(({ start }) => start)
        .sort(),
    ).toEqual([16, 44]);
    expect(moments[2].score).toBeGreaterThan(0.8);
  });

  test.each([
    [{ ...video('a'), encoder: 'clip' }, channel, 'a', 'clips are from clip and queries from letters'],
    [video('a', 'a'), channel, 'a', 'clips are 8 wide and queries 4'],
    [video('a'), { ...channel, slope: 0 }, 'a', 'a slope above 0'],
    [video('a'), channel, ' ', 'the query is empty'],
  ])('refuses case %#', (features, own, query, message) =>
    expect(find(similarityGrounder([own]), features, query)).rejects.toThrow(message),
  );
});

/** Like a trained model, it is sure of its answer: the steps from the first "a" to the last, or else all. */
function sure(seen = []) {
  return {
    async index({ values, steps, step, duration }) {
      const hits = Array.from({ length: steps }, (_, at) => values[at * LETTERS.length]);
      const span = hits.includes(1)
        ? { start: hits.indexOf(1) * step, end: (hits.lastIndexOf(1) + 1) * step }
        : { start: 0, end: duration };
      const found = {
        moments: [{ ...span, score: 0.9, hint: span }],
        hits,
        saliency: { step, scores: hits },
      };
      const joinWindows = ({ answers, shift, joinCurves }) => ({
        moments: answers.map(({ moments }, at) =>
          moments.map((one) => ({ ...shift(one, at), hint: shift(one.hint, at) })),
        ),
        extras: { hits: joinCurves(answers.map((answer) => answer.hits)) },
      });
      const index = { steps, find: async () => found, joinWindows, dispose: vi.fn() };
      seen.push(index);
      return index;
    },
  };
}

describe('windowed', () => {
  test('windows are equal, cover the video, and overlap by at least half', () =>
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 500 }), fc.integer({ min: 2, max: 80 }), (steps, size) => {
        const runs = windowsOf({ steps, step: 0.5 }, size / 2);
        expect([runs[0].first, runs.at(-1).last]).toEqual([0, steps - 1]);
        for (const [at, { first, last }] of runs.entries()) {
          expect(last - first + 1).toBe(Math.min(size, steps));
          if (at > 0) expect(first - runs[at - 1].first).toBeLessThanOrEqual(size / 2);
        }
      }),
    ));

  test("a moment across a seam, longer than a window or at the very end is found whole, with the grounder's extras", () =>
    fc.assert(
      fc.asyncProperty(planted, async ({ script, truth }) => {
        const seen = [];
        const index = await windowed(scoredBySimilarity(sure(seen), [channel]), { seconds: 20 }).index(video(script));
        const { moments, hits, saliency } = await index.find('a', { limit: 2 });
        expect(moments[0]).toMatchObject(truth);
        const { hint } = moments[0];
        expect(hint.start >= truth.start && hint.end <= truth.end).toBe(true);
        expect(hits).toEqual(saliency.scores);
        expect(saliency.scores).toEqual([...script].map((letter) => Number(letter === 'a')));
        index.dispose();
        expect(seen.every(({ steps, dispose }) => steps <= 10 && dispose.mock.calls.length === 1)).toBe(true);
      }),
    ));

  test('an abort frees the windows that were indexed', async () => {
    const [seen, stop] = [[], new AbortController()];
    const inner = sure(seen);
    const stopping = {
      index: (features) => inner.index(features).finally(() => seen.length === 2 && stop.abort(new Error('enough'))),
    };
    await expect(
      windowed(stopping, { seconds: 20 }).index(video('.'.repeat(99)), { signal: stop.signal }),
    ).rejects.toThrow('enough');
    expect(seen.map(({ dispose }) => dispose.mock.calls.length)).toEqual([1, 1]);
  });
});
