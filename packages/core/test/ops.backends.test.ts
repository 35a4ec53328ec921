import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';

beforeEach(() => tf.engine().startScope());
afterEach(() => tf.engine().endScope());

const training = (seed) => ({ training: true, rng: new vtg.Rng(seed), progress: 0 });

test('a row with no real step gives zeros, and finite gradients', async () => {
  const [x, mask] = [
    tf.tensor3d([
      [
        [1, -2],
        [3, 4],
      ],
    ]),
    vtg.Mask.fromLengths([0], 2),
  ];
  for (const op of [
    () => vtg.attention({ query: x, key: x, value: x, keyMask: mask }),
    () => vtg.softmax(x, mask),
    () => vtg.meanPool({ values: x, mask }),
    () => vtg.maxPool({ values: x, mask }),
  ]) {
    const { value, gradients } = vtg.gradients(() => tf.sum(tf.square(op())), { x });
    expectClose([...(await value.data()), ...(await gradients.x.data())], [0, 0, 0, 0, 0], 0);
  }
});

test('a mask may have holes', async () => {
  const x = {
    values: tf.tensor3d([[[1], [50], [3], [5], [70]]]),
    mask: vtg.Mask.from([[true, false, true, true, false]]),
  };
  expectClose(await vtg.meanPool(x).data(), [3]);
  expectClose(await vtg.depthwiseConv1d(x, tf.ones([1, 1, 3])).values.data(), [1, 4, 8, 8, 5]);
  const blocks = vtg.poolBlocks(x, 2, 'mean');
  expectClose(await blocks.values.data(), [1, 4, 0]);
  expect(blocks.mask.toArray()).toEqual([[true, true, false]]);
});

test('dropout drops its share, anew on each call, and only in training', async () => {
  const [x, ctx] = [tf.ones([20_000]), training(0)];
  const [first, second] = [await vtg.dropout(x, 0.2, ctx).data(), await vtg.dropout(x, 0.2, ctx).data()];
  const share = (holds) => first.filter(holds).length / first.length;
  expect(new Set(first)).toEqual(new Set([0, 1.25]));
  expect(share((value) => value === 0)).toBeCloseTo(0.2, 1.7);
  expect(share((value, i) => value === 0 && second[i] === 0)).toBeCloseTo(0.04, 2);
  expect(share((value, i) => value === 0 && first[i + 1] === 0)).toBeCloseTo(0.04, 2);
  expect(await vtg.dropout(x, 0.2, training(0)).data()).toEqual(first);
  expect(await vtg.dropout(x, 0.2).data()).toEqual(await x.data());
});

test('stopGradient passes the value and no gradient', async () => {
  const x = tf.tensor1d([2, -3]);
  const { value, gradients } = vtg.gradients(() => tf.sum(tf.mul(x, vtg.stopGradient(x))), { x });
  expectClose([...(await value.data()), ...(await gradients.x.data())], [13, 2, -3]);
});

test('maxPool gives the gradient to one step, also for negative ties', async () => {
  const x = tf.tensor3d([[[-3], [-1], [-1]]]);
  const { gradients } = vtg.gradients(() => tf.sum(vtg.maxPool({ values: x, mask: vtg.Mask.full(1, 3) })), { x });
  expectClose(await gradients.x.data(), [0, 1, 0]);
});

test('activations and losses stay finite far from 0', async () => {
  const x = tf.tensor2d([[-200, 200]]);
  const expected = { relu: [0, 200], gelu: [0, 200], silu: [0, 200], sigmoid: [0, 1], tanh: [-1, 1] };
  for (const name in expected) {
    expectClose(await vtg[name](x).data(), expected[name], 1e-6, name);
    const { gradients } = vtg.gradients(() => tf.sum(vtg[name](x)), { x });
    expectClose(await gradients.x.data(), [0, Number(expected[name][1] > 1)], 1e-6, `the slope of ${name}`);
  }
  expectClose(await vtg.binaryCrossEntropy(x, tf.tensor2d([[1, 0]])).data(), [200]);
  expectClose(await vtg.crossEntropy(x, [0]).data(), [400]);
});

test('sinusoidal positions alternate sine and cosine', async () => {
  const encoded = new vtg.PositionalEncoding({ dim: 4 }).forward({
    values: tf.zeros([1, 2, 4]),
    mask: vtg.Mask.full(1, 2),
  });
  expectClose(await encoded.values.data(), [0, 1, 0, 1, Math.sin(1), Math.cos(1), Math.sin(0.01), Math.cos(0.01)]);
});

test('a wrong call names the function and the shapes, and leaks nothing', () => {
  const [x, flat] = [tf.ones([2, 3, 4]), tf.ones([2, 4])];
  const before = tf.memory().numTensors;
  expect(() => vtg.attention({ query: x, key: flat, value: x })).toThrow(
    'attention: key must be [B, S, D] with B = 2, D = 4, but is [2, 4].',
  );
  expect(() => vtg.meanPool({ values: x, mask: vtg.Mask.full(2, 4) })).toThrow(
    'has values [2, 3, 4] under a mask [2, 4]',
  );
  expect(() => vtg.embedding(flat, [2])).toThrow('ids must be whole numbers from 0 to 1');
  expect(() => vtg.crossEntropy(flat, [0, 3], vtg.Mask.fromLengths([4, 2]))).toThrow(
    'the label of row 1, 3, is masked',
  );
  expect(() => vtg.gradients(() => vtg.linear(vtg.relu(x), x), { x })).toThrow('linear: weight must be');
  expect(tf.memory().numTensors).toBe(before);
});

test('a split or an unstack into one piece has a gradient', async () => {
  const x = tf.tensor2d([[1, 2, 3]]);
  const loss = () => tf.sum(tf.mul(tf.split(x, 1)[0], tf.unstack(x)[0]));
  expect(await vtg.gradients(loss, { x }).gradients.x.array()).toEqual([[2, 4, 6]]);
});
