import * as tf from '@tensorflow/tfjs';
import { Linear, Mask, Rng, tidy } from '@vtg/core';
import { checkModule } from '@vtg/core/testing';
import * as f2g from '@vtg/f2g';
import { expect, inject, test } from 'vitest';

const small = { dim: 4, heads: 2, dropout: 0.2, layers: 1 };
const create = (name, options) => (seed) => new f2g[name]({ ...options, seed });
const single = (layer, { x }, ctx) => layer.forward(x, ctx);

/** Finite differences of every weight take minutes on the slow backends. There they are taken of the inputs alone. */
const large = (name, options) => (seed) => {
  const module = create(name, options)(seed);
  return ['cpu', 'webgpu'].includes(inject('backend')) ? module.freeze() : module;
};

/** Two spans for each row, whatever its length. */
const runsOf = ({ mask }) =>
  mask.lengths.map((length) => [
    { first: 0, last: length - 1 },
    { first: length >> 1, last: Math.max(length - 2, length >> 1) },
  ]);

const views = (x) => [f2g.strideView(2), f2g.suffixView(0.5, 0.5)].map((view) => f2g.sampleView(x, view, new Rng(0)));

function reason(reasoner, { video, query, similarity, evidence }, ctx) {
  const unknown = Mask.fromLengths(
    query.mask.lengths.map(() => 1),
    query.mask.shape[1],
  );
  return reasoner.forward({ video, query: { ...query, unknown, similarity }, runs: runsOf(video), evidence }, ctx);
}

const reasoner = { ...small, dim: 8, videoDim: 6, textDim: 5 };
const stored = { video: 'B T 6', query: 'B L 5' };

test.each([
  [
    'poolSpace',
    (seed) => new Linear({ inputDim: 4, outputDim: 2, seed }),
    { x: 'B 5 3 4' },
    (layer, { x }) => tidy(() => f2g.poolSpace(layer.forward(x))),
  ],
  [
    'sigreg',
    (seed) => new Linear({ inputDim: 4, outputDim: 3, seed }),
    { x: 'B 5 4' },
    (layer, { x }) =>
      tidy(() =>
        tf.stack(
          tf.unstack(layer.forward(x)).map((samples) => f2g.sigreg(samples, { rng: new Rng(0), directions: 4 })),
        ),
      ),
  ],
  ['TemporalModule', create('TemporalModule', { ...small, inputDim: 6, kernelSize: 3 }), { x: 'B T 6' }, single],
  [
    'MultiViewLatentPredictor',
    create('MultiViewLatentPredictor', { ...small, views: 2 }),
    { x: 'B T 4' },
    (predictor, { x }, ctx) => tidy(() => predictor.forward({ locals: views(x), mask: x.mask }, ctx)),
  ],
  [
    'PooledLatentPredictor',
    create('PooledLatentPredictor', { ...small, views: 2, summaryDim: 5 }),
    { x: 'B T 4' },
    (predictor, { x }) => tidy(() => predictor.forward({ global: x, locals: views(x) })),
  ],
  ['ProposalHead', create('ProposalHead', { ...small, reach: 2 }), { x: 'B T 4' }, single],
  [
    'SpanEvidenceEncoder',
    create('SpanEvidenceEncoder', { ...small, tokens: 3, outputDim: 5 }),
    { x: 'B T 4' },
    (see, { x }, ctx) => see.forward({ latents: x, spans: runsOf(x) }, ctx),
  ],
  [
    'CompactReasoner',
    large('CompactReasoner', { ...reasoner, similarity: true, contentScale: 1, contentDropout: 0 }),
    { ...stored, similarity: 'B T 4', evidence: 'B 2 3 8' },
    reason,
  ],
  [
    'CompactReasoner with no citation and no evidence',
    (seed) => create('CompactReasoner', { ...reasoner, cite: false })(seed).freeze('steps'),
    stored,
    reason,
  ],
])('%s keeps every law', async (_, create, inputs, forward) => {
  expect((await checkModule({ create, inputs, forward })).passed).toHaveLength(8);
});
