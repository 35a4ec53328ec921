// Moment-DETR at its own defaults. It needs more updates than the models of the contest get.
import { bestOf } from './contest.mjs';
import { blindTwin, finishRuns, variant } from './runs.mjs';
import { printContest, printCosts } from './tables.mjs';

/** In so many updates, a model may memorise the clips' and the words' vectors. At 0, it reads only their similarity. */
const CONTENT_SCALES = [0, 0.1];

/** Chooses the content scale on held-out training videos, and then has the model and its twin answer val. */
export async function baselineExperiment(dataSet, { seeds, twinSeeds }) {
  const label = 'Moment-DETR';
  const system = {
    folder: 'moment-detr',
    seeds,
    flags: { model: 'moment-detr', set: ['select=last', ...(dataSet.set ?? [])] },
  };
  const candidates = CONTENT_SCALES.map((scale) => ({
    ...variant(system, `content ${scale}`, { set: `contentScale=${scale}` }),
    label,
  }));
  const chosen = candidates[await bestOf(dataSet, candidates)];
  const field = { models: [chosen], twins: [blindTwin(chosen, twinSeeds)] };
  await finishRuns(dataSet, [...field.twins, chosen], ['val']);
  await printContest(dataSet, field, ['val'], { metrics: ['R1@0.5', 'R1@0.7', 'mAP'], protocol: 'moment-detr' });
  // The official evaluator has no mIoU.
  await printContest(dataSet, field, ['val'], { metrics: ['mIoU'] });
  printCosts(dataSet, field.models);
}
