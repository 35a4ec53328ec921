import * as tf from '@tensorflow/tfjs';
import { gradients, Mask, Rng } from '@vtg/core';
import * as f2g from '@vtg/f2g';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { mean, normal, plain, read, rowsOf, scalar, sequence, training } from './inputs.js';

test('Eq. 3: spatial pooling is the mean over tokens, with or without a batch', async () => {
  const tokens = tf.reshape(tf.range(0, 12), [2, 3, 2]);
  expectClose(await read(f2g.poolSpace(tokens)), [2, 3, 8, 9]);
  expect(f2g.poolSpace(tf.expandDims(tokens)).shape).toEqual([1, 2, 2]);
  expect(() => f2g.poolSpace(tf.ones([2, 3]))).toThrow('poolSpace: tokens must be [..., T, S, D], but is [2, 3]');
});

test('the temporal module sees order through its gated convolutions, and through nothing else', async () => {
  using temporal = new f2g.TemporalModule({ dim: 4, inputDim: 6, seed: 0 });
  const video = sequence([5], 6);
  const reversalChanges = async () => {
    const backwards = temporal.forward({ ...video, values: tf.reverse(video.values, 1) }).values;
    return scalar(tf.max(tf.abs(tf.sub(tf.reverse(backwards, 1), temporal.forward(video).values))));
  };
  for (const { gate } of temporal.layers) gate.assign(tf.ones([1]));
  expect(await reversalChanges()).toBeGreaterThan(0.01);
  for (const { gate } of temporal.layers) gate.assign(tf.zeros([1]));
  expect(await reversalChanges()).toBeLessThan(1e-4);
});

test('a view gathers real steps and remembers where they were', async () => {
  const video = {
    values: tf.reshape(tf.range(0, 10), [2, 5, 1]),
    mask: Mask.from([
      [true, false, true, true, true],
      [true, true, false, false, false],
    ]),
  };
  const { values, mask, positions } = f2g.sampleView(video, f2g.strideView(2), new Rng(0));
  expect([positions, mask.lengths]).toEqual([
    [[0, 3], [0]],
    [2, 1],
  ]);
  expect((await read(values)).slice(0, 3)).toEqual([0, 3, 5]);
  for (const wrong of [[], [4], [1, 0], [0, 0], [0.5], undefined])
    expect(() => f2g.sampleView(video, () => wrong, new Rng(0))).toThrow('a view must give rising steps from 0 to 3');
});

describe('SIGReg', () => {
  const ofNumbers = (numbers) => scalar(f2g.sigreg(tf.tensor(numbers, [numbers.length, 1]), { directions: 3 }));

  // On a line the only directions are ±1, and the statistic is the same for both.
  test.each([
    [[-1, 0, 1], 0.0329465],
    [[0.5, -1.25, 2, 0.1], 0.266149],
    [[0], 0.402048],
    [[0, 0, 0, 0, 0], 5 * 0.402048],
  ])('of %j is %d', async (numbers, statistic) => {
    // WGSL promises a sine only to 2⁻¹¹.
    expectClose([(await ofNumbers(numbers)) / statistic], [1], tf.getBackend() === 'webgpu' ? 5e-3 : 2e-5);
  });

  test('of true normal samples is 1.052 on average, and far more if they are shifted, scaled or flat', async () => {
    const of = (samples) => scalar(f2g.sigreg(samples, { rng: new Rng(1), directions: 64 }));
    const draws = await Promise.all([0, 1, 2, 3, 4, 5].map((seed) => of(normal([60, 128], seed))));
    expect(Math.abs(mean(draws) - 1.052464)).toBeLessThan(0.12);
    const samples = normal([60, 128]);
    for (const wrong of [tf.add(samples, 1), tf.mul(samples, 3), tf.mul(samples, 0.3)])
      expect(await of(wrong)).toBeGreaterThan(8);
  });

  test('draws fresh directions on each call, and works in a plain tfjs loop', async () => {
    const [samples, rng] = [tf.variable(tf.mul(normal([32, 3]), 0.2)), new Rng(0)];
    const loss = () => f2g.sigreg(samples, { rng, directions: 8 });
    const before = await scalar(loss());
    expect(await scalar(loss())).not.toBe(before);
    const optimizer = tf.train.adam(0.05);
    for (let step = 0; step < 25; step++) optimizer.minimize(loss, false, [samples]);
    expect(await scalar(loss())).toBeLessThan(before / 5);
  });
});

test('Eq. 6: each position of the video corrects its nearest latent by reading the view, whose latents keep their positions', async () => {
  using predictor = new f2g.MultiViewLatentPredictor({ dim: 4, heads: 2, views: 2, seed: 0 });
  const local = { ...sequence([2], 4), positions: [[1, 4]] };
  const predicted = predictor.forward({ locals: [local, local], mask: Mask.full(1, 5) });
  const waves = (steps) =>
    tf.tensor(steps.map((t) => [Math.sin(t), Math.cos(t), Math.sin(t / 100), Math.cos(t / 100)]));
  for (const view of [0, 1]) {
    const source = tf.add(
      tf.add(rowsOf(local.values, 0, 0, 1), waves([1, 4])),
      tf.slice(predictor.views.weight, view, 1),
    );
    const nearest = tf.concat([0, 0, 0, 1, 1].map((at) => rowsOf(local.values, 0, at, at)));
    const state = plain.crossAttention(predictor.layer, tf.add(nearest, waves([0, 1, 2, 3, 4])), source, 2);
    expectClose(
      await read(predicted[view].values),
      await read(tf.add(nearest, plain.linear(predictor.output, plain.norm(predictor.norm, state)))),
    );
  }
  expect(() => predictor.forward({ locals: [local], mask: Mask.full(1, 5) })).toThrow('it has 2 views, but got 1');
});

