// Moment-DETR at its own defaults. It needs more updates than the models of the contest get.
import { blindTwin, finishRuns } from './runs.mjs';
import { printContest, printCosts } from './tables.mjs';

/** So many passes through so few queries invite memorising the clips' and the words' vectors, so it reads only their similarity. */
const SETTINGS = ['select=last', 'contentScale=0'];

/** Trains the model and its twin, and has them answer val. */
export async function baselineExperiment(dataSet, { seeds, twinSeeds }) {
  const flags = { model: 'moment-detr', set: [...SETTINGS, ...(dataSet.set ?? [])] };
  const model = { label: 'Moment-DETR', folder: 'moment-detr', seeds, flags };
  const field = { models: [model], twins: [blindTwin(model, twinSeeds)] };
  await finishRuns(dataSet, [model, ...field.twins], ['val']);
  await printContest(dataSet, field, ['val'], { metrics: ['R1@0.5', 'R1@0.7', 'mAP'], protocol: 'moment-detr' });
  // The official evaluator has no mIoU.
  await printContest(dataSet, field, ['val'], { metrics: ['mIoU'] });
  printCosts(dataSet, field.models);
}
