import { F2G } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';
import { TINY } from './inputs.js';

await useFastBackend();

const pool = [0, 1, 2, 3].map((at) => ({ start: 5 * at, end: 5 * at + 5, score: 1 }));
const CENTRES = [2, 7];

/** Two queries on one video of 20 steps, whose events are the pool's first two units. */
const casesOf = (citations, peaks) =>
  citations.map((id, at) => ({
    video: 'a',
    duration: 20,
    spans: [pool[at]],
    found: {
      pool,
      moments: [{ ...pool[id], citation: { ...pool[id], id } }],
      centerScores: Array.from({ length: 20 }, (_, step) => Number(peaks.includes(step))),
    },
  }));

test('working parts stand far above chance, and have no fault', async () => {
  using model = new F2G(TINY);
  const figures = await model.health({ cases: casesOf([0, 3], CENTRES) });
  expect(figures).toEqual({
    'Center-AP': 100,
    'Center-AP by chance': 10,
    'best cited': 50,
    'best cited by chance': 25,
  });
  expect(model.faults(figures)).toEqual([]);
});

test('a flat objectness and wrong citations are both named', async () => {
  using model = new F2G(TINY);
  expect(model.faults(await model.health({ cases: casesOf([2, 3], []) }))).toEqual([
    expect.stringContaining('Center-AP is 10.0, and chance gives 10.0'),
    expect.stringContaining('best unit for 0% of the queries, and chance for 25%'),
  ]);
});

test('a pool of one unit is no fault', () => {
  using model = new F2G(TINY);
  expect(model.faults({ 'best cited': 90, 'best cited by chance': 90 })).toEqual([]);
});
