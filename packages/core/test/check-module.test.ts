import * as tf from '@tensorflow/tfjs';
import { Linear, Module, parameter, stopGradient, tidy } from '@vtg/core';
import { checkModule } from '@vtg/core/testing';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';

await useFastBackend();

/** A linear layer with one fault: `then` changes its result, and `add` its fields. */
function faulty({ after = (y) => y, add = () => ({}), wrap = tidy, declares } = {}) {
  class Faulty extends Module {
    constructor(seed) {
      super();
      this.linear = new Linear({ inputDim: 6, outputDim: 5, seed });
      Object.assign(this, add(seed));
    }
  }
  const forward = (layer, { x }) => wrap(() => after(layer.linear.forward(x.values), layer, x));
  return checkModule({ create: (seed) => new Faulty(seed), inputs: { x: 'B T 6' }, forward, declares });
}

const withGradient = (change) => (y) => tf.customGrad((value) => ({ value: tf.clone(value), gradFunc: change }))(y);
const centreOnBatch = (y, _, x) => tf.sub(y, tf.mean(tf.slice(y, [0, 0, 0], [x.mask.shape[0], 1, 5]), 0));
const [PADDING, MATES, SEED] = [
  'padding changes nothing',
  'batch-mates change nothing',
  'the same seed gives the same result',
];
const [FINITE, REACHED, DIFFERENCES] = [
  'gradients are finite',
  'every parameter gets a gradient',
  'gradients agree with finite differences',
];
const [LEAKS, SAVING] = ['nothing leaks', 'save and load is the identity'];

test.each([
  ['a mean over padding', { after: (y) => tf.mean(y, 1) }, [PADDING, MATES]],
  ['a scale by the padded length', { after: (y) => tf.mul(y, y.shape[1]) }, [MATES]],
  ['a mean over the batch', { after: centreOnBatch }, [MATES]],
  [
    'an unseeded weight',
    { add: () => ({ gain: parameter([5], Math.random) }), after: (y, { gain }) => tf.mul(y, gain) },
    [SEED],
  ],
  ['an unused parameter', { add: () => ({ spare: parameter([2], 0) }) }, [REACHED]],
  ['a gradient that is 10% off', { after: withGradient((dy) => tf.mul(dy, 1.1)) }, [DIFFERENCES]],
  ['a stopped gradient', { after: (y) => stopGradient(y) }, [REACHED, DIFFERENCES]],
  [
    'a parameter that is multiplied by zero',
    { add: () => ({ gain: parameter([5], 1) }), after: (y, { gain }) => tf.add(y, tf.mul(gain, 0)) },
    [REACHED],
  ],
  ['a step function', { after: (y) => tf.sign(tf.add(y, 100)) }, [REACHED]],
  [
    'a zero gradient of a parameter with little effect',
    {
      add: () => ({ gain: parameter([5], 1) }),
      after: (y, { gain }) => tf.add(y, tf.mul(withGradient((dy) => tf.zerosLike(dy))(gain), 1e-5)),
    },
    [REACHED],
  ],
  ['a gradient of NaN', { after: withGradient((dy) => tf.mul(dy, Number.NaN)) }, [FINITE, DIFFERENCES]],
  ['no tidy', { after: (y) => tf.tanh(y), wrap: (work) => work() }, [LEAKS]],
  ['a constant that is never freed', { add: () => ({ constant: tf.ones([2]) }) }, [LEAKS]],
  ['an output that is the input', { after: (y, _, x) => [y, x] }, [LEAKS]],
  [
    'state that is no parameter',
    { add: (seed) => ({ gain: seed + 1 }), after: (y, { gain }) => tf.mul(y, gain) },
    [SAVING],
  ],
])('checkModule catches %s', async (_, fault, laws) => {
  const error = await faulty(fault).catch((thrown) => thrown);
  expect(error.errors.map(({ message }) => message.split(':')[0])).toEqual(laws);
  expect(error.message).toContain(`Faulty breaks ${laws.length} of the module laws`);
});

test('a declaration waives its laws by name, and no others', async () => {
  expect((await faulty({ after: centreOnBatch, declares: { batchStatistics: true } })).waived).toEqual([
    { law: MATES, because: 'batchStatistics' },
  ]);
  const stopped = await faulty({ after: (y) => stopGradient(y), declares: { stoppedGradients: true } });
  expect(stopped.waived.map(({ law }) => law)).toEqual([REACHED, DIFFERENCES]);
  await expect(faulty({ after: (y) => tf.mean(y, 1), declares: { batchStatistics: true } })).rejects.toThrow(PADDING);
});

test('it leaks nothing itself, takes plain tensors, and explains a wrong call', async () => {
  const subject = {
    create: (seed) => new Linear({ inputDim: 6, outputDim: 2, seed }),
    forward: (layer, { x }) => layer.forward(x),
  };
  const before = tf.memory().numTensors;
  expect((await checkModule({ ...subject, inputs: { x: 'B 4 6' } })).waived).toEqual([]);
  expect(tf.memory().numTensors).toBe(before);
  await expect(checkModule({ ...subject, inputs: { x: 'T 6' } })).rejects.toThrow("must look like 'B T 8' or 'B 8'");
  await expect(faulty({ after: (y) => tf.sum(y) })).rejects.toThrow('must start with the batch axis');
});
