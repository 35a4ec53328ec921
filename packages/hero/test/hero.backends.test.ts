import * as tf from '@tensorflow/tfjs';
import { boundaryLoss, gradients, Linear, Mask, Module, meanPool, Rng, tidy, VslNetPredictor } from '@vtg/core';
import {
  ContrastiveMaskedTextRefiner,
  EmbFuser,
  FilteringAndRefinementEngine,
  Hero,
  LevelAggregation,
} from '@vtg/hero';
import { afterEach, beforeEach, expect, test } from 'vitest';

beforeEach(() => tf.engine().startScope());
afterEach(() => tf.engine().endScope());

const small = { videoDim: 5, textDim: 3, dim: 4, heads: 2, levels: 3, layersPerLevel: 1, blockSize: 2, seed: 0 };
const training = () => ({ training: true, rng: new Rng(0), progress: 0.9 });
const batch = () => ({
  video: { values: tf.randomNormal([2, 5, 5], 0, 1, 'float32', 1), mask: Mask.fromLengths([5, 1]) },
  query: {
    values: tf.randomNormal([2, 4, 3], 0, 1, 'float32', 2),
    mask: Mask.fromLengths([1, 4]),
    unknown: Mask.fromLengths([1, 0], 4),
  },
  targets: [
    [
      { first: 0, last: 1 },
      { first: 3, last: 4 },
    ],
    [{ first: 0, last: 0 }],
  ],
});

/** Trains nothing, but shows which losses there are and that each parameter gets a finite gradient from them. */
async function lossNames(model) {
  let names = [];
  const found = gradients(() => {
    const losses = model.loss(batch(), undefined, training());
    names = Object.keys(losses);
    return tf.addN(Object.values(losses));
  }, model.parameters());
  expect(Object.keys(found.gradients)).toEqual(Object.keys(model.parameters()));
  expect(await tf.addN(Object.values(found.gradients).map((gradient) => tf.sum(gradient))).array()).toSatisfy(
    Number.isFinite,
  );
  return names;
}

class GateFuser extends Module {
  rowsSeen = [];
  constructor({ dim, seed }) {
    super();
    this.gate = new Linear({ inputDim: dim, outputDim: dim, seed });
  }
  encodeVideo({ values, mask }) {
    return { values: tf.clone(values), mask };
  }
  forward({ video, query }) {
    this.rowsSeen.push(video.mask.shape[0]);
    return tidy(() => ({
      features: { ...video, values: tf.mul(video.values, tf.expandDims(this.gate.forward(meanPool(query)), 1)) },
    }));
  }
}

class LinearPredictor extends Module {
  constructor({ dim, seed }) {
    super();
    this.edges = new Linear({ inputDim: dim, outputDim: 2, seed });
  }
  forward({ values }) {
    const [start, end] = tf.unstack(this.edges.forward(values), 2);
    return { start, end };
  }
  loss(logits, mask, targets) {
    return { edges: boundaryLoss(logits, mask, targets) };
  }
}

const ownBase = (options) => ({ fuser: new GateFuser(options), predictor: new LinearPredictor(options) });

test.each([
  [{}, 12, 6],
  [{ cmtr: false }, 6, 6],
  [{ hem: false }, 4, 2],
  [{ hem: false, sgvf: false, cmtr: false }, 2, 2],
])(
  "with %j, a user's own base model runs once on %i rows in training, and on %i at inference",
  async (parts, ...rows) => {
    using model = new Hero({ ...small, ...parts, base: ownBase });
    expect(await lossNames(model)).toEqual(['edges', 'relevance', ...(parts.cmtr === false ? [] : ['consistency'])]);
    expect(model.forward(batch()).start.shape).toEqual([2, 5]);
    expect(model.fuser.rowsSeen).toEqual(rows);
  },
);

