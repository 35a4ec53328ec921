import * as tf from '@tensorflow/tfjs';
import {
  decodeTrainerState,
  dropout,
  encodeTrainerState,
  Linear,
  Module,
  meanSquaredError,
  Rng,
  stopGradient,
  train,
  trainerSettings,
} from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { afterEach, describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { rateAt } from '../src/train/settings.js';

await useFastBackend();
afterEach(() => expect(tf.memory().numTensors).toBe(0));

/** Learns y = 2a - b + 1. */
class Regression extends Module {
  linear = new Linear({ inputDim: 2, outputDim: 1, seed: 0 });
  rate = 0;
  loss({ x, y }, _, ctx) {
    return { error: meanSquaredError(this.linear.forward(dropout(x, this.rate, ctx)), y) };
  }
}

const source = new Rng(0);
const points = Array.from({ length: 24 }, () => [source.normal(), source.normal()]);

function dataOf(size, { shuffle = true, target = ([a, b]) => 2 * a - b + 1 } = {}) {
  const epoch = (rng) => {
    const rows = shuffle ? rng.shuffled(points) : points;
    return Array.from({ length: 24 / size }, (_, at) => {
      const x = rows.slice(at * size, (at + 1) * size);
      return {
        describe: () => `rows from ${at * size}`,
        load: async () => ({ x: tf.tensor(x), y: tf.tensor(x.map(target), [size, 1]) }),
      };
    });
  };
  return { batchesPerEpoch: 24 / size, epoch };
}

async function run(settings, options = {}, changes = {}) {
  using model = Object.assign(new Regression(), changes);
  const state = await train({ model, data: dataOf(4), settings: { epochs: 3, rate: 0.1, ...settings }, ...options });
  const weights = await model.weights();
  return { state, weights, values: Object.values(weights).flatMap(({ values }) => [...values]) };
}

test('it learns, and reports progress and each epoch', async () => {
  const progress = [];
  const { values, state } = await run({ epochs: 30, weightDecay: 0 }, { onProgress: (now) => progress.push(now) });
  expectClose(values, [2, -1, 1], 0.01);
  expect(progress.map(({ step }) => step)).toEqual([...Array(180).keys()].map((step) => step + 1));
  expect(progress.at(-1)).toMatchObject({ epoch: 30, steps: 180, secondsLeft: 0 });
  expect(state.log[0].losses.error).toBeCloseTo(progress.slice(0, 6).reduce((sum, { loss }) => sum + loss, 0) / 6, 6);
});

test('a lead-in comes first, with a schedule of its own and no validation', async () => {
  const told = [];
  function loss(batch, prepared, ctx) {
    told.push(ctx.leadIn);
    return Regression.prototype.loss.call(this, batch, prepared, ctx);
  }
  const validate = async () => ({ mIoU: 1 });
  const kept = [];
  const save = async ({ best }) => kept.push(best?.epoch);
  const { state } = await run({ leadIn: 2, epochs: 1, rate: 0.12, warmup: 0 }, { validate, save }, { loss });
  expect(told).toEqual([...Array(18).keys()].map((step) => step < 12));
  expect(state.log.map(({ validation }) => validation)).toEqual([undefined, undefined, { mIoU: 1 }]);
  expectClose(
    state.log.map(({ rate }) => rate),
    [0.07, 0.01, 0.02],
    1e-9,
  );
  expect(kept).toEqual([undefined, undefined, 3]);
});

test('a run resumed from any stored state ends on the same bits', async () => {
  const stored = [];
  const settings = { saveEvery: 0, accumulate: 4, leadIn: 1, epochs: 2 };
  const whole = await run(settings, { save: async (state) => stored.push(encodeTrainerState(state)) }, { rate: 0.3 });
  expect(new Set(stored.map((bytes) => decodeTrainerState(bytes).step)).size).toBe(7);
  for (const bytes of stored) {
    const resumed = await run(settings, { resume: decodeTrainerState(bytes) }, { rate: 0.3 });
    expect(resumed.values).toEqual(whole.values);
    expect(resumed.state.log.map(({ losses }) => losses)).toEqual(whole.state.log.map(({ losses }) => losses));
  }
  expect((await run({ ...settings, seed: 1 }, {}, { rate: 0.3 })).values).not.toEqual(whole.values);
});

test('accumulated batches equal one large batch, also when clipped', async () => {
  // A large epsilon, because Adam otherwise hides the gradient's scale.
  const runWith = (size, settings) => run({ epsilon: 1, ...settings }, { data: dataOf(size, { shuffle: false }) });
  for (const clip of [0, 0.5]) {
    expectClose((await runWith(4, { accumulate: 3, clip })).values, (await runWith(12, { clip })).values, 1e-5);
  }
});

test('clipping bounds the norm of the gradient', async () => {
  const { state } = await run({ epochs: 1, clip: 0.25, beta1: 0 }, { data: dataOf(24) });
  const gradient = Object.values(state.moments).flatMap(({ values }) => [...values.subarray(0, values.length / 2)]);
  expect(Math.hypot(...gradient)).toBeCloseTo(0.25, 5);
});

test('validation chooses the weights that are kept', async () => {
  const [scores, states] = [[1, 3, 3, 2], []];
  const { state, weights } = await run(
    { epochs: 4, select: 'mine' },
    { validate: async () => ({ mine: scores.shift() }), save: async (saved) => states.push(saved) },
  );
  expect(state.best.epoch).toBe(2);
  expect(weights).toEqual(states[1].weights);
  expect(weights).not.toEqual(state.weights);
  await expect(run({}, { validate: async () => ({ mine: 1 }) })).rejects.toThrow('select names "mIoU"');
});

test('frozen parameters and groups at rate 0 stay as they are', async () => {
  for (const settings of [{ freeze: ['linear.bias'] }, { groups: [{ paths: ['linear.bias'], rateScale: 0 }] }]) {
    const { values } = await run(settings);
    expect(values[2]).toBe(0);
    expect(values[0]).toBeGreaterThan(0.5);
  }
  await expect(run({ freeze: ['line'] })).rejects.toThrow('freeze names "line"');
  await expect(run({ groups: [{ paths: ['line'] }] })).rejects.toThrow('group names "line"');
  await expect(run({ freeze: ['linear'] })).rejects.toThrow('no trainable parameter');
  await expect(run({ lr: 1 })).rejects.toThrow('"lr"');
});

test('a non-finite loss or gradient names its batch, and is never saved', async () => {
  const states = [];
  const target = (point) => (states.length === 1 && point === points[9] ? Number.NaN : 1);
  const failing = run({}, { data: dataOf(4, { shuffle: false, target }), save: async (state) => states.push(state) });
  await expect(failing).rejects.toThrow(
    'Training stopped in epoch 2, at batch 3: the error loss is NaN on rows from 8.',
  );
  expect(states.map(({ step }) => step)).toEqual([6]);

  function loss() {
    return { root: tf.sum(tf.sqrt(this.linear.bias)) };
  }
  await expect(run({}, {}, { loss })).rejects.toThrow('the gradient is Infinity on rows from 0');
});

test('prepare and loss see the same draws, and the progress of the run', async () => {
  const seen = [];
  const prepare = async (_, ctx) => ctx.rng.uniform();
  function loss(batch, prepared, ctx) {
    seen.push({ same: prepared === ctx.rng.uniform(), prepared, progress: ctx.progress });
    return Regression.prototype.loss.call(this, batch);
  }
  await run({ epochs: 2 }, { data: dataOf(12) }, { prepare, loss });
  expect(seen).toMatchObject([0, 0.25, 0.5, 0.75].map((progress) => ({ same: true, progress })));
  expect(new Set(seen.map(({ prepared }) => prepared)).size).toBe(4);
  await expect(run({}, {}, { loss: () => tf.scalar(1) })).rejects.toThrow('must give named scalar tensors');
});

test.each([
  ['constant', [1 / 3, 2 / 3, 1, 1, 1, 1]],
  ['linear', [1 / 3, 2 / 3, 1, 0.75, 0.5, 0.25]],
  ['cosine', [1 / 3, 2 / 3, 1, 0.85355, 0.5, 0.14645]],
])('the %s schedule', (schedule, rates) => {
  expectClose(
    rates.map((_, step) => rateAt(trainerSettings({ rate: 1, warmup: 0.34, schedule }), step, 6)),
    rates,
  );
});

test('an epoch goes through the data again, in a new order, until it has minBatches', async () => {
  using model = new Regression();
  const seen = [];
  model.prepare = async ({ x }) => void seen.push(`${await x.data()}`);
  const { log } = await train({ model, data: dataOf(12), settings: { epochs: 2, minBatches: 5 } });
  expect(log.map(({ step }) => step)).toEqual([6, 12]);
  expect(new Set(seen).size).toBe(12);
});

describe('early stopping', () => {
  const SCORES = [1, 3, 2, 3, 4, 0, 0, 0];
  const settings = { leadIn: 1, epochs: SCORES.length, select: 'mine' };
  const validating = (done = 0) => {
    const left = SCORES.slice(done);
    return async () => ({ mine: left.shift() });
  };

  test.each([
    [1, 3, 2],
    [2, 4, 2],
    [3, 8, 5],
  ])('a patience of %i ends after epoch %i, and keeps epoch %i', async (patience, last, kept) => {
    const { state, weights } = await run({ ...settings, patience }, { validate: validating() });
    expect([state.log.length - 1, state.best.epoch - 1, weights]).toEqual([last, kept, state.best.weights]);
  });

  test('a run resumed from any state stops where it would have', async () => {
    const states = [];
    const save = async (state) => states.push(decodeTrainerState(encodeTrainerState(state)));
    const whole = await run({ ...settings, patience: 2 }, { validate: validating(), save });
    for (const resume of states) {
      const resumed = await run({ ...settings, patience: 2 }, { validate: validating(resume.log.length - 1), resume });
      expect([resumed.state.step, resumed.values]).toEqual([30, whole.values]);
    }
  });

  test('it needs a score', async () => {
    await expect(run({ patience: 1 })).rejects.toThrow('there is no validation');
    await expect(run({ patience: 1, select: 'last' }, { validate: validating() })).rejects.toThrow('select is "last"');
  });
});

const untimed = ({ curves: { seconds: _, ...curves }, log }) => [curves, log.map(({ seconds: _, ...epoch }) => epoch)];

function loggingLoss(batch, prepared, ctx) {
  ctx.log('mean target', tf.mean(batch.y));
  if (ctx.progress >= 0.5) ctx.log('late', ctx.progress);
  ctx.log('undefined', Number.NaN);
  return { ...Regression.prototype.loss.call(this, batch, prepared, ctx), size: tf.sum(tf.square(this.linear.bias)) };
}

test.each(['an update', 'validation'])(
  'a signal during %s saves a state that goes on to the same bits',
  async (when) => {
    const scores = async () => ({ mIoU: 1 });
    const whole = await run({ select: 'last' }, { validate: scores }, { rate: 0.3, loss: loggingLoss });
    const controller = new AbortController();
    const abort = () => controller.abort('enough');
    const validate = async () => {
      abort();
      throw new Error('a video', { cause: controller.signal.reason });
    };
    const stored = [];
    const options = {
      signal: controller.signal,
      save: async (state) => stored.push(encodeTrainerState(state)),
      ...(when === 'validation' ? { validate } : { validate: scores, onProgress: ({ step }) => step === 8 && abort() }),
    };
    await expect(run({ select: 'last' }, options, { rate: 0.3, loss: loggingLoss })).rejects.toBe('enough');
    const resume = decodeTrainerState(stored.at(-1));
    expect(resume.step).toBe(when === 'validation' ? 6 : 8);
    const resumed = await run({ select: 'last' }, { validate: scores, resume }, { rate: 0.3, loss: loggingLoss });
    expect([resumed.values, untimed(resumed.state)]).toEqual([whole.values, untimed(whole.state)]);
  },
);

test('a timer can abort a run whose batches never wait', async () => {
  await expect(run({ epochs: 1e9 }, { signal: AbortSignal.timeout(1) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});

test('each update logs its losses, figures, rate and gradient norm, as means over its batches', async () => {
  const updates = [];
  const options = { data: dataOf(4, { shuffle: false }), onProgress: (update) => updates.push(update) };
  const settings = { epochs: 2, accumulate: 6, warmup: 0 };
  const { state, values } = await run(settings, options, { loss: loggingLoss });
  const mean = (of) => points.reduce((sum, point) => sum + of(point), 0) / points.length;
  using start = new Regression();
  const [u, v] = start.linear.weight.dataSync();
  const target = ([a, b]) => 2 * a - b + 1;
  const error = ([a, b]) => u * a + v * b - target([a, b]);
  const gradient = [([a]) => a, ([, b]) => b, () => 1].map((input) => mean((point) => 2 * error(point) * input(point)));
  const loss = expect.closeTo(
    mean((point) => error(point) ** 2),
    4,
  );
  const figures = { 'mean target': expect.closeTo(mean(target), 5) };
  expect(updates[0]).toMatchObject({ loss, losses: { error: loss, size: 0 }, rate: 0.1 });
  expect(updates[0].gradientNorm).toBeCloseTo(Math.hypot(...gradient), 4);
  for (const logged of [updates, state.log])
    expect(logged.map((one) => one.figures)).toEqual([figures, { ...figures, late: 0.5 }]);
  expect(state.curves).toMatchObject({
    'update/rate': Float32Array.of(0.1, 0.05),
    'update/gradient-norm': Float32Array.from(updates, ({ gradientNorm }) => gradientNorm),
    'losses/size': Float32Array.from(updates, ({ losses }) => losses.size),
    'figures/late': Float32Array.of(Number.NaN, 0.5),
  });

  function silent(batch, prepared, ctx) {
    return loggingLoss.call(this, batch, prepared, { ...ctx, log() {} });
  }
  expect((await run(settings, options, { loss: silent })).values).toEqual(values);
  await expect(run({}, {}, { prepare: async ({ y }, ctx) => ctx.log('y', y) })).rejects.toThrow('a scalar tensor');
});

describe('the first update', () => {
  async function warningsOf(changes, settings = {}) {
    const warnings = [];
    using model = new Regression();
    Object.assign(model, changes());
    const onWarning = (message) => warnings.push(message);
    await train({ model, data: dataOf(4), settings: { epochs: 2, ...settings }, onWarning });
    return warnings;
  }
  const layer = () => new Linear({ inputDim: 2, outputDim: 1, seed: 1 });
  const adding = (term) =>
    function (batch, _prepared, ctx) {
      return { ...Regression.prototype.loss.call(this, batch), extra: tf.sum(term(this, batch.x, ctx)) };
    };

  test.each([
    ['that are never used', () => tf.scalar(0), 'extra'],
    ['behind stopGradient', ({ extra }, x) => stopGradient(extra[0].forward(x)), 'extra'],
    ['that go through the host', ({ extra }, x) => tf.tensor(extra[0].forward(x).dataSync()), 'extra'],
    ['of a layer that is partly used', ({ extra }) => extra[0].weight, 'extra.0.bias'],
  ])('names weights %s, once', async (_, term, named) => {
    const changes = () => ({ extra: [layer()], loss: adding(term) });
    expect(await warningsOf(changes)).toEqual([expect.stringContaining(`no gradient in the first update: ${named}. `)]);
    expect(await warningsOf(changes, { freeze: [named] })).toEqual([]);
  });

  test('takes a gradient that happens to be zero, and weights that rest only in the lead-in', async () => {
    const term = ({ extra }, x, ctx) => (ctx.leadIn ? x : tf.mul(extra.forward(x), 0));
    expect(await warningsOf(() => ({ extra: layer(), loss: adding(term) }), { leadIn: 1 })).toEqual([]);
    expect(await warningsOf(() => ({ extra: layer() }), { leadIn: 1 })).toHaveLength(1);
  });

  test('counts the tensors that prepare and loss leave, but not those that they log', async () => {
    const left = [];
    const prepare = async ({ x }) => void left.push(tf.neg(x), tf.abs(x));
    const loss = adding((_, x) => left[left.push(tf.keep(tf.square(x))) - 1]);
    expect(await warningsOf(() => ({ prepare, loss }))).toEqual([expect.stringContaining('leaked 3 tensors.')]);
    tf.dispose(left);
    expect(await warningsOf(() => ({ loss: loggingLoss }), { accumulate: 2 })).toEqual([]);
  });
});
