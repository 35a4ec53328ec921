import * as tf from '@tensorflow/tfjs';
import { boundaryLoss, highlightLoss, Mask, Rng } from '@vtg/core';
import * as hero from '@vtg/hero';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { contentGuides } from '../src/emb/guided-layer.js';
import { proposalSpans } from '../src/emb/proposal-map.js';

beforeEach(() => tf.engine().startScope());
afterEach(() => tf.engine().endScope());

const sigmoid = (x) => 1 / (1 + Math.exp(-x));
const training = (seed) => ({ training: true, rng: new Rng(seed), progress: 0 });
const random = (shape, lengths, seed = 1) => ({
  values: tf.randomNormal(shape, 0, 1, 'float32', seed),
  mask: Mask.fromLengths(lengths, shape[1]),
});
/** One row, of which the first `length` steps are real. */
const row = (steps, length = steps.length) => ({
  values: tf.tensor3d([steps]),
  mask: Mask.fromLengths([length], steps.length),
});
const span = (first, last) => ({ first, last });

describe('HERO', () => {
  test('Eq. 3-5: level 0 is the query, and each other level is its layers on the one before', async () => {
    using hem = new hero.HierarchicalEmbedding({ dim: 6, heads: 2, levels: 3, seed: 0 });
    const query = random([2, 5, 6], [5, 3]);
    const levels = hem.forward(query);
    expect(hem.encoders.map(({ length }) => length)).toEqual([2, 2]);
    expect(await levels[0].values.array()).toEqual(await query.values.array());
    for (const [at, [first, second]] of hem.encoders.entries()) {
      expectClose(
        await levels[at + 1].values.data(),
        await second.forward({ x: first.forward({ x: levels[at] }) }).values.data(),
      );
    }
  });

  test('Eq. 6-7: the video times the sigmoid of its attention over the real words', async () => {
    const filtered = new hero.SemanticGuidedVisualFilter().forward({
      video: row([[2, -1]]),
      query: row(
        [
          [1, 0],
          [0, 3],
          [50, 50],
        ],
        2,
      ),
    });
    const first = sigmoid((2 - -3) / Math.SQRT2);
    expectClose(await filtered.values.data(), [2 * sigmoid(first), -1 * sigmoid(3 * (1 - first))]);
  });

  test('Eq. 8: every level loses the same tokens, at the rate given', async () => {
    const levels = [1, 2].map((value) => ({ values: tf.fill([40, 50, 1], value), mask: Mask.full(40, 50) }));
    const [low, high] = new hero.ContrastiveMaskedTextRefiner({ maskRate: 0.3 }).forward(levels, training(0));
    const kept = Array.from(await low.values.data());
    expect(Array.from(await high.values.data())).toEqual(kept.map((flag) => 2 * flag));
    expect(kept.filter((flag) => flag === 0).length / 2000).toBeCloseTo(0.3, 1);
    expect(low.mask).toBe(levels[0].mask);
  });

  test('Eq. 8: one real token always stays, and at inference all do', async () => {
    const refiner = new hero.ContrastiveMaskedTextRefiner({ maskRate: 1 });
    const query = {
      values: tf.ones([2, 4, 1]),
      mask: Mask.from([
        [true, true, true, true],
        [false, false, true, false],
      ]),
    };
    const realKept = ([{ values }]) => tf.sum(tf.mul(tf.squeeze(values), query.mask.toTensor()), 1).array();
    expect(await realKept(refiner.forward([query], training(0)))).toEqual([1, 1]);
    expect(await realKept(refiner.forward([query]))).toEqual([4, 1]);
  });

  test('CFRE lists the clean levels and then the masked ones, each with its own filtered video', async () => {
    const [video, ...levels] = [random([2, 7, 4], [7, 3]), random([2, 5, 4], [2, 5], 2), random([2, 5, 4], [2, 5], 3)];
    const pairs = new hero.FilteringAndRefinementEngine({ maskRate: 0.5 }).forward({ video, levels }, training(4));
    const queries = [
      ...levels,
      ...new hero.ContrastiveMaskedTextRefiner({ maskRate: 0.5 }).forward(levels, training(4)),
    ];
    const videos = queries.map((query) => new hero.SemanticGuidedVisualFilter().forward({ video, query }));
    expectClose(await pairs.query.values.data(), await tf.concat(queries.map(({ values }) => values)).data());
    expectClose(await pairs.video.values.data(), await tf.concat(videos.map(({ values }) => values)).data());
    expect(pairs.video.mask.lengths).toEqual([7, 3, 7, 3, 7, 3, 7, 3]);

    const plain = new hero.FilteringAndRefinementEngine({ sgvf: false, cmtr: false }).forward(
      { video, levels },
      training(4),
    );
    expect(await plain.video.values.array()).toEqual(await tf.tile(video.values, [2, 1, 1]).array());
  });

  test('Eq. 15-17: outputs are summed over the levels, with weights that start nearly equal', async () => {
    using aggregation = new hero.LevelAggregation({ dim: 16, levels: 2, seed: 0 });
    const [low, high] = await aggregation.levelWeights().data();
    expect(low + high).toBeCloseTo(1);
    expect(Math.abs(low - high)).toBeLessThan(0.2);
    const spans = [span(0, 1)];
    const { nested } = aggregation.forward({ nested: { logits: tf.tensor2d([[1], [2], [10], [20]]), spans } });
    expectClose(await nested.logits.data(), [low + 10 * high, 2 * low + 20 * high]);
    expect(nested.spans).toBe(spans);
  });

  test('Eq. 9 and 19-20: the losses, with a step of padding', async () => {
    const relevance = { clean: tf.tensor2d([[2, 0, 9]]), masked: tf.tensor2d([[-1, 1, -9]]) };
    const mask = Mask.fromLengths([2], 3);
    const crossEntropies = [2, -0, -1, -1].map((margin) => -Math.log(sigmoid(margin)));
    expectClose(await hero.relevanceLoss(relevance, mask, [[span(0, 0)]]).data(), [
      crossEntropies.reduce((a, b) => a + b) / 4,
    ]);
    const [p, q] = [sigmoid(2), sigmoid(-2)];
    expectClose(await hero.consistencyLoss(relevance, mask).data(), [
      p * Math.log(p / q) + (1 - p) * Math.log((1 - p) / (1 - q)),
    ]);
  });
});

