import * as tf from '@tensorflow/tfjs';
import { Rng } from '@vtg/core';
import { PredictivePerception, sampleView, subsampleView, TemporalModule } from '@vtg/f2g';
import { DIMS, trainingStep } from './charades-batches.mjs';

/** What the loss draws without a context, in its order, so that the twin can give the same loss. */
function draws({ video }, dim) {
  const rng = new Rng(0);
  const { positions } = sampleView(video, subsampleView(), rng);
  return {
    drawn: tf.tensor(video.mask.toArray().map((row, at) => row.map((_, step) => Number(positions[at].includes(step))))),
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
