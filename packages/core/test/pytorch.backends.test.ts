import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import fixtures from './fixtures/layers.safetensors';

// fixtures/make-layers.py makes the file, and holds the same masks and labels.
const { arrays } = vtg.decodeSafetensors(fixtures);
const mask = vtg.Mask.fromLengths([7, 4, 1]);
const queryMask = vtg.Mask.fromLengths([2, 5, 3]);
const unknown = vtg.Mask.from([1, 4, 9].map((place) => [0, 1, 2, 3, 4].map((token) => token === place)));
const targets = [[{ first: 1, last: 6 }], [{ first: 0, last: 3 }], [{ first: 0, last: 0 }]];

const video = (values) => ({ values, mask });
const query = (values) => ({ values, mask: queryMask });
const under = (prefix, convert) => arraysUnder(arrays, prefix, convert);
const toTensor = ({ values, shape }) => tf.tensor(values, shape);

const op = (forward) => [undefined, (_, inputs) => forward(inputs)];
const onTensor = (layer, { x }) => layer.forward(x);
const onSequence = (layer, { x }) => layer.forward(video(x)).values;
const small = { heads: 2, convolutions: 2, kernelSize: 3 };
const decoder = (options) => [
  () => new vtg.TransformerDecoderLayer({ dim: 6, heads: 2, hiddenDim: 10, ...options }),
  (layer, { x, q }) => layer.forward({ target: video(x), memory: query(q) }).values,
];
const onSpans = (measure, scale = 1) =>
  op(({ x, y }) => measure(vtg.sigmoid(tf.mul(x, scale)), vtg.sigmoid(tf.mul(y, scale))));
const onMatches = (loss) =>
  onSpans((spans, truth) => {
    const matches = tf.buffer([3, 5, 2]);
    for (const place of [
      [0, 4, 0],
      [0, 1, 1],
      [1, 0, 1],
      [2, 2, 0],
    ])
      matches.set(1, ...place);
    return loss(spans, truth, matches.toTensor());
  });
const ratings = [0, 1, 2].map((row) => Array.from({ length: 7 }, (_, step) => (7 * row + step) % 4));

