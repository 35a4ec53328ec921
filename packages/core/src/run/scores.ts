import { evaluate, meanIou, recall, VtgError } from '@vtg/metrics';
import type { Batch, FeatureStore, Found } from '../contracts.js';
import { byVideo, type Example } from '../data/examples.js';
import { findAll, type Model } from '../model/model.js';
import { isPlainData } from '../ranks/messages.js';
import type { Ranks } from '../ranks/ranks.js';
import { clipSaliency } from '../spans/clip-saliency.js';

const THRESHOLDS = [0.3, 0.5, 0.7];

/** The scores of the first moment, which every validation gives. */
const USUAL_SCORES = [...THRESHOLDS.map((threshold) => `R1@${threshold}`), 'mIoU'];

/** QVHighlights' mAP reads this many moments, and no score reads more. */
const RANKED_MOMENTS = 10;

/** Whether the setting `select` is one that any model and any data can meet. */
export const isUsualChoice = (select: string): boolean => select === 'last' || USUAL_SCORES.includes(select);

/** All that `vtg score` gives for these answers. The figures of all true spans go without their prefix `MR-full-`. */
function everyScore(examples: readonly Example[], answers: readonly Found[]): Record<string, number> {
  const predictions = answers.map(({ moments, saliency }, id) => ({
    id,
    moments,
    saliency: saliency && clipSaliency(saliency, examples[id].duration),
  }));
  // Training takes IDs that repeat, and scoring does not.
  const truth = examples.map((example, id) => ({ ...example, id }));
  const { brief, diagnostics, full } = evaluate(truth, predictions, { resamples: 0 });
  const byThreshold = (name: string, { average, ...scores }: Record<string, number> = {}): [string, number][] =>
    Object.entries(scores).map(([threshold, value]) => [`${name}@${threshold}`, value]);
  return Object.fromEntries([
    ...Object.entries({ ...brief, ...diagnostics }).map(([key, value]) => [shortName(key), value]),
    ...byThreshold('R1', full?.['MR-R1']),
    ...byThreshold('mAP', full?.['MR-mAP']),
  ]);
}

const shortName = (key: string): string => key.replace(/^MR-full-/, '');

/** What a model is validated on. */
export interface Validation {
  readonly examples: readonly Example[];
  readonly features: FeatureStore;
  readonly batches: AsyncIterable<Batch>;
  /** The setting of that name. */
  readonly select: string;
  readonly ranks?: Ranks;
}

/** Each rank answers the queries of some videos. Answers that cannot be sent, all ranks find for themselves. */
async function answerOnRanks(
  ranks: Ranks,
  examples: readonly Example[],
  answer: (examples: readonly Example[]) => Promise<Found[]>,
): Promise<Found[]> {
  const videos = byVideo(examples);
  const shareOf = (rank: number): Example[] => videos.filter((_, at) => at % ranks.size === rank).flat();
  const own = await answer(shareOf(ranks.rank));
  const all = ranks.gather('answers', isPlainData(own) ? own : undefined);
  if (all.includes(undefined)) return answer(examples);
  const answers = new Map(all.flatMap((found, rank) => shareOf(rank).map((example, at) => [example, found?.[at]])));
  return examples.map((example) => answers.get(example) as Found);
}

/** The usual scores and the one that `select` names, in percent, and the network's figures of its own health. */
export async function scoreModel(
  model: Model,
  { examples, features, batches, select, ranks }: Validation,
): Promise<Record<string, number>> {
  const answer = (some: readonly Example[]): Promise<Found[]> =>
    findAll(model, some, features, isUsualChoice(select) ? {} : { limit: RANKED_MOMENTS });
  const answers = await (ranks ? answerOnRanks(ranks, examples, answer) : answer(examples));
  const cases = answers.map(({ moments }, at) => ({ truth: examples[at].spans, moments }));
  const shares = [...THRESHOLDS.map((threshold) => recall(cases, { threshold })), meanIou(cases)];
  const usual = Object.fromEntries(USUAL_SCORES.map((name, at) => [name, 100 * shares[at]]));
  const health = await model.network.health?.({
    cases: examples.map(({ video, duration, spans }, at) => ({ video, duration, spans, found: answers[at] })),
    batches,
  });
  if (isUsualChoice(select) || Object.hasOwn(health ?? {}, select)) return { ...usual, ...health };

  const all = everyScore(examples, answers);
  if (Object.hasOwn(all, shortName(select))) return { ...usual, [select]: all[shortName(select)], ...health };
  const choices = ['last', ...Object.keys({ ...usual, ...all, ...health })].join(', ');
  throw new VtgError('INVALID_ARGUMENT', `trainer.select must be one of ${choices}, but is "${select}".`);
}
