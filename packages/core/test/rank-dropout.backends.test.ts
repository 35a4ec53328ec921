import * as tf from '@tensorflow/tfjs';
import { addDropout, attention, dropout, gradients, Rng } from '@vtg/core';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';

beforeEach(() => tf.engine().startScope());
afterEach(() => tf.engine().endScope());

const training = (rows) => ({ training: true, rng: new Rng(3), progress: 0, rows });

const OPS = {
  dropout: (x, ctx) => dropout(x, 0.4, ctx),
  addDropout: (x, ctx) => addDropout(x, x, 0.4, ctx),
  attention: (x, ctx) => attention({ query: x, key: x, value: x, heads: 2, dropout: 0.4 }, ctx),
};

/** Ten rows, of which a rank has those that come from rows 2 and 3 of a batch of five. */
const LAYOUTS = [
  { isStacked: false, own: [4, 5, 6, 7] },
  { isStacked: true, own: [2, 3, 7, 8] },
];

test.each(Object.keys(OPS).flatMap((name) => LAYOUTS.map((layout) => ({ name, ...layout }))))(
  '$name on the rows of one rank draws as on the whole batch (stacked: $isStacked)',
  async ({ name, isStacked, own }) => {
    const valueAndGradient = (x, ctx) => [
      OPS[name](x, ctx()),
      gradients(() => tf.sum(tf.square(OPS[name](x, ctx()))), { x }).gradients.x,
    ];
    const whole = tf.randomNormal([10, 7, 6], 0, 1, 'float32', 1);
    const wanted = valueAndGradient(whole, training);
    const found = valueAndGradient(tf.gather(whole, own), () => training({ first: 2, count: 2, total: 5, isStacked }));
    for (const at of [0, 1]) expectClose(await found[at].data(), await tf.gather(wanted[at], own).data(), 1e-5);
  },
);

test('where a tensor has no axis of rows, ranks draw different masks', async () => {
  const maskOf = (first) => dropout(tf.ones([7, 9]), 0.5, training({ first, count: 2, total: 4 })).array();
  expect(await maskOf(0)).not.toEqual(await maskOf(2));
});
