import * as tf from '@tensorflow/tfjs';
import { Mask, Rng } from '@vtg/core';

export function normal(shape, seed = 0) {
  const rng = new Rng(seed);
  return tf.tensor(
    new Float32Array(tf.util.sizeFromShape(shape)).map(() => rng.normal()),
    shape,
  );
}

export const sequence = (lengths, dim, seed = 0) => ({
  values: normal([lengths.length, Math.max(...lengths), dim], seed),
  mask: Mask.fromLengths(lengths),
});

export const read = async (tensor) => Array.from(await tensor.data());
export const scalar = async (tensor) => (await tensor.data())[0];
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export const training = (seed = 0) => ({ training: true, rng: new Rng(seed), progress: 0 });

export const TINY = {
  videoDim: 6,
  textDim: 5,
  dim: 8,
  heads: 2,
  poolSize: 3,
  evidenceTokens: 2,
  temporalLayers: 1,
  evidenceLayers: 1,
  seed: 1,
};

export function vectors(steps, dim, seed = 0) {
  const rng = new Rng(seed);
  return { values: new Float32Array(steps * dim).map(() => rng.normal()), steps, dim };
}

/** A video whose last step is cut short. */
export const features = (steps, seed = 0) => ({
  ...vectors(steps, TINY.videoDim, seed),
  step: 2,
  duration: 2 * steps - 0.5,
});

/** Two pairs. The second video has fewer steps than a pool has units. */
export const batch = () => ({
  video: sequence([7, 2], TINY.videoDim),
  query: sequence([3, 4], TINY.textDim, 1),
  times: [7, 2].map((steps) => ({ steps, step: 2, duration: 2 * steps })),
  spans: [
    [
      { start: 4, end: 10 },
      { start: 0, end: 2 },
    ],
    [{ start: 2, end: 4 }],
  ],
  targets: [
    [
      { first: 2, last: 4 },
      { first: 0, last: 0 },
    ],
    [{ first: 1, last: 1 }],
  ],
});

/** `LayerNorm`, `Linear` and attention in stock ops on one unpadded row, `[N, D]`, from a layer's own weights. */
export const plain = {
  linear: ({ weight, bias }, x) => tf.add(tf.matMul(x, weight, false, true), bias),
  norm({ weight, bias }, x) {
    const { mean, variance } = tf.moments(x, 1, true);
    return tf.add(tf.mul(tf.div(tf.sub(x, mean), tf.sqrt(tf.add(variance, 1e-5))), weight), bias);
  },
  mlp({ linear1, linear2 }, x) {
    const hidden = plain.linear(linear1, x);
    return plain.linear(linear2, tf.mul(tf.div(hidden, 2), tf.add(tf.erf(tf.div(hidden, Math.SQRT2)), 1)));
  },
  crossAttention(layer, queries, source, heads) {
    const [keys, values] = tf
      .split(plain.linear(layer.keyValue, plain.norm(layer.sourceNorm, source)), 2, 1)
      .map((x) => tf.split(x, heads, 1));
    const reads = tf
      .split(plain.linear(layer.query, plain.norm(layer.queryNorm, queries)), heads, 1)
      .map((query, head) =>
        tf.matMul(
          tf.softmax(tf.div(tf.matMul(query, keys[head], false, true), Math.sqrt(query.shape[1]))),
          values[head],
        ),
      );
    const informed = tf.add(queries, plain.linear(layer.output, tf.concat(reads, 1)));
    return tf.add(informed, plain.mlp(layer.feedForward, plain.norm(layer.norm, informed)));
  },
};

/** Steps `first` to `last` of one row, as `[N, D]`. */
export const rowsOf = (values, row, first, last) =>
  tf.reshape(tf.slice(values, [row, first, 0], [1, last - first + 1, -1]), [last - first + 1, -1]);