describe('Stage 1', () => {
  const parts = (options) => {
    const temporal = new f2g.TemporalModule({ dim: 4, inputDim: 6, layers: 1, kernelSize: 3, seed: 0 });
    return {
      temporal,
      stage: new f2g.PredictivePerception({ temporal, seed: 1, ...options }),
      video: sequence([9, 5], 6),
    };
  };
  const real = ({ values, mask }) => tf.concat(mask.lengths.map((length, row) => rowsOf(values, row, 0, length - 1)));

  test('Eq. 7-9: the error is a sum over views, real steps and channels, and no gradient passes the global view', async () => {
    const views = [f2g.strideView(2), (steps) => [steps - 1]];
    const { temporal, stage, video } = parts({ views, sigregWeight: 0.25 });
    const target = real(temporal.forward(video));
    const byHand = () => {
      const locals = views
        .map((view) => f2g.sampleView(video, view, new Rng(0)))
        .map((local) => ({ ...local, ...temporal.forward(local) }));
      const errors = stage.predictor
        .forward({ locals, mask: video.mask })
        .map((one) => tf.sum(tf.squaredDifference(real(one), target)));
      const regulariser = f2g.sigreg(tf.concat([target, ...locals.map(real)]), { rng: new Rng(5) });
      const videos = 2;
      return { prediction: tf.mul(tf.add(errors[0], errors[1]), 0.75 / videos), sigreg: tf.mul(regulariser, 0.25) };
    };
    for (const name of ['prediction', 'sigreg']) {
      const [ours, wanted] = [() => stage.loss({ video }, undefined, training(5)), byHand].map((losses) =>
        gradients(() => losses()[name], temporal.parameters()),
      );
      expectClose(await read(ours.value), await read(wanted.value));
      for (const path in wanted.gradients)
        expectClose(await read(ours.gradients[path]), await read(wanted.gradients[path]), 1e-3, path);
    }
  });

  test('with the pooled target, SIGReg sees one summary for each view, and reaches the global one', async () => {
    using predictor = new f2g.PooledLatentPredictor({ dim: 4, views: 1, summaryDim: 3, seed: 0 });
    const latents = { global: sequence([5, 3], 4), locals: [sequence([2, 1], 4, 1)] };
    const { summaries, predictions } = predictor.forward(latents);
    const { error, samples } = predictor.terms(latents);
    expectClose(await read(error), await read(tf.mean(tf.squaredDifference(predictions[0], summaries[0]))));
    expect(samples.shape).toEqual([4, 3]);
    const reach = (term) =>
      scalar(
        tf.sum(
          tf.abs(gradients(() => tf.sum(predictor.terms(latents)[term]), { x: latents.global.values }).gradients.x),
        ),
      );
    expect(await reach('error')).toBe(0);
    expect(await reach('samples')).toBeGreaterThan(0);
  });

  test.each(['steps', 'pooled'])(
    'with the target %s every weight learns, and the temporal module outlives the stage',
    (target) => {
      const { temporal, stage, video } = parts({ target, views: ['prefix', 'suffix', 'crop', 'stride', 'subsample'] });
      const found = gradients(
        () => tf.addN(Object.values(stage.loss({ video }, undefined, training()))),
        stage.parameters(),
      );
      expect(Object.keys(found.gradients)).toEqual(Object.keys(stage.parameters()));
      stage.dispose();
      expect(temporal.forward(video).values.shape).toEqual([2, 9, 4]);
    },
  );

  test('validation gives the rank and the deviation of the real steps', async () => {
    const { temporal, stage, video } = parts();
    const latents = real(temporal.forward(video));
    const { rank, deviation } = await stage.validate([{ video }]);
    const wanted = f2g.effectiveRank({ values: await latents.data(), steps: 14, dim: 4 });
    expectClose([rank, deviation], [wanted, Math.sqrt(await scalar(tf.mean(tf.moments(latents, 0).variance)))]);
  });

  test('validation gives the variance that the predictions explain, and that copies of the nearest step do', async () => {
    const { temporal, stage, video } = parts({ views: [() => [1]] });
    const targets = real(temporal.forward(video));
    const view = f2g.sampleView(video, () => [1], new Rng(0));
    const local = { ...view, ...temporal.forward(view) };
    const [predicted] = stage.predictor.forward({ locals: [local], mask: video.mask });
    const copies = { values: tf.tile(local.values, [1, 9, 1]), mask: video.mask };
    const variance = await scalar(tf.mean(tf.moments(targets, 0).variance));
    const explainedBy = async (guesses) =>
      100 - (100 * (await scalar(tf.mean(tf.squaredDifference(real(guesses), targets))))) / variance;
    const { explained, copied } = await stage.validate([{ video }]);
    expectClose([explained, copied], [await explainedBy(predicted), await explainedBy(copies)], 1e-3);
  });

  test('it has failed if it explains little, or less than copying does', () => {
    const faults = (explained, copied) => parts().stage.faults({ explained, copied });
    expect(faults(40, 30)).toEqual([]);
    expect(faults(5, -60)).toEqual([expect.stringContaining("explains 5% of its targets' variance")]);
    expect(faults(30, 40)).toEqual([expect.stringContaining('copying the nearest visible step 40%')]);
  });

  test.each([
    [{ views: ['middle'] }, 'each view must be one of prefix, suffix, crop, stride, subsample'],
    [{ views: [] }, 'views must be a whole number of at least 1'],
    [{ target: 'mean' }, 'target must be one of steps, pooled'],
    [{ sigregWeight: 2 }, 'sigregWeight must be from 0 to 1'],
  ])('%j is refused', (options, message) => expect(() => parts(options)).toThrow(message));
});
