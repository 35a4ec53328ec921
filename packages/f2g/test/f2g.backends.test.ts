import * as tf from '@tensorflow/tfjs';
import { gradients, highlightLoss, Module, scoredBySimilarity, toSteps, windowed } from '@vtg/core';
import { needsLanguageModel } from '@vtg/core/internal';
import { CompactReasoner, citationTarget, decodePool, F2G, f2g, regressionLoss } from '@vtg/f2g';
import { iou } from '@vtg/metrics';
import { describe, expect, test, vi } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { batch, features, mean, read, scalar, TINY, training, vectors } from './inputs.js';

const QUERY = vectors(3, TINY.textDim, 9);

const logSoftmax = (logits) => logits.map((logit) => logit - Math.log(logits.reduce((sum, x) => sum + Math.exp(x), 0)));

/** A reasoner of one's own, with fixed answers. */
class Scripted extends Module {
  constructor(script) {
    super();
    this.script = script;
  }
  loss(given) {
    this.script.seen = given;
    return {};
  }
  async read() {
    return { identify: async () => this.script };
  }
}

const scripted = (script, options) => new F2G({ ...TINY, ...options, reasoner: () => new Scripted(script) });

describe('Stage 3', () => {
  test.each([0, 0.2])(
    'Eq. 18 with a softness of %d: the ID, and the times given the unit to cite',
    async (citationSoftness) => {
      using reasoner = new CompactReasoner({
        ...TINY,
        citationSoftness,
        idWeight: 2,
        timeWeight: 3,
        highlightWeight: 4,
      });
      const pairs = batch();
      const units = [
        [
          { start: 0, end: 6 },
          { start: 4, end: 12 },
          { start: 12, end: 14 },
        ],
        [
          { start: 0, end: 2 },
          { start: 1, end: 4 },
        ],
      ];
      const cited = units.map((pool, row) => citationTarget(pool, pairs.spans[row][0]));
      expect(cited).toEqual([1, 1]);
      const logits = reasoner.forward({
        ...pairs,
        runs: units.map((pool, row) => pool.map((unit) => toSteps(unit, pairs.times[row]))),
      });
      const [identity, start, end] = await Promise.all(
        [logits.identity, logits.start, logits.end].map((x) => x.array()),
      );
      const expected = (term) =>
        mean(
          units.map((pool, row) => {
            const shares = citationSoftness
              ? logSoftmax(pool.map((unit) => iou(unit, pairs.spans[row][0]) / citationSoftness)).map(Math.exp)
              : [0, 1];
            return shares.reduce((sum, share, id) => sum - share * term(row, id), 0);
          }),
        );
      const edge = (all, row, id, side) =>
        logSoftmax(all[row][id].slice(0, pairs.times[row].steps))[pairs.targets[row][0][side]];
      const losses = reasoner.loss({ ...pairs, units, cited });
      expectClose(await Promise.all(Object.values(losses).map(scalar)), [
        2 * expected((row, id) => logSoftmax(identity[row].slice(0, units[row].length))[id]),
        3 * expected((row, id) => edge(start, row, id, 'first') + edge(end, row, id, 'last')),
        4 * (await scalar(highlightLoss(logits.saliency, pairs.video.mask, pairs.targets))),
      ]);
    },
  );

  test.each([true, false])('with cite: %s, that is whether the measurement depends on the unit', async (cite) => {
    using reasoner = new CompactReasoner({ ...TINY, cite });
    const runs = [
      [
        { first: 0, last: 1 },
        { first: 3, last: 6 },
      ],
      [{ first: 0, last: 0 }],
    ];
    const [[one, other]] = await reasoner.forward({ ...batch(), runs }).start.array();
    expect(one.some((logit, step) => Math.abs(logit - other[step]) > 1e-3)).toBe(cite);
  });

  test('Eq. 17 and 19: the reasoner gets the pool of this very pass, and the unit to cite is pulled to the truth', async () => {
    const script = {};
    using model = scripted(script, { proposalWeight: 0.5 });
    const pairs = batch();
    const pools = await model.prepare(pairs, training());
    const { proposal } = model.loss(pairs, pools, training());
    const { units, cited, evidence } = script.seen;
    expect([evidence.values.shape, evidence.mask.lengths]).toEqual([
      [2, 3, 2, 8],
      [3, 2],
    ]);
    expect(cited).toEqual(units.map((pool, row) => citationTarget(pool, pairs.spans[row][0])));

    const ctx = training();
    const found = model.proposals.forward(model.temporal.forward(pairs.video, ctx), ctx);
    const [ends] = await found.end.array();
    expectClose(
      units[0].map(({ end }) => end),
      pools[0].map(({ step }) => 14 * ends[step]),
    );
    const truths = [
      { start: 4 / 14, end: 10 / 14 },
      { start: 0.5, end: 1 },
    ];
    const wanted = regressionLoss(
      found,
      truths.map((truth, row) => [{ truth, proposal: pools[row][cited[row]] }]),
    );
    expectClose(await read(proposal), await read(tf.mul(wanted, 0.5)));
  });

  test.each([
    [{}, ['id', 'time', 'highlight', 'proposal']],
    [{ cite: false, evidenceTokens: 0 }, ['time', 'highlight', 'proposal']],
  ])('with %j all but the objectness learns, and nothing leaks', async (options, names) => {
    const pairs = batch();
    const before = tf.memory().numTensors;
    const model = new F2G({ ...TINY, ...options });
    const pools = await model.prepare(pairs, training());
    const total = () => {
      const losses = model.loss(pairs, pools, training());
      expect(Object.keys(losses)).toEqual(names);
      return tf.addN(Object.values(losses));
    };
    const found = gradients(total, model.parameters());
    const idle = Object.keys(model.parameters()).filter((path) => !found.gradients[path]);
    expect(idle.filter((path) => !/^proposals\.objectness|unknown$/.test(path))).toEqual([]);
    for (const gradient of Object.values(found.gradients))
      expect((await read(gradient)).every(Number.isFinite)).toBe(true);
    tf.dispose(found);
    model.dispose();
    expect(tf.memory().numTensors).toBe(before);
  });
});

