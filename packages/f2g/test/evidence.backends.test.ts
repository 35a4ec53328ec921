import * as tf from '@tensorflow/tfjs';
import { capture, gradients, Mask } from '@vtg/core';
import * as f2g from '@vtg/f2g';
import { generalizedIou, iou } from '@vtg/metrics';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { neighbourSimilarity } from '../src/evidence/neighbours.js';
import { batch, mean, plain, read, rowsOf, scalar, sequence, training } from './inputs.js';

const softplus = (x) => Math.log1p(Math.exp(x));

describe('ProposalHead', () => {
  test("Eq. 10: a proposal lies around its step's middle, among the row's real steps, and inside the video", async () => {
    using head = new f2g.ProposalHead({ dim: 4, seed: 0 });
    head.load(
      { 'offsets.linear2.weight': tf.zeros([2, 4]), 'offsets.linear2.bias': tf.tensor([0.5, -1]) },
      { strict: false },
    );
    const mask = Mask.from([[true, true, false, true, true]]);
    const [proposals] = await f2g.readProposals(head.forward({ ...sequence([5], 4), mask }));
    const middles = [1 / 8, 3 / 8, 5 / 8, 7 / 8];
    expect(proposals.map(({ step }) => step)).toEqual([0, 1, 3, 4]);
    expectClose(
      proposals.map(({ start }) => start),
      middles.map((middle) => Math.max(middle - softplus(-0.5) / 2, 0)),
    );
    expectClose(
      proposals.map(({ end }) => end),
      middles.map((middle) => middle + softplus(-2) / 2),
    );
  });

  test('offsets in steps give an event one length, however long its video is', async () => {
    using head = new f2g.ProposalHead({ dim: 4, offsets: 'steps', seed: 0 });
    head.load({ 'offsets.linear2.weight': tf.zeros([2, 4]) }, { strict: false });
    const rows = await f2g.readProposals(head.forward(sequence([11, 23], 4)));
    const lengths = rows.map((list) => (list[5].end - list[5].start) * list.length);
    expectClose(lengths, [24 * softplus(-1), 24 * softplus(-1)]);
  });

  test.each([1, 2, 7])('each step is told its cosine with %i neighbours on each side', async (reach) => {
    const latents = sequence([5, 3], 4);
    const rows = await latents.values.array();
    const cosine = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0) / Math.hypot(...a) / Math.hypot(...b);
    const offsets = Array.from({ length: 2 * reach }, (_, at) => at - reach + Number(at >= reach));
    const wanted = rows.flatMap((steps, row) =>
      steps.flatMap((step, t) =>
        offsets.map((by) =>
          [t, t + by].every((at) => latents.mask.isReal(row, at)) ? cosine(step, steps[t + by]) : 0,
        ),
      ),
    );
    expectClose(await read(neighbourSimilarity(latents, reach)), wanted);
  });
});

describe('Eq. 12', () => {
  const found = () => ({
    start: tf.tensor([
      [0.1, 0.5, 0.8],
      [0, 0.3, 0.9],
    ]),
    end: tf.tensor([
      [0.4, 0.7, 0.9],
      [1, 0.6, 1],
    ]),
    objectness: tf.tensor([
      [1, -2, 0.5],
      [0, 3, 50],
    ]),
    mask: Mask.fromLengths([3, 2]),
  });
  /** A partial overlap, a gap, and a span inside its proposal. */
  async function matches() {
    const [first, second] = await f2g.readProposals(found());
    return [
      [
        { proposal: first[0], truth: { start: 0.2, end: 0.6 } },
        { proposal: first[2], truth: { start: 0.1, end: 0.3 } },
      ],
      [{ proposal: second[0], truth: { start: 0.25, end: 0.5 } }],
    ];
  }

  test('the regression loss is the mean L1 distance plus one less the true generalised IoU', async () => {
    const pairs = await matches();
    const wanted = pairs
      .flat()
      .map(
        ({ proposal, truth }) =>
          Math.abs(proposal.start - truth.start) +
          Math.abs(proposal.end - truth.end) +
          1 -
          generalizedIou(proposal, truth),
      );
    expectClose(await read(f2g.regressionLoss(found(), pairs)), [mean(wanted)]);
    expect(await scalar(f2g.regressionLoss(found(), [[], []]))).toBe(0);
  });

  test('a proposal that misses its span is pulled by the IoU term too', async () => {
    const [proposals, [[, apart]]] = [found(), await matches()];
    const { start } = gradients(() => f2g.regressionLoss(proposals, [[apart], []]), {
      start: proposals.start,
    }).gradients;
    expectClose(await read(start), [0, 0, 1 + 1 / 0.8, 0, 0, 0]);
  });

  test.each([0, 4])('matched or not, a proposal learns its best IoU, less a centerness of %i', async (centerness) => {
    const pairs = await matches();
    const logits = await found().objectness.array();
    const entropies = (await f2g.readProposals(found())).flatMap((list, row) =>
      list.map((proposal, step) => {
        const claims = pairs[row].map(({ truth }) => {
          const off =
            ((step + 0.5) / list.length - (truth.start + truth.end) / 2) /
            (Math.max(truth.end - truth.start, 1 / list.length) / 2);
          return iou(proposal, truth) * Math.exp(-centerness * off ** 2);
        });
        return softplus(logits[row][step]) - logits[row][step] * Math.max(...claims);
      }),
    );
    expectClose(await read(f2g.objectnessLoss(found(), pairs, centerness)), [mean(entropies)]);
  });

  test('Stage 2 weights the two, needs no query, and reaches every weight', async () => {
    const temporal = new f2g.TemporalModule({ dim: 4, inputDim: 6, layers: 1, dropout: 0.3, seed: 0 });
    const proposals = new f2g.ProposalHead({ dim: 4, dropout: 0.3, seed: 0 });
    const stage = new f2g.ProposalWarmUp({ temporal, proposals, matchesPerSpan: 2, objectnessWeight: 3 });
    const { query: _, ...videos } = batch();
    const prepared = await stage.prepare(videos, training());
    const losses = () => stage.loss(videos, prepared, training());
    const ctx = training();
    const seen = proposals.forward(temporal.forward(videos.video, ctx), ctx);
    const shares = [
      [
        { start: 4 / 14, end: 10 / 14 },
        { start: 0, end: 2 / 14 },
      ],
      [{ start: 0.5, end: 1 }],
    ];
    const pairs = (await f2g.readProposals(seen)).map((list, row) => f2g.matchProposals(list, shares[row], 2));
    expectClose(await read(losses().regression), await read(tf.mul(f2g.regressionLoss(seen, pairs), 2)));
    expectClose(await read(losses().objectness), await read(tf.mul(f2g.objectnessLoss(seen, pairs, 4), 3)));
    const learned = gradients(() => tf.addN(Object.values(losses())), stage.parameters()).gradients;
    expect(Object.keys(learned)).toEqual(Object.keys(stage.parameters()));

    const pools = await stage.prepare(videos);
    const best = shares.flatMap((truths, row) =>
      truths.map((truth) => Math.max(...pools[row].map((unit) => iou(unit, truth)))),
    );
    expectClose([(await stage.validate([videos])).coverage], [100 * mean(best)]);
  });
});

