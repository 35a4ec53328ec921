// A model of your own: pnpm vtg train --model examples/my-model.mjs ...
import * as tf from '@tensorflow/tfjs';
import { Conv1d, gelu, Linear, meanPool, Rng, SpanModel, tidy } from '@vtg/core';

/** Gates each step of the video by the sentence, and finds the span's edges with a convolution. */
class GatedConvolution extends SpanModel {
  constructor({ videoDim, textDim, dim, seed }) {
    super();
    const rng = new Rng(seed);
    this.video = new Linear({ inputDim: videoDim, outputDim: dim, seed: rng.seed() });
    this.sentence = new Linear({ inputDim: textDim, outputDim: dim, seed: rng.seed() });
    this.edges = new Conv1d({ inputDim: dim, outputDim: 2, kernelSize: 5, seed: rng.seed() });
  }

  locate({ video, query }) {
    return tidy(() => {
      const gate = tf.expandDims(this.sentence.forward(meanPool(query)), 1); // [B, 1, dim]
      const gated = gelu(tf.mul(this.video.forward(video.values), gate)); // [B, T, dim]
      const [start, end] = tf.unstack(this.edges.forward({ values: gated, mask: video.mask }).values, 2); // [B, T]
      return { start, end };
    });
  }
}

export default {
  kind: 'gated-convolution',
  version: 1,
  defaults: { dim: 64 },
  create: (options) => new GatedConvolution(options),
};
