import * as tf from '@tensorflow/tfjs';
import { Linear, Mask, tidy } from '@vtg/core';
import { checkModule } from '@vtg/core/testing';
import * as hero from '@vtg/hero';
import { expect, inject, test } from 'vitest';

const small = { dim: 4, heads: 2, dropout: 0.2 };
const emb = { ...small, kernelSize: 3, blockSize: 2 };
const model = { ...emb, dim: 8, videoDim: 6, textDim: 5 };
const pair = { video: 'B T 4', query: 'B L 4' };
const stored = { video: 'B T 6', query: 'B L 5' };

const named = (layer, inputs, ctx) => layer.forward(inputs, ctx);
const single = (layer, { x }, ctx) => layer.forward(x, ctx);

/** Calls the first token of each row unknown. */
function whole(network, { video, query, similarity }, ctx) {
  const unknown = Mask.fromLengths(
    query.mask.lengths.map(() => 1),
    query.mask.shape[1],
  );
  return network.forward({ video, query: { ...query, unknown, similarity } }, ctx);
}

const create = (name, options) => (seed) => new hero[name]({ ...options, seed });

/**
 * Finite differences take four passes for each weight tensor, which is minutes for a whole model on the slow backends.
 * There they are taken of its inputs, and its weights' gradients are held to PyTorch's by the other suite.
 */
function large(name, options, ...frozen) {
  return (seed) => {
    const module = create(name, options)(seed);
    if (['cpu', 'webgpu'].includes(inject('backend'))) return module.freeze();
    return frozen.length > 0 ? module.freeze(...frozen) : module;
  };
}

/** EMB's proposal branch learns from the loss alone, and has its own case here. */
const withoutProposals = (name, options) => large(name, options, 'fuser.proposals', 'fuser.ranker');

/** A loss of each padded row alone, since the laws compare rows. The linear layer gives the two passes' logits. */
const rowLosses = (loss) => [
  (seed) => new Linear({ inputDim: 4, outputDim: 2, seed }),
  { x: 'B T 4' },
  (layer, { x }) =>
    tidy(() => {
      const losses = x.mask.toArray().map((real, row) => {
        const [clean, masked] = tf.unstack(layer.forward(tf.slice(x.values, row, 1)), 2);
        return loss({ clean, masked }, Mask.from([real]), [[{ first: 0, last: 0 }]]);
      });
      return tf.stack(losses);
    }),
];

test.each([
  ['relevanceLoss', ...rowLosses(hero.relevanceLoss)],
  ['consistencyLoss', ...rowLosses(hero.consistencyLoss)],
  ['EmbLayer', create('EmbLayer', small), { x: 'B T 4', query: 'B T 4', source: 'B L 4' }, named],
  ['GuidedLayer, by content', create('GuidedLayer', emb), { x: 'B T 4' }, named],
  [
    'GuidedLayer, by given guides',
    create('GuidedLayer', { ...small, kernelSize: 1 }),
    { x: 'B T 4', left: 'B T 4', right: 'B T 4', source: 'B L 4' },
    (layer, { left, right, ...inputs }, ctx) =>
      layer.forward({ ...inputs, guides: { left: left.values, right: right.values } }, ctx),
  ],
  [
    'ProposalRanker on a proposalMap',
    create('ProposalRanker', small),
    { x: 'B T 4' },
    (ranker, { x }) => tidy(() => ranker.forward(hero.proposalMap(x, 2))),
  ],
  ['EmbFuser', large('EmbFuser', emb), pair, named],
  ['EmbPredictor', create('EmbPredictor', small), { x: 'B T 4' }, single],
  ['HierarchicalEmbedding', create('HierarchicalEmbedding', { ...small, levels: 3 }), { x: 'B L 4' }, single],
  ['SemanticGuidedVisualFilter', create('SemanticGuidedVisualFilter'), pair, named],
  [
    'ContrastiveMaskedTextRefiner',
    create('ContrastiveMaskedTextRefiner', { maskRate: 0.5 }),
    { low: 'B L 4', high: 'B L 4' },
    (refiner, { low, high }, ctx) => refiner.forward([low, high], ctx),
  ],
  [
    'FilteringAndRefinementEngine',
    create('FilteringAndRefinementEngine', { maskRate: 0.5 }),
    pair,
    // The last pass: in training the masked one.
    (engine, { video, query }, ctx) =>
      tidy(() => {
        const pairs = engine.forward({ video, levels: [query] }, ctx);
        return [pairs.video, pairs.query].map(({ values }) => values.slice(values.shape[0] - video.mask.shape[0]));
      }),
  ],
  [
    'LevelAggregation',
    create('LevelAggregation', { dim: 5, levels: 2 }),
    { low: 'B 7', high: 'B 7' },
    (aggregation, { low, high }) => tidy(() => aggregation.forward(low.concat(high))),
  ],
  [
    'Emb',
    withoutProposals('Emb', { ...model, similarity: true, contentScale: 1, contentDropout: 0 }),
    { ...stored, similarity: 'B T 4' },
    whole,
  ],
  ['Hero on EMB', withoutProposals('Hero', { ...model, levels: 2, layersPerLevel: 1 }), stored, whole],
  ['Hero on VSLNet', large('Hero', { ...model, base: 'vslnet', levels: 2, layersPerLevel: 1 }), stored, whole],
])('%s keeps every law', async (_, create, inputs, forward) => {
  expect((await checkModule({ create, inputs, forward })).passed).toHaveLength(8);
});