const cases = {
  ...Object.fromEntries(
    ['relu', 'gelu', 'silu', 'sigmoid', 'tanh'].map((name) => [name, op(({ x }) => vtg[name](tf.mul(x, 3)))]),
  ),
  softmax: op(({ x }) => vtg.softmax(x, mask)),
  logSoftmax: op(({ x }) => vtg.logSoftmax(x, mask)),
  meanPool: op(({ x }) => vtg.meanPool(video(x))),
  maxPool: op(({ x }) => vtg.maxPool(video(x))),
  poolBlocks: op(({ x }) => vtg.poolBlocks({ values: x, mask: vtg.Mask.full(3, 7) }, 3, 'max').values),
  crossEntropy: op(({ x }) => vtg.crossEntropy(x, [6, 3, 0], mask)),
  softCrossEntropy: op(({ x, y }) => vtg.crossEntropy(x, vtg.softmax(y))),
  meanSquaredError: op(({ x, y }) => vtg.meanSquaredError(x, y, mask)),
  binaryCrossEntropy: op(({ x, y }) => vtg.binaryCrossEntropy(tf.mul(x, 9), vtg.sigmoid(y), mask)),
  klDivergence: op(({ x, y }) => vtg.klDivergence(x, y, mask)),
  causalAttention: op(({ x, y }) => vtg.attention({ query: x, key: y, value: y, heads: 2, causal: true })),
  spanMax: op(
    ({ x }) =>
      vtg.spanMax({ values: x, mask: vtg.Mask.full(3, 7) }, [
        { first: 0, last: 6 },
        { first: 2, last: 4 },
        { first: 3, last: 3 },
      ]).values,
  ),
  Lstm: [() => new vtg.Lstm({ inputDim: 6, hiddenDim: 5, bidirectional: true }), onSequence],
  Linear: [() => new vtg.Linear({ inputDim: 6, outputDim: 4 }), onTensor],
  LayerNorm: [() => new vtg.LayerNorm({ dim: 6 }), onTensor],
  Embedding: [
    () => new vtg.Embedding({ count: 5, dim: 3 }),
    (layer) =>
      layer.forward([
        [4, 0, 4],
        [1, 1, 2],
      ]),
  ],
  Conv1d: [() => new vtg.Conv1d({ inputDim: 6, outputDim: 4, kernelSize: 4, dilation: 3 }), onSequence],
  DepthwiseConv1d: [() => new vtg.DepthwiseConv1d({ dim: 6, kernelSize: 4 }), onSequence],
  Mlp: [() => new vtg.Mlp({ inputDim: 6, hiddenDim: 10, outputDim: 4 }), onTensor],
  MultiheadAttention: [
    () => new vtg.MultiheadAttention({ dim: 6, heads: 2 }),
    (layer, { x, q }) => layer.forward({ query: video(x), source: query(q) }).values,
  ],
  preNorm: [() => new vtg.TransformerEncoderLayer({ dim: 6, heads: 2, hiddenDim: 10 }), onSequence],
  postNorm: [
    () => new vtg.TransformerEncoderLayer({ dim: 6, heads: 2, hiddenDim: 10, normFirst: false, activation: 'relu' }),
    onSequence,
  ],
  separateKeys: [
    () => new vtg.MultiheadAttention({ dim: 6, heads: 2 }),
    (layer, { x, q, v }) => layer.forward({ query: video(x), key: query(q), value: query(v) }).values,
  ],
  preNormDecoder: decoder(),
  postNormDecoder: decoder({ normFirst: false, activation: 'relu' }),
  pairwiseL1: onSpans(vtg.pairwiseL1),
  pairwiseGiou: onSpans(vtg.pairwiseGiou, 2),
  spanL1Loss: onMatches(vtg.spanL1Loss),
  giouLoss: onMatches(vtg.giouLoss),
  focalLoss: op(({ x, y }) => vtg.focalLoss(tf.mul(x, 3), vtg.sigmoid(y), { mask, alpha: 0.3, gamma: 1.5 })),
  marginRankingLoss: op(({ x }) => vtg.marginRankingLoss(x, ratings, { mask, margin: 0.5 })),
  sinePositions: op(({ x }) => tf.mul(x, vtg.sinePositions(mask, 6))),
  concatSequences: op(({ x, q }) => {
    const joined = vtg.concatSequences([video(x), query(q)]);
    const real = [...joined.mask.toFlags()].flatMap((flag, at) => (flag ? [at] : []));
    return vtg.embedding(tf.reshape(joined.values, [-1, 6]), real);
  }),
  AttentionPool: [() => new vtg.AttentionPool({ dim: 6 }), (layer, { x }) => layer.forward(video(x))],
  FeatureEncoder: [() => new vtg.FeatureEncoder({ dim: 6, positions: 'learned', ...small }), onSequence],
  ContextQueryAttention: [
    () => new vtg.ContextQueryAttention({ dim: 6 }),
    (layer, { x, q }) => layer.forward({ context: video(x), query: query(q) }).values,
  ],
  VslNet: [
    () => new vtg.VslNet({ videoDim: 6, textDim: 6, dim: 4, ...small }),
    (model, { x, q }) =>
      tf.addN(Object.values(model.loss({ video: video(x), query: { ...query(q), unknown }, targets }))),
  ],
};

test('every fixture is used', () => {
  expect(new Set(Object.keys(arrays).map((name) => name.split('/')[0]))).toEqual(
    new Set([...Object.keys(cases), 'AdamW']),
  );
});

test.each(Object.entries(cases))(
  '%s is within 1e-4 of PyTorch, forward and backward',
  async (name, [create, forward]) => {
    const layer = create?.().load(under(`${name}/weight/`));
    const inputs = under(`${name}/input/`, toTensor);
    const upstream = arrays[`${name}/upstream`];

    const output = forward(layer, inputs);
    expect(output.shape).toEqual(upstream.shape);
    const real = (await output.data()).map((value, at) => (upstream.values[at] === 0 ? 0 : value));
    expectClose(real, arrays[`${name}/output`].values, 1e-4, 'output');

    const loss = () => tf.sum(tf.mul(forward(layer, inputs), toTensor(upstream)));
    const { gradients } = vtg.gradients(loss, { ...inputs, ...layer?.parameters() });
    const expected = under(`${name}/gradient/`);
    expect(Object.keys(gradients).sort()).toEqual(Object.keys(expected).sort());
    for (const key in expected) expectClose(await gradients[key].data(), expected[key].values, 1e-4, key);
  },
);

test("AdamW follows PyTorch's, with groups and with a step that leaves a parameter out", async () => {
  using layer = new vtg.Linear({ inputDim: 3, outputDim: 2 }).load(under('AdamW/weight/'));
  const groups = [{ paths: ['bias'], rateScale: 0.5 }];
  using optimizer = new vtg.AdamW(layer.parameters(), {
    beta1: 0.8,
    beta2: 0.9,
    epsilon: 1e-3,
    weightDecay: 0.3,
    groups,
  });
  for (const step of [0, 1, 2]) optimizer.step(under(`AdamW/gradient${step}/`, toTensor), 0.1);
  const weights = await layer.weights();
  for (const key of ['weight', 'bias'])
    expectClose(weights[key].values, arrays[`AdamW/result/${key}`].values, 1e-5, key);
});