describe('EMB', () => {
  const video = () => row([[-3], [-5], [4], [1], [2], [99]], 5);

  test('a content guide is the maximum strictly to one side, or zero', async () => {
    const { left, right } = contentGuides(video());
    expect(Array.from(await left.data(), (x) => x + 0).slice(0, 5)).toEqual([0, -3, -3, 4, 4]);
    expect(Array.from(await right.data(), (x) => x + 0).slice(0, 5)).toEqual([4, 4, 2, 2, 0]);
  });

  test('a cell of the map is the maximum over its blocks, and a block below zero stays there', async () => {
    expect(Array.from(await hero.proposalMap(video(), 2).values.data())).toEqual([-3, 4, 4, 4, 4, 2]);
    expect(hero.proposalMap(random([2, 5, 1], [5, 3]), 2).mask.lengths).toEqual([6, 3]);
  });

  test('the threshold falls from 1 to 0.5', () => {
    expectClose(
      [0, 5, 8, 10, 12, 15, 19].map((epoch) => hero.elasticThreshold(epoch / 20)),
      [0.99998, 0.99665, 0.9404, 0.75, 0.5596, 0.50335, 0.50006],
      1e-5,
    );
  });

  // The cells cover steps 0-1, 0-3, 2-3, 0-4, 2-4 and 4. Their IoUs with the label are 1/4, 3/4, 2/3, 3/5, 1/2 and 0.
  const mask = Mask.fromLengths([5], 6);
  const targets = [[span(1, 3)]];
  const proposals = (ranks) => ({ logits: tf.tensor2d([ranks]), spans: proposalSpans(6, 2) });
  const shares = [0.1, 0.2, 0.3, 0.15, 0.25];
  const logits = () => tf.log(tf.tensor2d([[...shares, 1]]));

  test('the ranking target rises with the IoU from 0.3 to 0.7', async () => {
    const wanted = [0, 1, (2 / 3 - 0.3) / 0.4, 0.75, 0.5, 0];
    const loss = wanted.reduce((sum, y) => sum - y * Math.log(sigmoid(1)) - (1 - y) * Math.log(sigmoid(-1)), 0) / 6;
    expectClose(await hero.rankingLoss(proposals([1, 1, 1, 1, 1, 1]), mask, targets).data(), [loss]);
  });

  test.each([
    ['the best-ranked proposal that overlaps enough', [9, 1, 2, 3, 0, 9], 1, 0.3 * 0.4, span(0, 4)],
    ['a proposal inside the label', [9, 1, 5, 3, 0, 9], 1, 0.5 * 0.15, span(1, 3)],
    ['the only one that reaches 0.75', [9, 1, 2, 3, 0, 9], 0.5, 0.3 * 0.15, span(0, 3)],
  ])('the bounds stretch to %s', async (_, ranks, progress, mass, hull) => {
    const all = { start: logits(), end: logits(), proposals: proposals(ranks) };
    expectClose(await hero.elasticBoundaryLoss(all, mask, targets, progress).data(), [-Math.log(mass)]);
    expectClose(
      await hero.elasticHighlightLoss(all.start, all.proposals, mask, targets, progress).data(),
      await highlightLoss(all.start, mask, [[hull]]).data(),
    );
  });

  test('with no proposal near, the loss is the cross-entropy, and several labels share a row', async () => {
    const plain = { start: logits(), end: logits() };
    const early = hero.elasticBoundaryLoss({ ...plain, proposals: proposals([1, 2, 3, 4, 5, 6]) }, mask, targets, 0);
    expectClose(await early.data(), await boundaryLoss(plain, mask, targets).data());
    const two = hero.elasticBoundaryLoss(plain, mask, [[span(0, 1), span(2, 4)]], 1);
    expectClose(await two.data(), [-Math.log(0.1 * 0.2 * 0.3 * 0.25) / 2]);
  });
});
