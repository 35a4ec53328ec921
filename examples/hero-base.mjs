// HERO around a base model of your own: a fuser, which joins the video and the query, and a span predictor.
//   pnpm vtg train --model examples/hero-base.mjs ...
import * as tf from '@tensorflow/tfjs';
import { boundaryLoss, Conv1d, Lstm, Module, meanPool, tidy } from '@vtg/core';
import { Hero, hero } from '@vtg/hero';

/** Multiplies each step by the sentence, and reads the result in both directions. */
class RecurrentFuser extends Module {
  constructor({ dim, seed }) {
    super();
    this.lstm = new Lstm({ inputDim: dim, hiddenDim: dim / 2, bidirectional: true, seed });
  }

  /** The work that needs no query. This fuser has none. */
  encodeVideo({ values, mask }) {
    return { values: tf.clone(values), mask };
  }

  forward({ video, query }) {
    return tidy(() => {
      const values = tf.mul(video.values, tf.expandDims(meanPool(query), 1)); // [B, T, dim]
      return { features: this.lstm.forward({ values, mask: video.mask }) };
    });
  }
}

/** Finds the span's edges with one convolution. */
class EdgePredictor extends Module {
  constructor({ dim, seed }) {
    super();
    this.edges = new Conv1d({ inputDim: dim, outputDim: 2, kernelSize: 5, seed });
  }

  forward(features) {
    const [start, end] = tidy(() => tf.unstack(this.edges.forward(features).values, 2)); // [B, T]
    return { start, end };
  }

  loss(logits, mask, targets) {
    return { boundary: boundaryLoss(logits, mask, targets) };
  }
}

const base = ({ dim, seed }) => ({
  fuser: new RecurrentFuser({ dim, seed }),
  predictor: new EdgePredictor({ dim, seed: seed + 1 }),
});

// HERO's options, settings and preset stay as they are.
export default { ...hero, kind: 'recurrent-hero', create: (options) => new Hero({ ...options, base }) };
