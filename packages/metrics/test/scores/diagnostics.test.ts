import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  type CitationOptions,
  type CitationScores,
  type CitedRetrieval,
  centerAp,
  citationScores,
  matchedMeanIou,
  stability,
} from '../../src/index.js';
import { at, DURATION, score, some, span, threshold, trueSpans } from '../arbitraries.js';
import { average, bestCountedIou, bestPairing, share, sum } from '../oracles.js';
import { obeysTheLaws } from './laws.js';

const spans = fc.array(span, { maxLength: 4 });
const broken = [at(0, Number.NaN)];

describe('citationScores', () => {
  const k = fc.integer({ min: 1, max: 4 });
  const cited = fc.record({
    truth: trueSpans,
    moments: spans,
    pool: spans,
    cited: fc.constantFrom(undefined, -1, 0, 0.5, 1, 2, 9),
  });

  obeysTheLaws<CitedRetrieval, CitationOptions, CitationScores>({
    name: 'citationScores',
    score: citationScores,
    item: cited,
    options: fc.record({ k, threshold }, { requiredKeys: [] }),
    oracle(queries, { k = 99, threshold }) {
      const rows = queries.map(({ truth, moments, pool, cited = -1 }) => {
        const overlaps = pool.slice(0, k).map((one) => bestCountedIou(one, truth));
        const [best, chosen] = [Math.max(0, ...overlaps), overlaps[cited] ?? 0];
        return { best, chosen, final: bestCountedIou(moments[0], truth), valid: cited in overlaps };
      });
      const summary = (part: 'best' | 'chosen' | 'final') =>
        threshold === undefined ? average(rows.map((row) => row[part])) : share(rows, (row) => row[part] >= threshold);
      return {
        retrieve: summary('best'),
        cited: summary('chosen'),
        refined: summary('final'),
        gap: average(rows.map(({ best, chosen }) => best - chosen)),
        smallGap: share(rows, ({ best, chosen, valid }) => valid && best - chosen < 0.1),
        uncited: share(rows, ({ valid }) => !valid),
      };
    },
    retime: (one, { move }) => ({
      ...one,
      truth: one.truth.map(move),
      moments: one.moments.map(move),
      pool: one.pool.map(move),
    }),
  });

  it('has a Retrieve@K that rises with K and is never below Cited', () => {
    fc.assert(
      fc.property(some(cited), k, (queries, k) => {
        const { retrieve, cited } = citationScores(queries, { k });
        return cited <= retrieve && retrieve <= citationScores(queries, { k: k + 1 }).retrieve;
      }),
    );
  });

  it('does not call a gap of exactly 0.1 small, and leaves out a query with nothing to find', () => {
    const query = { truth: [at(0, 10)], moments: [], pool: [at(0, 1), at(20, 30)], cited: 1 };
    expect(citationScores([query, { ...query, truth: [] }])).toMatchObject({ gap: 0.1, smallGap: 0 });
  });
});

describe('stability', () => {
  const twice = fc.record({ truth: trueSpans, moments: spans, repeat: spans });

  obeysTheLaws({
    name: 'stability',
    score: stability,
    item: twice,
    oracle(queries) {
      const pairs = queries.map(({ truth, moments, repeat }) =>
        [moments, repeat].map(([top]) => bestCountedIou(top, truth)),
      );
      const collapses = (from: number, below: number) =>
        share(pairs, ([a, b]) => (a === 0) !== (b === 0) && a + b >= from && a + b < below);
      return {
        meanIou: average(pairs.flat()),
        deviation: average(pairs.map(([a, b]) => Math.abs(a - b))),
        consistentMiss: share(pairs, ([a, b]) => a + b === 0),
        collapse: collapses(0, 2),
        collapseLow: collapses(0, 0.3),
        collapseMiddle: collapses(0.3, 0.7),
        collapseHigh: collapses(0.7, 2),
      };
    },
    retime: (one, { move }) => ({
      truth: one.truth.map(move),
      moments: one.moments.map(move),
      repeat: one.repeat.map(move),
    }),
  });

  it('is symmetric in the two decodings', () => {
    fc.assert(
      fc.property(twice, ({ truth, moments, repeat }) => {
        expect(stability([{ truth, moments: repeat, repeat: moments }])).toEqual(
          stability([{ truth, moments, repeat }]),
        );
      }),
    );
  });

  it('puts an IoU on the edge of two bins in the higher, and leaves out a query with nothing to find', () => {
    const queries = [3, 7].map((end) => ({ truth: [at(0, 10)], moments: [at(0, end)], repeat: [] }));
    const bins = { collapseLow: 0, collapseMiddle: 0.5, collapseHigh: 0.5 };
    expect(stability([...queries, { truth: [], moments: [], repeat: [] }])).toMatchObject(bins);
  });
});

describe('matchedMeanIou', () => {
  obeysTheLaws({
    name: 'matchedMeanIou',
    score: matchedMeanIou,
    item: fc.record({ truth: spans, proposals: spans }),
    oracle: (videos) =>
      sum(videos.map(({ truth, proposals }) => bestPairing(truth, proposals))) /
      sum(videos.map(({ truth }) => truth.length)),
    retime: ({ truth, proposals }, { move }) => ({ truth: truth.map(move), proposals: proposals.map(move) }),
  });
});

describe('centerAp', () => {
  obeysTheLaws({
    name: 'centerAp',
    score: centerAp,
    item: fc.record({ truth: spans, duration: fc.constant(DURATION), centerScores: some(score) }),
    oracle(videos) {
      const steps = videos.flatMap(({ truth, duration, centerScores }) =>
        centerScores.map((score, i) => {
          const [from, to] = [i, i + 1].map((edge) => (2 * edge * duration) / centerScores.length);
          return { score, center: truth.some(({ start, end }) => from <= start + end && start + end < to) };
        }),
      );
      const precisionAt = (cut: number) =>
        share(
          steps.filter(({ score }) => score >= cut),
          ({ center }) => center,
        );
      return average(steps.filter(({ center }) => center).map(({ score }) => precisionAt(score)));
    },
    retime: (video, { scale }) => ({
      ...video,
      duration: video.duration * scale,
      truth: video.truth.map(({ start, end }) => at(start * scale, end * scale)),
    }),
  });

  it('gives a midpoint outside the video to the nearest step', () => {
    expect(centerAp([{ truth: [at(8, 30)], duration: 10, centerScores: [0, 0, 1] }])).toBe(1);
    expect(centerAp([{ truth: [at(-9, 1)], duration: 10, centerScores: [1, 0, 0] }])).toBe(1);
  });

  it.each([
    [{ duration: 0 }, 'duration must be'],
    [{ truth: broken }, 'times must be finite'],
    [{ centerScores: [Number.NaN] }, 'a score is not a number'],
    [{ centerScores: [] }, 'a video has no centerScores'],
  ])('refuses %j', (fault, message) => {
    expect(() => centerAp([{ truth: [], duration: 1, centerScores: [1], ...fault }])).toThrow(`centerAp: ${message}`);
  });
});
