import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { matchOnDevice } from '../src/sets/match-on-device.js';

/** The least cost of pairing as many of the rows and the given columns as can be, by trying every way. */
function leastCost([costs, ...rest], columns) {
  if (!costs || columns.length === 0) return 0;
  const paired = columns.map(
    (column) =>
      costs[column] +
      leastCost(
        rest,
        columns.filter((other) => other !== column),
      ),
  );
  return Math.min(...paired, rest.length >= columns.length ? leastCost(rest, columns) : Infinity);
}

const matchers = { hungarianMatch: vtg.hungarianMatch, matchOnDevice };

test.each(
  Object.keys(matchers).flatMap((name) =>
    [
      [5, 4],
      [3, 5],
      [1, 1],
    ].map((sizes) => [name, ...sizes]),
  ),
)('%s pairs %i predictions with up to %i truths at the least cost', async (name, N, M) => {
  const rng = new vtg.Rng(N);
  const list = (length, make) => Array.from({ length }, (_, at) => make(at));
  // Odd rows have many ties. Row 0 has no truth, and the masks have holes.
  const costs = list(40, (row) => list(N, () => list(M, () => (row % 2 ? rng.integer(-1, 2) : 9 * rng.normal()))));
  const mask = vtg.Mask.from(list(40, (row) => list(M, () => row > 0 && rng.uniform() < 0.8)));
  const cost = tf.tensor3d(costs);
  const before = tf.memory().numTensors;
  const matches = matchers[name](cost, mask);
  expect(tf.memory().numTensors).toBe(before + 1);
  for (const [row, flags] of (await matches.array()).entries()) {
    const truths = list(M, (at) => at).filter((at) => mask.isReal(row, at));
    const pairs = flags.flatMap((line, n) => line.flatMap((flag, m) => (flag ? [{ n, m, flag }] : [])));
    const count = Math.min(N, truths.length);
    expect(pairs.map(({ flag, m }) => flag === 1 && truths.includes(m))).toEqual(list(count, () => true));
    expect(['n', 'm'].map((side) => new Set(pairs.map((pair) => pair[side])).size)).toEqual([count, count]);
    expect(pairs.reduce((sum, { n, m }) => sum + costs[row][n][m], 0)).toBeCloseTo(leastCost(costs[row], truths), 3);
  }
});

test('matching passes no gradient, and survives a cost that is not finite', async () => {
  const cost = tf.tensor3d([
    [
      [NaN, 5],
      [Infinity, -1],
    ],
  ]);
  const match = () => vtg.hungarianMatch(cost, vtg.Mask.full(1, 2));
  expect(await match().array()).toEqual([
    [
      [1, 0],
      [0, 1],
    ],
  ]);
  expectClose(await vtg.gradients(() => tf.sum(match()), { cost }).gradients.cost.data(), [0, 0, 0, 0]);
});

test('spans go to centres and widths, and back', async () => {
  const spans = [
    [{ start: 2, end: 6 }],
    [
      { start: 0, end: 5 },
      { start: 15, end: 20 },
    ],
  ];
  const times = [{ duration: 8 }, { duration: 20 }];
  const { values, mask } = vtg.toCenterWidth({ spans, times });
  expect(mask.lengths).toEqual([1, 2]);
  expectClose(await values.data(), [0.5, 0.5, 0, 0, 0.125, 0.25, 0.875, 0.25]);
  expect((await values.array())[1].map((span) => vtg.fromCenterWidth(span, times[1]))).toEqual(spans[1]);
});

test.each([
  [0, 0],
  [1, 0],
  [0.5, 0],
  [0.5, -1],
  [0.9, 1],
  [-3, 1],
  [3, 1],
  [0.5, 9],
])('a centre of %d and a width of %d give a span inside the video', (...span) => {
  const { start, end } = vtg.fromCenterWidth(span, { duration: 7 });
  expect([start >= 0, start < end, end <= 7]).toEqual([true, true, true]);
});

test('the losses and their gradients stay finite where nothing is matched, ranked or wrong', async () => {
  const [spans, logits] = [tf.zeros([1, 2, 2]), tf.tensor2d([[200, -200]])];
  const none = tf.zeros([1, 2, 2]);
  const { value, gradients } = vtg.gradients(
    () =>
      tf.addN([
        vtg.spanL1Loss(spans, none, none),
        vtg.giouLoss(spans, none, none),
        vtg.marginRankingLoss(logits, [undefined]),
        vtg.focalLoss(logits, tf.tensor2d([[1, 0]]), { gamma: 0.5 }),
      ]),
    { spans, logits },
  );
  expectClose(
    [...(await value.data()), ...(await gradients.spans.data()), ...(await gradients.logits.data())],
    Array(7).fill(0),
  );
});

test('wrong inputs are named', () => {
  const sequence = (dim) => ({ values: tf.zeros([1, 2, dim]), mask: vtg.Mask.full(1, 2) });
  expect(() => vtg.concatSequences([sequence(3), sequence(4)])).toThrow('part 1 must be [B, T1, D] with B = 1, D = 3');
  expect(() => vtg.pairwiseGiou(sequence(2).values, sequence(3).values)).toThrow('truth must be [B, M, 2]');
  expect(() => vtg.marginRankingLoss(tf.zeros([1, 2]), [[1, 2, 3]])).toThrow('row 0 has 3 ratings for 2 steps');
  expect(() => vtg.fromCenterWidth([NaN, 1], { duration: 1 })).toThrow('must be finite');
});
