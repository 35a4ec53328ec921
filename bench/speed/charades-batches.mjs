import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { checkExamples, fitModelCard, groundingData, Mask, Rng, vslnet } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { parseAnnotations, repairAnnotations } from '@vtg/metrics';
import { lossAndNorm, normal, prefixed, stepper } from './training.mjs';

export const DIMS = { videoDim: 512, textDim: 300 };
const BATCHES = 12;

async function charadesBatches(folder) {
  const sources = {
    features: await openFeatures(join(folder, 'features')),
    text: await openText(join(folder, 'glove.txt')),
  };
  const { annotations } = repairAnnotations(
    parseAnnotations(readFileSync(join(folder, 'train.jsonl'), 'utf8')).annotations,
  );
  const { examples } = await checkExamples(annotations, sources);
  const { preprocessing } = await fitModelCard({ definition: vslnet, examples, ...sources });
  const planned = groundingData({ ...sources, examples, preprocessing }).epoch(new Rng(0));
  return Promise.all(planned.slice(0, BATCHES).map((batch) => batch.load()));
}

function generatedBatches() {
  const sequence = (longest, spread, dim) => ({
    values: normal([16, longest, dim]),
    mask: Mask.fromLengths(Array.from({ length: 16 }, (_, row) => longest - (row % spread))),
  });
  return Array.from({ length: BATCHES }, (_, at) => ({
    video: sequence(14 + 2 * at, 2, DIMS.videoDim),
    query: sequence(10, 7, DIMS.textDim),
    times: Array.from({ length: 16 }, (_, row) => ({ duration: 14 + 2 * at - (row % 2) })),
    spans: Array.from({ length: 16 }, () => [{ start: 2, end: 10 }]),
    targets: Array.from({ length: 16 }, () => [{ first: 2, last: 9 }]),
  }));
}

export const queries = ({ query }) => ({
  query: query.values,
  query_mask: query.mask.toTensor(),
  ...(query.unknown && { unknown: query.unknown.toTensor() }),
});

const queriesAndTargets = ({ query, targets }) => ({
  ...queries({ query }),
  first: tf.tensor(targets.map(([span]) => span.first)),
  last: tf.tensor(targets.map(([span]) => span.last)),
});

/** A training step of `model` on Charades-small batches. `rest` gives what the twin needs of one, beside its videos. */
export async function trainingStep(model, rest = queriesAndTargets) {
  const data = process.env.VTG_DATA;
  const batches = data ? await charadesBatches(join(data, 'charades')) : generatedBatches();
  const inputs = batches.map((batch, at) =>
    prefixed(`batch${at}`, { video: batch.video.values, video_mask: batch.video.mask.toTensor(), ...rest(batch) }),
  );
  return {
    shared: Object.assign(prefixed('weights', await model.weights()), ...inputs),
    check: lossAndNorm(
      () => tf.addN(Object.values(model.loss(batches[0], undefined, { training: false, progress: 1 }))),
      model.parameters(),
    ),
    run: stepper(model, batches),
    note: data ? 'Charades-small batches' : "generated batches of Charades-small's shape, as VTG_DATA is not set",
  };
}
