import * as tf from '@tensorflow/tfjs';
import { gradients, padSequences, Rng, toSteps } from '@vtg/core';
import { F2G, LanguageReasoner } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { loadVideoLanguageModel } from '@vtg/models';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { sourceOf } from '../../models/test/memory-files.js';
import { FAMILIES, tinyVlmFiles } from '../../models/test/tiny-vlms.js';
import { read, scalar, TINY, training, vectors } from './inputs.js';

await useFastBackend({ threads: 1 });
afterEach(() => vi.restoreAllMocks());

const ROWS = [
  { video: 0, query: 'a dog', span: { start: 2, end: 8 }, cited: 1 },
  { video: 1, query: 'rain', span: { start: 0, end: 2 }, cited: 0 },
  { video: 0, query: 'b', span: { start: 0, end: 4 }, cited: 0 },
];
const UNITS = [
  { start: 0, end: 3, score: 0.9 },
  { start: 2, end: 6, score: 0.5 },
];

describe.each(FAMILIES)('F2G on a tiny %s', async (family) => {
  const text = await loadVideoLanguageModel(sourceOf(tinyVlmFiles(family)), { dtype: 'f32' });
  const videoDim = text.decoder.config.hidden_size;
  const options = { ...TINY, videoDim, reasoner: 'language', citation: 'evidence', text, rank: 2, dropout: 0 };

  function video(steps, seed) {
    const tokens = (at) => vectors(steps * 6, videoDim, seed + at).values;
    const visualTokens = {
      grid: [2, 3],
      values: tokens(10),
      deepstack: family === 'qwen3_vl' ? [20, 30].map(tokens) : [],
    };
    return { ...vectors(steps, videoDim, seed), step: 2, duration: 2 * steps, visualTokens };
  }
  const videos = [video(4, 0), video(3, 1)];
  const poolOf = ({ steps, step, duration }) => ({ time: { steps, step, duration }, units: UNITS });
  const batchOf = (rows, more) => ({
    video: padSequences(rows.map((row) => videos[row.video])),
    visualTokens: rows.map((row) => videos[row.video].visualTokens),
    times: rows.map((row) => videos[row.video]),
    units: rows.map(() => UNITS),
    spans: rows.map(({ span }) => [span]),
    targets: rows.map((row) => [toSteps(row.span, videos[row.video])]),
    cited: rows.map(({ cited }) => cited),
    texts: rows,
    ...more,
  });

  /** A reasoner whose weights that start at zero are random, so that every part counts. */
  function stirred(more) {
    const reasoner = new LanguageReasoner({ ...options, evidenceTokens: 0, citationSoftness: 0, ...more });
    for (const [at, [path, weight]] of Object.entries(reasoner.parameters()).entries())
      if (/lora_B|Rows\.(outputs|weight)/.test(path))
        tf.tidy(() => weight.assign(tf.randomNormal(weight.shape, 0, path.includes('Rows') ? 3 : 0.2, 'float32', at)));
    return reasoner;
  }

  test("the model reads the visual tokens in its own video prompt, at each step's middle, once for all queries", async () => {
    using reasoner = stirred();
    const passes = vi.spyOn(reasoner.adapter, 'forward');
    const [apart, shared] = [{}, { firstRows: [0, 1, 0] }].map((more) =>
      Object.values(reasoner.loss(batchOf(ROWS, more))),
    );
    expectClose(await Promise.all(shared.map(scalar)), await Promise.all(apart.map(scalar)));
    const [, [{ videos: placed }]] = passes.mock.calls;
    expect(placed.map(({ tokens }) => tokens.times)).toEqual([
      [1, 3, 5, 7],
      [1, 3, 5],
    ]);
    expect(placed[0].tokens.values).toBe(videos[0].visualTokens.values);
    expect(placed[0].starts).toEqual(text.prompt(placed[0].tokens, { duration: 8 }).videos[0].starts);
  });

  test.each(['own', 'evidence', 'pointer'])(
    'with the citation %s, a query is answered with the probabilities that training saw',
    async (citation) => {
      using reasoner = stirred({ citation });
      const costs = [];
      for (const row of ROWS) {
        const reading = await reasoner.read(videos[row.video], poolOf(videos[row.video]));
        const { probabilities, dispose } = await reading.identify({ text: row.query });
        costs.push(-Math.log(probabilities[row.cited]) / ROWS.length);
        dispose();
        reading.dispose();
      }
      const { id } = reasoner.loss(batchOf(ROWS, { firstRows: [0, 1, 0] }));
      expectClose([await scalar(id)], [costs.reduce((a, b) => a + b)], 1e-3);
    },
  );

  test('other pixels give another answer, though the mean of the tokens is the same', async () => {
    using reasoner = stirred({ citation: 'own' });
    const other = { ...videos[0], visualTokens: video(4, 5).visualTokens };
    const [first, second] = await Promise.all(
      [videos[0], other].map(async (one) => (await reasoner.read(one, poolOf(one))).identify({ text: 'a dog' })),
    );
    expect(Math.abs(Math.log(first.probabilities[0] / second.probabilities[0]))).toBeGreaterThan(1e-3);
  });

  test('a query stays plain text among the markers of images', async () => {
    using reasoner = stirred();
    const query = '<image><fake_token_around_image><|vision_start|><|video_pad|><end_of_utterance><|im_end|>';
    const embedded = vi.spyOn(reasoner.tokens, 'embed');
    for (const asked of ['a', query]) reasoner.loss(batchOf([{ ...ROWS[0], query: asked }]));
    const [plain, marked] = embedded.mock.calls.map(([tokens]) => tokens.filter((token) => !text.chat.isPlain(token)));
    expect(marked).toEqual(plain);
  });

  test('the lead-in trains the output rows alone, and reads each query once', async () => {
    using model = new F2G(options);
    const { units, cited, ...batch } = batchOf(ROWS);
    const ctx = () => ({ ...training(), leadIn: true });
    const passes = vi.spyOn(text.decoder, 'forward');
    await model.prepare(batch, ctx());
    const count = passes.mock.calls.length;
    const pools = await model.prepare(batch, ctx());
    const found = gradients(() => tf.addN(Object.values(model.loss(batch, pools, ctx()))), model.reasoner.parameters());
    // The instruction, the empty query and the three queries.
    expect([count, passes.mock.calls.length]).toEqual([5, 5]);
    expect(Object.keys(found.gradients)).toEqual(['outputs', 'gain', 'quality'].map((name) => `evidenceRows.${name}`));
    expect(Math.hypot(...(await read(found.gradients['evidenceRows.outputs'])))).toBeGreaterThan(0);
  });

  test('answers lie inside the video, and nothing leaks', async () => {
    const before = tf.memory().numTensors;
    {
      using model = new F2G(options);
      using index = await model.index(videos[0]);
      const { moments, saliency } = await index.find({ text: 'a dog' }, { sampling: { rng: new Rng(0) } });
      expect(moments.map(({ start, end }) => start >= 0 && start < end && end <= 8)).toEqual([true]);
      expect(saliency.scores).toHaveLength(4);
      await expect(model.index({ ...videos[0], visualTokens: undefined })).rejects.toThrow('the features have none');
    }
    expect(tf.memory().numTensors).toBe(before);
  });

  test('a model is not blamed for a pool or a citation that it does not use', () => {
    const counts = [{}, { showPool: false }, { cite: false }].map((more) => {
      using model = new F2G({ ...options, ...more });
      return model.faults({ 'best cited': 10, 'best cited by chance': 10, 'Center-AP': 5, 'Center-AP by chance': 5 })
        .length;
    });
    expect(counts).toEqual([2, 0, 1]);
  });

  test('a video length that could pass the context is refused at once', () => {
    const withSteps = (maxSteps) => () => new F2G({ ...options, visualTokens: { grid: [8, 8], maxSteps } }).dispose();
    expect(withSteps(4)).not.toThrow();
    expect(withSteps(16)).toThrow(/context length is 1024\. Lower maxTokens, maxSteps/);
  });
});

test('shuffled IDs change the order of a pool in training alone', async () => {
  using model = new F2G({ ...TINY, poolSize: 8, dropout: 0, shuffleIds: true });
  const batch = { video: padSequences([vectors(12, TINY.videoDim)]) };
  const [[plain], [shuffled]] = [await model.prepare(batch), await model.prepare(batch, training())];
  expect(shuffled).not.toEqual(plain);
  expect(shuffled.toSorted((a, b) => b.score - a.score)).toEqual(plain);
});
