// A layer of your own, held to the laws that ours keep.
import * as tf from '@tensorflow/tfjs';
import { attention, Linear, Module, sigmoid, tidy } from '@vtg/core';
import { checkModule } from '@vtg/core/testing';
import { useFastBackend } from '@vtg/kernels';

/** Dims the steps of a video that its query does not describe. */
class QueryGate extends Module {
  constructor({ dim, seed }) {
    super();
    this.gate = new Linear({ inputDim: dim, outputDim: dim, seed });
  }

  forward({ video, query }) {
    const values = tidy(() => {
      const words = attention({ query: video.values, key: query.values, value: query.values, keyMask: query.mask });
      return tf.mul(video.values, sigmoid(this.gate.forward(words))); // [B, T, dim]
    });
    return { values, mask: video.mask };
  }
}

await useFastBackend();
const report = await checkModule({
  create: (seed) => new QueryGate({ dim: 6, seed }),
  inputs: { video: 'B T 6', query: 'B L 6' },
  forward: (layer, inputs) => layer.forward(inputs),
});
console.log(report);
