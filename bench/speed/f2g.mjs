import * as tf from '@tensorflow/tfjs';
import { Rng } from '@vtg/core';
import { PredictivePerception, prefixView, sampleView, suffixView, TemporalModule } from '@vtg/f2g';
import { DIMS, trainingStep } from './charades-batches.mjs';

/** What the loss draws without a context, in its order, so that the twin can give the same loss. */
function draws({ video }, dim) {
  const rng = new Rng(0);
  const [prefix, suffix] = [prefixView(), suffixView()].map((view) => sampleView(video, view, rng).positions);
  return {
    cuts: tf.tensor([prefix.map((steps) => steps.at(-1)), suffix.map((steps) => steps[0])]),
    directions: tf.tensor(
      Array.from({ length: 256 * dim }, () => rng.normal()),
      [256, dim],
    ),
  };
}

/** A step of Stage 1. The twin is built with the same `options`. */
export function f2gStep(options) {
  const temporal = new TemporalModule({ ...options, inputDim: DIMS.videoDim, seed: 0 });
  return trainingStep(new PredictivePerception({ ...options, temporal, seed: 0 }), (batch) =>
    draws(batch, options.dim),
  );
}