describe('SpanEvidenceEncoder', () => {
  test.each([32, 12, 7])('needs only a width: %i', (dim) => {
    using see = new f2g.SpanEvidenceEncoder({ dim });
    expect(see.forward({ latents: sequence([5], dim), spans: [[{ first: 0, last: 4 }]] }).values.shape).toEqual([
      1,
      1,
      4,
      dim,
    ]);
  });

  test('Eq. 13-14: all spans in one batch give what stacked cross-attention gives on each crop alone', async () => {
    using see = new f2g.SpanEvidenceEncoder({ dim: 4, heads: 2, tokens: 3, outputDim: 5, seed: 0 });
    const latents = sequence([7, 4], 4);
    const spans = [
      [
        { first: 1, last: 5 },
        { first: 6, last: 6 },
        { first: 0, last: 2 },
      ],
      [{ first: 2, last: 3 }],
    ];
    const { values, mask } = see.forward({ latents, spans });
    expect([values.shape, mask.lengths]).toEqual([
      [2, 3, 3, 5],
      [3, 1],
    ]);
    const tokens = await values.array();
    for (const [row, list] of spans.entries()) {
      for (const [id, { first, last }] of list.entries()) {
        const crop = rowsOf(latents.values, row, first, last);
        const state = see.layers.reduce((queries, layer) => plain.crossAttention(layer, queries, crop, 2), see.queries);
        expectClose(tokens[row][id].flat(), await read(plain.linear(see.output, plain.norm(see.norm, state))));
      }
    }
  });

  test.each([
    [[[{ start: 0, end: 2 }]], 'a span must be { first, last } in steps from 0 to 4, but one is {"start":0,"end":2}'],
    [[[{ first: 0, last: 5 }]], 'in steps from 0 to 4'],
    [[[{ first: 3, last: 2 }]], 'in steps from 0 to 4'],
    [[{ first: 0, last: 1 }], 'a list of { first, last } for each of the 1 videos'],
    [[[]], 'a list of { first, last } for each of the 1 videos'],
    [undefined, 'a list of { first, last } for each of the 1 videos'],
  ])('refuses the spans %j', (spans, message) => {
    using see = new f2g.SpanEvidenceEncoder({ dim: 4 });
    expect(() => see.forward({ latents: sequence([5], 4), spans })).toThrow(message);
  });
});

test("the evidence encoder's attention is captured for each span, and lies wholly inside it", async () => {
  using see = new f2g.SpanEvidenceEncoder({ dim: 4, heads: 2, tokens: 3, seed: 0 });
  const spans = [
    { first: 1, last: 2 },
    { first: 2, last: 4 },
  ];
  const pass = () => tf.dispose(see.forward({ latents: sequence([5], 4), spans: [spans] }));
  const { attention } = await capture(see, { attention: [''] }, pass);
  expect(Object.keys(attention)).toEqual(['layers.0', 'layers.1']);
  const [{ shape, values }] = attention['layers.1'];
  expect(shape).toEqual([2, 2, 3, 5]);
  for (let row = 0; row < 12; row++) {
    const { first, last } = spans[Math.floor(row / 6)];
    const inside = values.slice(5 * row + first, 5 * row + last + 1);
    expect(inside.reduce((a, b) => a + b)).toBeCloseTo(1, 5);
  }
});
