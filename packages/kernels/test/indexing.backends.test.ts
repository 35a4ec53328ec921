import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors, gradients, stopGradient } from '@vtg/core';
import { describe, expect, inject, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import bytes from './fixtures/indexing.safetensors';

const { arrays, metadata } = decodeSafetensors(bytes);
const CASES = JSON.parse(metadata.cases).map((one, at) => ({ ...one, own: arraysUnder(arrays, `${at}.`) }));
const toTensor = ({ shape, values }) => tf.tensor(values.slice(), shape);
const OPS = {
  gather: ([x], [indices, ...rest]) => tf.gather(x, tf.tensor(indices, undefined, 'int32'), ...rest),
  einsum: (inputs, [equation]) => tf.einsum(equation, ...inputs),
  stridedSlice: ([x], args) => tf.stridedSlice(x, ...args),
};

async function expectArray(tensor, { shape, values }, label) {
  expect(tensor.shape, label).toEqual(shape);
  expectClose(await tensor.data(), values, 1e-5, label);
}

/** Both ways to differentiate, each giving the gradient of every input. */
const TAPES = {
  gradients: (loss, inputs) => Object.values(gradients(() => loss(...inputs), { ...inputs }).gradients),
  'tf.grads': (loss, inputs) => tf.grads(loss)(inputs),
};

// The project named wasm is tfjs's own backend, which we do not set up.
describe.skipIf(inject('backend') === 'wasm')('stock ops', () => {
  test.each(CASES.map((one) => [one.title, one]))('%s agrees with PyTorch', async (_, { op, args, own }) => {
    const before = tf.memory().numTensors;
    const [result, ...found] = tf.tidy(() => {
      const inputs = Object.values(arraysUnder(own, 'inputs.', toTensor));
      // WebGPU cannot sum an empty tensor, so a zero is added.
      const total = (x) => tf.sum(tf.pad(tf.reshape(x, [x.size]), [[0, 1]]));
      const loss = (...given) => total(tf.mul(OPS[op](given, args), toTensor(own.weights)));
      return [OPS[op](inputs, args), ...Object.values(TAPES).map((tape) => tape(loss, inputs))];
    });
    await expectArray(result, own.result, 'the result');
    for (const [at, expected] of Object.entries(arraysUnder(own, 'gradients.')))
      for (const dxs of found) await expectArray(dxs[at], expected, `gradient ${at}`);
    tf.dispose([result, found]);
    expect(tf.memory().numTensors).toBe(before);
  });

  test('whole numbers are sliced and gathered as floats are', async () => {
    const [sliced, gathered] = tf.tidy(() => {
      const x = tf.reshape(tf.range(0, 6, 1, 'int32'), [2, 3]);
      const indices = tf.tensor1d([2, 1], 'int32');
      return [tf.stridedSlice(x, [1, 0], [2, 3], [1, 2], 0, 0, 0, 0, 1), tf.gather(x, indices, 1, 1)];
    });
    expect([await sliced.data(), await gathered.data()]).toEqual([Int32Array.of(3, 5), Int32Array.of(2, 4)]);
    tf.dispose([sliced, gathered]);
  });

  test.skipIf(inject('backend') === 'webgpu')("a row's index cannot reach into the next row", () => {
    expect(() => tf.tidy(() => tf.gather(tf.ones([2, 3]), tf.tensor1d([3, 0], 'int32'), 1, 1))).toThrow(
      /index (value )?3/,
    );
  });

  test.each([
    ['maximum', [1, 2], [0, 1, 2]],
    ['minimum', [2, 1], [2, 1, 0]],
    ['squaredDifference', [-6, 6], [-8, 0, 8]],
  ])('%s has a gradient for inputs that are broadcast', async (op, ...expected) => {
    const found = tf.tidy(() =>
      tf.grads((a, b) => tf.sum(tf[op](a, b)))([tf.tensor([[1], [3]]), tf.tensor([0, 2, 4])]),
    );
    for (const [at, dx] of found.entries()) expectClose(await dx.data(), expected[at]);
    tf.dispose(found);
  });

  test('einsum names the equation and the shapes that do not fit', () => {
    const misfit = (equation) => () => tf.tidy(() => tf.einsum(equation, tf.ones([2, 3]), tf.ones([2, 4])));
    expect(misfit('td,de->te')).toThrow('einsum: "td,de->te" does not fit [2, 3] and [2, 4].');
    expect(misfit('btd,be->bte')).toThrow('does not fit');
  });

  describe.each(Object.entries(TAPES))('under %s', (_, tape) => {
    const gradientOf = (compute) =>
      tf.tidy(() => tape((x) => tf.sum(compute(x)), [tf.tensor2d([1, 5, 3, 9, 2, 4], [2, 3])])[0]);

    test.each([
      [/tf.topk has no gradient. Use tf.gather/, (x) => tf.topk(x, 2).values],
      [/tf.gatherND has no gradient. Use tf.gather/, (x) => tf.gatherND(x, tf.tensor2d([[0, 1]], [1, 2], 'int32'))],
      [/tf.scatterND has no gradient. Multiply/, (x) => tf.scatterND(tf.tensor2d([2, 0], [2, 1], 'int32'), x, [3, 3])],
      [/tf.cumprod has no gradient. For positive/, (x) => tf.cumprod(x, 1)],
    ])('an op with no gradient names its replacement: %s', (message, compute) => {
      expect(() => gradientOf(compute)).toThrow(message);
    });

    test.each([
      [
        'topk',
        (x) =>
          tf.gather(
            x,
            stopGradient(x, (x) => tf.topk(x, 2).indices),
            -1,
            x.rank - 1,
          ),
        [0, 1, 1, 1, 0, 1],
      ],
      ['cumprod', (x) => tf.exp(tf.cumsum(tf.log(x), 1)), [21, 4, 5, 11, 45, 18]],
    ])('the replacement of %s has its gradient', async (_, compute, expected) => {
      const dx = gradientOf(compute);
      expectClose(await dx.data(), expected);
      dx.dispose();
    });
  });
});
