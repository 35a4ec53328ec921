import { VslNet } from '@vtg/core';
import { DIMS, trainingStep } from './charades-batches.mjs';
import { normal, prefixed } from './training.mjs';

export const vslnetStep = () => trainingStep(new VslNet({ ...DIMS, seed: 0 }));

/** A video of 30 steps and a query of 8 words, which is typical of Charades. Both sides decode the likeliest span. */
export async function vslnetQuery() {
  const model = new VslNet({ ...DIMS, decoding: 'probable', seed: 0 });
  const [video, query] = [normal([1, 30, DIMS.videoDim]), normal([1, 8, DIMS.textDim])];
  const onHost = (tensor) => ({ values: tensor.dataSync(), steps: tensor.shape[1], dim: tensor.shape[2] });
  const index = await model.index({ ...onHost(video), step: 1, duration: 30 });
  const text = onHost(query);
  const [{ start, end, score }] = (await index.find(text)).moments;
  return {
    shared: { ...prefixed('weights', await model.weights()), video, query },
    check: [start, end, score],
    run: () => index.find(text),
  };
}
