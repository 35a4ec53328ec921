import * as tf from '@tensorflow/tfjs';
import { gradients } from '@vtg/core';
import { expect, test } from 'vitest';

function errorOf(compute, shape = [2, 3, 2]) {
  const x = tf.ones(shape);
  const before = tf.memory().numTensors;
  try {
    gradients(() => tf.sum(compute(tf.square(x))), { x });
  } catch (error) {
    expect(tf.memory().numTensors).toBe(before);
    return error;
  } finally {
    x.dispose();
  }
}

test('an error of the backward pass has the stack of the op at fault, and leaks nothing', () => {
  const soundCaller = (x) => tf.cumsum(x, 2);
  const faultyCaller = (x) => tf.topk(x).values;
  const error = errorOf((x) => soundCaller(faultyCaller(soundCaller(x))));
  expect(error.message).toMatch(/^tf.topk has no gradient. Use tf.gather/);
  expect(error.stack).toContain('faultyCaller');
  expect(error.stack).not.toContain('soundCaller');
});

test('a loss that takes another path the second time keeps the first error, and blames no other op', () => {
  let calls = 0;
  const soundCaller = (x) => tf.exp(x);
  const error = errorOf((x) => (calls++ === 0 ? tf.topk(x).values : soundCaller(x)));
  expect(error.message).toMatch(/^tf.topk has no gradient/);
  expect(error.stack).not.toContain('soundCaller');
});

test('a sound loss runs once', () => {
  let calls = 0;
  tf.tidy(() => {
    const x = tf.ones([2]);
    gradients(() => tf.sum(tf.mul(x, ++calls)), { x });
  });
  expect(calls).toBe(1);
});

test.each([
  [
    /tf.conv1d or tf.conv2d has no gradient here \(.+\). Use conv1d/,
    (x) => tf.conv1d(x, tf.ones([2, 2, 1]), 1, 'same', 'NWC', 2),
  ],
  [/tf.cumsum has no gradient here \(.+\). Move its axis/, (x) => tf.cumsum(x, 1)],
])('a gradient that fails for some arguments names its replacement: %s', (message, compute) => {
  expect(errorOf(compute).message).toMatch(message);
});