test.each([
  ['emb', 'emb', ['ranking']],
  ['vslnet', 'vslnet', []],
  [
    "EMB's fuser and VSLNet's predictor",
    (options) => ({ fuser: new EmbFuser(options), predictor: new VslNetPredictor(options) }),
    ['ranking'],
  ],
])('on %s, every parameter learns', async (_, base, extra) => {
  using model = new Hero({ ...small, base });
  expect(await lossNames(model)).toEqual(['boundary', 'highlight', ...extra, 'relevance', 'consistency']);
});

test('an option that is undefined keeps its default', () => {
  using model = new Hero({ ...small, hem: undefined });
  expect(model.hierarchy.encoders).toHaveLength(2);
});

test('positions are added once, also on a base that has its own', () => {
  using model = new Hero({ ...small, base: 'vslnet', positions: 'learned' });
  expect(Object.keys(model.parameters()).filter((path) => /positions/i.test(path))).toEqual([
    'inputs.videoPositions.weight',
  ]);
});

const zeros = (rows, steps) => ({
  values: tf.zeros([rows, steps, 4]),
  mask: Mask.fromLengths(Array(rows).fill(steps)),
});
const aggregation = () => new LevelAggregation({ dim: 4, levels: 2 });

test.each([
  ['no list of them', aggregation, () => [tf.zeros([2, 3]), tf.zeros([2, 3])]],
  ['no list of them', aggregation, () => [zeros(2, 3), zeros(2, 3)]],
  ['no mask', aggregation, () => zeros(2, 3)],
  ['a list of at least one level', () => new ContrastiveMaskedTextRefiner(), () => zeros(2, 3)],
  [
    'FilteringAndRefinementEngine',
    () => new FilteringAndRefinementEngine({ sgvf: false }),
    () => ({ video: zeros(2, 3), levels: [zeros(1, 3)] }),
  ],
  ['Set blockSize to about 9', () => new EmbFuser(small), () => ({ video: zeros(1, 129), query: zeros(1, 2) })],
])('a wrong input is refused with "%s"', (message, create, input) => {
  using layer = create();
  expect(() => layer.forward(input())).toThrow(message);
});

test('an index gives several moments, and the relevance as saliency', async () => {
  using model = new Hero(small);
  const { video, query } = batch();
  const [clips, words] = await Promise.all(
    [video, query].map(async ({ values }) => ({
      values: await values.slice(0, 1).data(),
      steps: values.shape[1],
      dim: values.shape[2],
    })),
  );
  using index = await model.index({ ...clips, step: 2, duration: 10 });
  const { moments, saliency } = await index.find(words, { limit: 3 });
  expect(moments).toHaveLength(3);
  const { highlight } = model.forward({ video, query: { values: query.values, mask: Mask.full(2, 4) } });
  expect(saliency).toEqual({
    step: 2,
    scores: (await tf.sigmoid(highlight).array())[0].map((score) => expect.closeTo(score, 4)),
  });
});

test.each([
  [{ base: 'toString' }, 'base must be emb, vslnet or a function, but is "toString"'],
  [{ base: () => ({}) }, 'base must give { fuser, predictor }'],
  [{ levels: 0 }, 'levels must be a whole number of at least 1'],
  [{ maskRate: 2 }, 'maskRate must be from 0 to 1'],
  [{ blockSize: 1.5 }, 'blockSize must be a whole number'],
  [{ consistencyWeight: -1 }, 'consistencyWeight must be 0 or more'],
  [{ heads: 3 }, 'does not split into 3 heads'],
  [{ positions: 'rotary' }, 'must be one of none, sinusoidal, learned'],
  [{ gapPenalty: -1 }, 'gapPenalty must be from 0 to 1'],
  [{ similarity: true, contentDropout: 2 }, 'contentDropout must be from 0 to 1'],
])('%j is refused, and nothing leaks', (options, message) => {
  const before = tf.memory().numTensors;
  expect(() => new Hero({ ...small, ...options })).toThrow(message);
  expect(tf.memory().numTensors).toBe(before);
});
