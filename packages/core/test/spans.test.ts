import { decodeSpans, toSeconds, toSteps } from '@vtg/core';
import { iou } from '@vtg/metrics';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toBoundaries } from '../src/spans/boundaries.js';

const share = fc.integer({ min: 0, max: 1000 }).map((n) => n / 1000);

/** The video ends within its last step, or up to two steps after it. */
const timeBase = fc
  .record({ steps: fc.integer({ min: 1, max: 12 }), step: fc.constantFrom(0.1, 1 / 3, 1, 2.5), rest: share })
  .map(({ steps, step, rest }) => ({ steps, step, duration: (steps - 0.99 + 3 * rest) * step }));

const runsOf = (steps) =>
  Array.from({ length: steps }, (_, first) =>
    Array.from({ length: steps - first }, (_, more) => ({ first, last: first + more })),
  ).flat();
const asSpan = ({ first, last }) => ({ start: first, end: last + 1 });
const grid = (steps) => ({ steps, step: 1, duration: steps });

const boundaries = fc.integer({ min: 1, max: 9 }).chain((steps) => {
  const weights = fc.array(share, { minLength: steps, maxLength: steps });
  return fc.record({ start: weights, end: weights });
});

test('every run of steps is a span inside the video, and converts back to itself', () => {
  fc.assert(
    fc.property(timeBase, (time) => {
      for (const run of runsOf(time.steps)) {
        const { start, end } = toSeconds(run, time);
        expect(start >= 0 && start < end && end <= time.duration).toBe(true);
        expect(toSteps({ start, end }, time)).toEqual(run);
      }
    }),
  );
});

test('toSteps finds the highest IoU of all runs', () => {
  fc.assert(
    fc.property(timeBase, share, share, (time, a, b) => {
      const span = { start: Math.min(a, b) * time.duration, end: Math.max(a, b) * time.duration };
      const best = Math.max(...runsOf(time.steps).map((run) => iou(span, toSeconds(run, time))));
      expect(iou(span, toSeconds(toSteps(span, time), time))).toBeCloseTo(best, 9);
    }),
    { numRuns: 1000 },
  );
});

test('toSteps is not floor and ceiling, and clips to the video', () => {
  expect(toSteps({ start: 0.9, end: 3.1 }, grid(5))).toEqual({ first: 1, last: 2 });
  expect(toSteps({ start: -2, end: 99 }, grid(5))).toEqual({ first: 0, last: 4 });
  expect(() => toSteps({ start: 3, end: 1 }, grid(5))).toThrow('is not a span');
  expect(() => toSeconds({ first: 0, last: 5 }, grid(5))).toThrow("within the video's 5 steps");
  expect(() => toSeconds({ first: 0, last: 0 }, { ...grid(5), step: 0 })).toThrow('step must be a positive number');
});

test.each(['probable', 'expected-iou'])('%s decoding ranks and scores as brute-force sums do', (decoding) => {
  fc.assert(
    fc.property(boundaries, ({ start, end }) => {
      const runs = runsOf(start.length);
      const weight = ({ first, last }) => start[first] * end[last];
      const total = runs.reduce((sum, run) => sum + weight(run), 0) || 1;
      const mean = (worth) => runs.reduce((sum, run) => sum + weight(run) * worth(asSpan(run)), 0) / total;
      const probability = (span) => mean((other) => Number(iou(span, other) === 1));
      const measure = decoding === 'probable' ? probability : (span) => mean((other) => iou(span, other));
      const most = (of) => Math.max(...runs.map(asSpan).map(of));

      const moments = decodeSpans({ start, end }, grid(start.length), { decoding, limit: 999, overlap: 1 });
      expect(new Set(moments.map((moment) => `${moment.start} ${moment.end}`)).size).toBe(runs.length);
      const [first, ...rest] = moments;
      expect(measure(first)).toBeCloseTo(most(measure), 6);
      expect(first.score).toBeCloseTo(measure(first), 6);
      const top = most(probability);
      const later = (p) => (decoding === 'probable' ? p : (first.score * p) / (p + top || 1));
      rest.forEach((moment, at) => {
        expect(moment.score).toBeCloseTo(later(probability(moment)), 6);
        expect(moment.score).toBeLessThanOrEqual(moments[at].score);
      });
    }),
  );
});

test('each step of a span multiplies its probability by the factor of its highlight', () => {
  const logit = fc.double({ min: -9, max: 9, noNaN: true });
  fc.assert(
    fc.property(fc.array(fc.tuple(logit, logit, logit), { minLength: 1, maxLength: 6 }), (steps) => {
      const [start, end, highlight] = [0, 1, 2].map((at) => steps.map((step) => step[at]));
      const factor = (product, value) => product * (1 + Math.exp(-value - 2)) ** -0.3;
      const weight = ({ first, last }) =>
        highlight.slice(first, last + 1).reduce(factor, Math.exp(start[first] + end[last]));
      const total = runsOf(steps.length).reduce((sum, run) => sum + weight(run), 0);
      const options = { decoding: 'probable', limit: 99, overlap: 1 };
      for (const moment of decodeSpans(toBoundaries({ start, end, highlight }, 0.3), grid(steps.length), options))
        expect(moment.score).toBeCloseTo(weight({ first: moment.start, last: moment.end - 1 }) / total, 6);
    }),
  );
});

test.each([20, 2000])('two events in %i steps are not joined across their gap', (steps) => {
  const at = (...places) => Array.from({ length: steps }, (_, step) => (places.includes(step) ? 30 : -30));
  const logits = { start: at(0, steps - 2), end: at(1, steps - 1), highlight: at(0, 1, steps - 2, steps - 1) };
  const moments = decodeSpans(toBoundaries(logits, 0.2), grid(steps), { limit: 2 });
  expect(moments.map(({ start, end }) => end - start)).toEqual([2, 2]);
  expect(moments[0].score).toBeCloseTo(0.5, 3);
});

test('the top n are the greedy suppression of the full ranking', () => {
  fc.assert(
    fc.property(boundaries, fc.constantFrom(0, 0.25, 0.5), fc.integer({ min: 1, max: 6 }), (given, overlap, limit) => {
      const time = grid(given.start.length);
      const kept = [];
      for (const moment of decodeSpans(given, time, { limit: 999, overlap: 1 })) {
        if (kept.every((better) => iou(better, moment) <= overlap)) kept.push(moment);
      }
      expect(decodeSpans(given, time, { limit, overlap })).toEqual(kept.slice(0, limit));
    }),
  );
});

test('decoding refuses logits, NaN, a wrong length and too many steps', () => {
  for (const start of [[-1, 2], [Number.NaN, 1], [1]]) {
    expect(() => decodeSpans({ start, end: [0, 1] }, grid(2))).toThrow('start must hold 2 finite probabilities');
  }
  expect(() => decodeSpans({ start: [], end: [] }, grid(10_000))).toThrow('limit of 8192');
});
