import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { checkModule } from '@vtg/core/testing';
import { expect, test } from 'vitest';

const plain = (layer, { x }, ctx) => layer.forward(x, ctx);
const onValues = (layer, { x }, ctx) => layer.forward(x.values, ctx);
const small = { dim: 4, heads: 2, convolutions: 1, kernelSize: 3, dropout: 0.2 };
const x = { x: 'B T 6' };

const positioned = (sequence) => ({ ...sequence, positions: vtg.sinePositions(sequence.mask, 6) });

/** Calls the first token of each row unknown. */
const withUnknown = (tokens) => ({
  ...tokens,
  unknown: vtg.Mask.fromLengths(
    tokens.mask.lengths.map(() => 1),
    tokens.mask.shape[1],
  ),
});

test.each([
  ['Linear', { inputDim: 6, outputDim: 5 }, x, onValues],
  ['LayerNorm', { dim: 6 }, x, onValues],
  ['Mlp', { inputDim: 6, hiddenDim: 11, outputDim: 5, activation: 'gelu', dropout: 0.3 }, x, onValues],
  ['Embedding', { count: 8, dim: 5 }, x, (layer, { x }) => layer.forward(x.mask.lengths)],
  ['Conv1d', { inputDim: 6, outputDim: 5, kernelSize: 3, dilation: 2 }, x, plain],
  ['DepthwiseConv1d', { dim: 6, kernelSize: 5 }, x, plain],
  ['PositionalEncoding', { dim: 6 }, x, plain],
  ['PositionalEncoding', { dim: 6, kind: 'learned', tableSize: 5 }, x, plain],
  ['PositionalEncoding', { dim: 6, kind: 'none' }, x, plain],
  ['AttentionPool', { dim: 6 }, x, plain],
  [
    'MultiheadAttention',
    { dim: 6, heads: 2, dropout: 0.3 },
    { query: 'B T 6', source: 'B L 6' },
    (layer, inputs, ctx) => layer.forward(inputs, ctx),
  ],
  ['TransformerEncoderLayer', { dim: 6, heads: 3, hiddenDim: 5, dropout: 0.2 }, x, plain],
  ['TransformerEncoderLayer', { dim: 6, heads: 1, hiddenDim: 5, normFirst: false }, x, plain],
  [
    'MultiheadAttention',
    { dim: 6, heads: 3 },
    { query: 'B T 6', key: 'B L 6', value: 'B L 6' },
    (layer, inputs, ctx) => layer.forward(inputs, ctx),
  ],
  [
    'TransformerEncoderLayer',
    { dim: 6, heads: 2, hiddenDim: 5 },
    { x: 'B T 6', words: 'B L 6' },
    (layer, { x, words }, ctx) =>
      vtg.tidy(() => {
        const { values } = layer.forward(positioned(vtg.concatSequences([x, words])), ctx);
        return { values: tf.slice(values, 0, x.values.shape), mask: x.mask };
      }),
  ],
  ...[true, false].map((normFirst) => [
    'TransformerDecoderLayer',
    { dim: 6, heads: 2, hiddenDim: 5, dropout: 0.2, normFirst },
    { target: 'B T 6', memory: 'B L 6' },
    (layer, { target, memory }, ctx) =>
      vtg.tidy(() => layer.forward({ target: positioned(target), memory: positioned(memory) }, ctx)),
  ]),
  [
    'InputProjection',
    { inputDim: 6, dim: 5, dropout: 0.2, learnUnknown: true },
    x,
    (layer, { x }, ctx) => layer.forward(withUnknown(x), ctx),
  ],
  ['FeatureEncoder', { ...small, positions: 'learned' }, { x: 'B T 4' }, plain],
  [
    'ContextQueryAttention',
    { dim: 6, dropout: 0.2 },
    { context: 'B T 6', query: 'B L 6' },
    (layer, inputs, ctx) => layer.forward(inputs, ctx),
  ],
  [
    'VslNetFuser',
    small,
    { video: 'B T 4', query: 'B L 4' },
    (fuser, { video, query }, ctx) =>
      vtg.tidy(() => fuser.forward({ video: fuser.encodeVideo(video, ctx), query }, ctx)),
  ],
  ['Lstm', { inputDim: 6, hiddenDim: 3, bidirectional: true }, x, plain],
  ['QueryFusion', small, { video: 'B T 4', query: 'B L 4' }, (layer, inputs, ctx) => layer.forward(inputs, ctx)],
  [
    'SimilarityInput',
    { dim: 6, contentDropout: 0.3 },
    { video: 'B T 6', query: 'B L 6', similarity: 'B T 4' },
    (layer, inputs, ctx) => layer.forward(inputs, ctx),
  ],
  ['VslNetPredictor', small, { x: 'B T 4' }, plain],
  [
    'VslNet',
    { ...small, videoDim: 6, textDim: 5 },
    { video: 'B T 6', query: 'B L 5' },
    (model, { video, query }, ctx) => model.forward({ video, query: withUnknown(query) }, ctx),
  ],
])('%s keeps every law: %j', async (name, options, inputs, forward) => {
  const report = await checkModule({ create: (seed) => new vtg[name]({ ...options, seed }), inputs, forward });
  expect(report.passed).toHaveLength(8);
});
