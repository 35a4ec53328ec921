import * as tf from '@tensorflow/tfjs';
import { gradients, Rng, train } from '@vtg/core';

const rng = new Rng('bench');

export const normal = (shape) =>
  tf.tensor(
    new Float32Array(tf.util.sizeFromShape(shape)).map(() => rng.normal()),
    shape,
  );

export const prefixed = (prefix, named) =>
  Object.fromEntries(Object.entries(named).map(([name, value]) => [`${prefix}/${name}`, value]));

/** A loss and the norm of its gradient, which the twin must reproduce. */
export function lossAndNorm(loss, sources) {
  return tf.tidy(() => {
    const result = gradients(loss, sources);
    const squares = Object.values(result.gradients).map((gradient) => tf.sum(tf.square(gradient)).arraySync());
    return [result.value.arraySync(), Math.sqrt(squares.reduce((a, b) => a + b))];
  });
}

/** A function that lets the product's own trainer make one update, on the next of `batches`. It gives the progress. */
export function stepper(model, batches, settings) {
  let [allow, finish] = [];
  let allowed = new Promise((resolve) => (allow = resolve));
  const share = (sequence) => ({ ...sequence, values: tf.clone(sequence.values) });
  const planned = Array.from({ length: 100_000 }, (_, at) => ({
    describe: () => 'a benchmark batch',
    async load() {
      await allowed;
      allowed = new Promise((resolve) => (allow = resolve));
      const { video, query, ...rest } = batches[at % batches.length];
      return { ...rest, video: video && share(video), query: query && share(query) };
    },
  }));
  const data = { batchesPerEpoch: planned.length, epoch: () => planned };
  train({
    model,
    data,
    settings: { epochs: 1, rate: 1e-4, schedule: 'constant', warmup: 0, ...settings },
    onProgress: (progress) => finish(progress),
  });
  return () =>
    new Promise((resolve) => {
      finish = resolve;
      allow();
    });
}
