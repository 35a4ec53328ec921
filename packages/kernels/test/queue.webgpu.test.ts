import * as tf from '@tensorflow/tfjs';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { expect, test, vi } from 'vitest';
import { countDeviceCalls } from '../../../bench/speed/device-counts.mjs';
import { BATCHES, Block, run, valuesOf } from './small-run.js';

test('after warm-up, a step makes one read, few submissions and no buffer', async () => {
  using model = new Block();
  const countSteps = (minBatches) => countDeviceCalls(() => run(model, { settings: { epochs: 1, minBatches } }));
  await countSteps(8);
  const [short, long] = [await countSteps(4), await countSteps(8)];
  expect([long.reads - short.reads, long.buffers]).toEqual([4, 0]);
  expect(long.submissions - short.submissions).toBeLessThanOrEqual(4 * 2);
});

test('the next step is handed over before the numbers of the last one are back', async () => {
  using model = new Block();
  const events = [];
  const onLoad = (count) => void events.push(`load ${count}`);
  await run(model, { settings: { epochs: 1 }, onLoad, onProgress: ({ step }) => events.push(`report ${step}`) });
  expect(events.slice(0, 4)).toEqual(['load 1', 'load 2', 'report 1', 'load 3']);
});

test('a loss that is not finite names its batch, and reaches neither the weights nor a saved state', async () => {
  using model = new Block();
  const save = vi.fn();
  const training = run(model, { save, onLoad: (count) => (count === 6 ? Number.NaN : 1) });
  await expect(training).rejects.toThrow(
    'Training stopped in epoch 2, at batch 2: the entropy loss is NaN on batch 1.',
  );
  expect(save.mock.calls.map(([{ step }]) => step)).toEqual([BATCHES]);
  expect(valuesOf(await model.weights()).every(Number.isFinite)).toBe(true);
});

test('a run that loses its device keeps its last state, from which a new device ends as an unbroken run', async () => {
  const saved = [];
  const onLoad = (count) => (count === 7 ? tf.backend().device.destroy() : undefined);
  const broken = run(new Block(), { onLoad, save: async (state) => saved.push(state) });
  await expect(broken).rejects.toThrow(/WebGPU device failed.*it was lost/);
  expect(saved.map(({ step }) => step)).toEqual([BATCHES]);
  await useWebGpu();
  const [resumed, unbroken] = [await run(new Block(), { resume: saved[0] }), await run(new Block())];
  expect(valuesOf(resumed.weights)).toEqual(valuesOf(unbroken.weights));
});

test('a run that is stopped from onProgress saves a state that has logged every update', async () => {
  const [stopper, saved] = [new AbortController(), []];
  const { signal } = stopper;
  function onProgress({ step }) {
    if (step === 2) stopper.abort();
    signal.throwIfAborted();
  }
  await expect(run(new Block(), { signal, onProgress, save: async (state) => saved.push(state) })).rejects.toThrow(
    'abort',
  );
  const [resumed, unbroken] = [await run(new Block(), { resume: saved[0] }), await run(new Block())];
  expect(resumed.log.map(({ losses }) => losses)).toEqual(unbroken.log.map(({ losses }) => losses));
});
