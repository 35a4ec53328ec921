import * as tf from '@tensorflow/tfjs';
import { toCenterWidth } from '@vtg/core';
import { MomentDetr } from '@vtg/pipeline';
import { DIMS, queries, trainingStep } from './charades-batches.mjs';

function queriesAndTruth(batch) {
  const truth = toCenterWidth(batch);
  const steps = [...Array(batch.video.mask.shape[1]).keys()];
  const inside = batch.targets.map((spans) =>
    steps.map((step) => Number(spans.some(({ first, last }) => first <= step && step <= last))),
  );
  return { ...queries(batch), truth: truth.values, truth_mask: truth.mask.toTensor(), inside: tf.tensor(inside) };
}

/** The twin is built with the same `options`. Both sides match within the step. */
export const detrStep = (options) => trainingStep(new MomentDetr({ ...DIMS, ...options, seed: 0 }), queriesAndTruth);
