// SIGReg in a plain tfjs loop. An encoder that only has to agree on two noisy views of a sample collapses to a point.
// SIGReg keeps its embeddings near N(0, I).
//   node examples/sigreg.mjs
import * as tf from '@tensorflow/tfjs';
import { Rng } from '@vtg/core';
import { sigreg } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';

await useFastBackend();

for (const weight of [0, 0.05]) {
  const rng = new Rng(0);
  const normal = (shape, spread = 1) => tf.randomNormal(shape, 0, spread, 'float32', rng.seed());
  const encoder = tf.tidy(() => tf.variable(normal([16, 4], 0.1)));
  const optimizer = tf.train.adam(0.02);

  for (let step = 0; step < 150; step++) {
    optimizer.minimize(() => {
      const samples = normal([128, 16]);
      const view = () => tf.matMul(tf.add(samples, normal([128, 16], 0.2)), encoder); // [128, 4]
      const [one, other] = [view(), view()];
      return tf.add(tf.losses.meanSquaredError(one, other), tf.mul(sigreg(one, { rng, directions: 32 }), weight));
    });
  }

  const spread = tf.tidy(() => tf.sqrt(tf.moments(tf.matMul(normal([1024, 16]), encoder), 0).variance));
  const sizes = (await spread.array()).map((size) => size.toFixed(2));
  console.log(`With SIGReg at ${weight}, the channels' standard deviations are ${sizes.join(' ')}`);
  tf.dispose([encoder, spread]);
  optimizer.dispose();
}