describe('find', () => {
  test.each([1, 2, 9])(
    'on %i steps, each moment lies in the video and cites its own unit of the pool',
    async (steps) => {
      const before = tf.memory().numTensors;
      const model = new F2G(TINY);
      const video = features(steps);
      const index = await model.index(video);
      const { moments, saliency, pool, centerScores } = await index.find(QUERY, { limit: 10 });
      expect([pool.length, saliency.scores.length, centerScores.length]).toEqual([Math.min(steps, 3), steps, steps]);
      expect(new Set(moments.map(({ citation }) => citation.id)).size).toBe(moments.length);
      for (const { start, end } of [...moments, ...pool])
        expect(start >= 0 && start < end && end <= video.duration).toBe(true);
      for (const { score, citation } of moments) {
        const { start, end } = pool[citation.id];
        expect(citation).toEqual({ id: citation.id, start, end, probability: score });
      }
      expect((await index.find(QUERY)).moments).toEqual(moments.slice(0, 1));
      index.dispose();
      await expect(index.find(QUERY)).rejects.toThrow('this index has been disposed');
      model.dispose();
      expect(tf.memory().numTensors).toBe(before);
    },
  );

  test('moments follow the next-best citations, and none repeats a better one', async () => {
    const measured = [
      [{ start: 0, end: 4 }],
      [
        { start: 0, end: 5 },
        { start: 8, end: 9 },
      ],
      [{ start: 0, end: 4.5 }],
    ];
    const script = { probabilities: [0.2, 0.3, 0.5], measure: vi.fn(async (id) => measured[id]), dispose: vi.fn() };
    using model = scripted(script);
    using index = await model.index(features(9));
    expect((await index.find(QUERY, { limit: 5 })).moments).toMatchObject([
      { start: 0, end: 4.5, score: 0.5, citation: { id: 2 } },
      { start: 8, end: 9, score: 0.3, citation: { id: 1 } },
    ]);
    script.measure.mockClear();
    await index.find(QUERY);
    expect([script.measure.mock.calls.map(([id]) => id), script.dispose.mock.calls.length]).toEqual([[2], 2]);
  });

  test.each([
    [{ probabilities: [1] }, 'a probability to each of the 3 units'],
    [{ probabilities: [1, Number.NaN, 0] }, 'a probability to each of the 3 units'],
    [{ probabilities: [1, 0, 0], measure: async () => [{ start: 3, end: 99 }] }, "spans inside the video's 17.5 s"],
    [{ probabilities: [1, 0, 0], measure: async () => ({ start: 3, end: 4 }) }, 'must measure spans'],
  ])("a reasoner's answer %j is refused", async (script, message) => {
    using model = scripted(script);
    using index = await model.index(features(9));
    await expect(index.find(QUERY)).rejects.toThrow(message);
  });

  test.each([2, 0])(
    'with %i evidence tokens, neither a further query nor a saved pool runs perception',
    async (evidenceTokens) => {
      using model = new F2G({ ...TINY, evidenceTokens });
      const layers = [model.temporal, model.proposals, model.evidence].filter(Boolean);
      const passes = layers.map((layer) => vi.spyOn(layer, 'forward'));
      using index = await model.index(features(9));
      const found = await index.find(QUERY, { limit: 3 });
      expect(await index.find(vectors(5, TINY.textDim), { limit: 3 })).not.toEqual(found);
      const saved = await index.save();
      using opened = await model.index(features(9), { saved });
      expect(await opened.find(QUERY, { limit: 3 })).toEqual(found);
      expect(decodePool(saved).pool).toEqual(index.pool);
      expect(passes.map(({ mock }) => mock.calls.length)).toEqual(layers.map(() => 1));
    },
  );

  test('a saved pool is refused with other features, another model, or damage', async () => {
    using model = new F2G(TINY);
    using index = await model.index(features(9));
    const saved = await index.save();
    const foreign = 'built from other features, or by another model';
    await expect(model.index(features(9, 1), { saved })).rejects.toThrow(foreign);
    for (const change of [{ seed: 2 }, { poolSize: 2 }]) {
      using other = new F2G({ ...TINY, ...change });
      await expect(other.index(features(9), { saved })).rejects.toThrow(foreign);
    }
    await expect(model.index(features(9), { saved: saved.slice(0, -4) })).rejects.toThrow('truncated');
  });

  test("in windows, and through a wrapper, citations and the pool are on the whole video's clock", async () => {
    using model = new F2G(TINY);
    const video = features(12);
    const sentence = new Float32Array(video.dim).fill(1);
    const text = { id: 'ones', dim: video.dim, encode: async () => [{ sentence }] };
    const asked = {
      async index(window) {
        const index = await model.index(window);
        return { ...index, find: (_, options) => index.find(QUERY, options) };
      },
    };
    const scored = scoredBySimilarity(asked, [{ text, midpoint: 0, slope: 1 }]);
    using index = await windowed(scored, { seconds: 8 * video.step }).index(video);
    const { moments, pool, centerScores } = await index.find('a door opens', { limit: 10, overlap: 1 });

    const offset = 4 * video.step;
    const values = video.values.slice(4 * video.dim);
    const second = await model.buildPool({ ...video, values, steps: 8, duration: video.duration - offset });
    expectClose(
      pool.slice(3).flatMap(({ start, end }) => [start, end]),
      second.units.flatMap(({ start, end }) => [start + offset, end + offset]),
    );
    expectClose(centerScores.slice(6), second.centerScores.slice(2));
    expect(moments.some(({ citation }) => citation.id >= 3)).toBe(true);
    for (const { citation } of moments)
      expect(pool[citation.id]).toMatchObject({ start: citation.start, end: citation.end });
  });

  test('the similarity reaches the reasoner, and never the pool', async () => {
    using model = new F2G({ ...TINY, similarity: true });
    using without = new F2G(TINY);
    using index = await model.index(features(9));
    expect(index.pool).toEqual(await without.buildPool(features(9)));
    const [one, other] = await Promise.all(
      [1, 2].map((seed) => index.find({ ...QUERY, similarity: vectors(9, 4, seed) })),
    );
    expect(one.saliency).not.toEqual(other.saliency);
  });
});

test('only the preset that the definition names needs a language model', () => {
  expect(needsLanguageModel(f2g)).toBe(false);
  expect(needsLanguageModel(f2g, f2g.presets[f2g.languageModelPreset].model)).toBe(true);
  expect(needsLanguageModel({ ...f2g, needs: undefined }, { reasoner: 'language' })).toBe(false);
});

test.each([
  [{ poolSize: 0 }, 'poolSize must be a whole number of at least 1'],
  [{ diversity: 'nms' }, 'diversity must be one of none, suppress, cover'],
  [{ reasoner: 'large' }, 'reasoner must be one of compact'],
  [{ reasoner: () => ({}) }, 'reasoner must give a Module'],
  [{ idWeight: -1 }, 'idWeight must be 0 or more'],
  [{ reasonerLayers: 0 }, 'reasonerLayers must be a whole number'],
])('the option %j is refused, and nothing leaks', (options, message) => {
  const before = tf.memory().numTensors;
  expect(() => new F2G({ ...TINY, ...options })).toThrow(message);
  expect(tf.memory().numTensors).toBe(before);
});
