import { meanIou, recall } from '@vtg/metrics';
import type { Batch, FeatureStore } from '../contracts.js';
import type { Example } from '../data/examples.js';
import { findAll, type Model } from '../model/model.js';

const THRESHOLDS = [0.3, 0.5, 0.7];

/** The scores that {@link scoreModel} gives. */
export const SCORES = [...THRESHOLDS.map((threshold) => `R1@${threshold}`), 'mIoU'];

/** {@link SCORES}, in percent, and the network's figures of its own health. */
export async function scoreModel(
  model: Model,
  examples: readonly Example[],
  features: FeatureStore,
  batches: AsyncIterable<Batch>,
): Promise<Record<string, number>> {
  const answers = await findAll(model, examples, features);
  const cases = answers.map(({ moments }, at) => ({ truth: examples[at].spans, moments }));
  const shares = [...THRESHOLDS.map((threshold) => recall(cases, { threshold })), meanIou(cases)];
  const health = await model.network.health?.({
    cases: examples.map(({ video, duration, spans }, at) => ({ video, duration, spans, found: answers[at] })),
    batches,
  });
  return { ...Object.fromEntries(SCORES.map((name, at) => [name, 100 * shares[at]])), ...health };
}
