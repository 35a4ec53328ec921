import * as tf from '@tensorflow/tfjs';
import { crossEntropy, DepthwiseConv1d, Linear, Mask, Module, Rng, TransformerEncoderLayer, train } from '@vtg/core';
import { random } from './agreement.js';

export const BATCHES = 4;
const [B, T, D] = [3, 7, 8];
const mask = Mask.fromLengths([7, 5, 6]);

export class Block extends Module {
  convolution = new DepthwiseConv1d({ dim: D, kernelSize: 3, seed: 1 });
  layer = new TransformerEncoderLayer({ dim: D, heads: 2, dropout: 0.2, seed: 2 });
  output = new Linear({ inputDim: D, outputDim: 1, seed: 3 });

  loss({ values }, _, ctx) {
    const states = this.layer.forward(this.convolution.forward({ values, mask }), ctx).values;
    const logits = tf.reshape(this.output.forward(states), [B, T]);
    ctx.log('largest', tf.max(logits));
    return { entropy: crossEntropy(logits, [0, 4, 2], mask), size: tf.mean(tf.square(logits)) };
  }
}

/** Trains for two epochs. `onLoad` hears of each batch that is loaded, and may give a factor for its values. */
export function run(model, { onLoad, settings, ...options } = {}) {
  let loaded = 0;
  const planned = Array.from({ length: BATCHES }, (_, at) => ({
    describe: () => `batch ${at}`,
    load: async () => ({ values: random([B, T, D], new Rng(at), (await onLoad?.(++loaded)) ?? 1) }),
  }));
  const data = { batchesPerEpoch: BATCHES, epoch: () => planned };
  // The epsilon keeps AdamW from magnifying the rounding in a gradient that should be zero.
  const usual = { epochs: 2, minBatches: 1, rate: 0.01, clip: 0.5, epsilon: 1e-3 };
  return train({ model, data, settings: { ...usual, ...settings }, ...options });
}

export const valuesOf = (arrays) => Object.values(arrays).flatMap(({ values }) => [...values]);
