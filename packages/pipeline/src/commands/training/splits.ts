import { createHash } from 'node:crypto';
import { type Example, type FeatureStore, findAll, type Model, Rng, type Sources } from '@vtg/core';
import { meanIou, recall } from '@vtg/metrics';
import { type AnnotationOptions, notice, readAnnotations, repairAndReport } from '../annotation-files.js';
import { expectOwnIds, textDigests } from '../query-ids.js';
import { checkAndReport } from '../sources.js';
import type { Settings } from './settings.js';

const DIGESTED_EXAMPLES = 64;
const THRESHOLDS = [0.3, 0.5, 0.7];

/** The scores that {@link scoreModel} gives. */
export const SCORES = [...THRESHOLDS.map((threshold) => `R1@${threshold}`), 'mIoU'];

export interface Splits {
  readonly training: Example[];
  readonly validation: Example[];
}

async function readLabelled(
  path: string,
  flags: AnnotationOptions,
  sources: Sources,
  maxTokens: number,
): Promise<Example[]> {
  const checked = await checkAndReport(path, await readAnnotations(path, flags), sources, maxTokens);
  // Only now has every video a duration to clip its spans to.
  const repaired = repairAndReport(checked, path).map(({ spans }, at) => ({ ...checked[at], spans }));
  const labelled = repaired.filter(({ spans }) => spans.length > 0);
  if (labelled.length === 0) throw new Error(`${path}: no query has a usable span, and training needs them.`);
  if (labelled.length < repaired.length)
    notice(`${path}: queries left out for want of a span: ${repaired.length - labelled.length}.`);
  return labelled;
}

function holdOut(path: string, examples: readonly Example[], seed: number): Splits {
  const videos = [...new Set(examples.map(({ video }) => video))].sort();
  if (videos.length < 2) throw new Error(`${path} has only one video, so none can be held out. Give --val.`);
  const held = new Set(
    new Rng(seed)
      .fork('hold-out')
      .shuffled(videos)
      .slice(0, Math.max(1, Math.round(videos.length / 10))),
  );
  notice(`${path}: there is no --val, so ${held.size} of its ${videos.length} videos are held out.`);
  return {
    training: examples.filter(({ video }) => !held.has(video)),
    validation: examples.filter(({ video }) => held.has(video)),
  };
}

/** Reads and checks all that a run will use. */
export async function readSplits(
  flags: AnnotationOptions & { train: string; val?: string },
  sources: Sources,
  { data, trainer }: Settings,
): Promise<Splits> {
  const training = await readLabelled(flags.train, flags, sources, data.maxTokens);
  if (flags.val === undefined) return holdOut(flags.train, training, trainer.seed);
  const validation = await readLabelled(flags.val, flags, sources, data.maxTokens);
  if (sources.text.precomputed) expectOwnIds(validation, textDigests(training));
  const seen = new Set(training.map(({ video }) => video));
  const shared = new Set(validation.map(({ video }) => video).filter((video) => seen.has(video)));
  if (shared.size > 0)
    notice(`${flags.val}: videos that are also in the training file: ${shared.size}. Its scores will be too kind.`);
  return { training, validation };
}

/** Changes with any query, span or time base, and with the vectors of a sample, but not with where the files lie. */
export async function digest({ training, validation }: Splits, { features, text }: Sources): Promise<string> {
  const hash = createHash('sha256');
  for (const examples of [training, validation]) {
    for (const { id, video, query, spans, time } of examples)
      hash.update(JSON.stringify([id, video, query, spans, time]));
    hash.update('\n');
  }
  for (const { id, video, query, duration } of new Rng(0).shuffled(training).slice(0, DIGESTED_EXAMPLES)) {
    for (const { values } of [await features.read(video, duration), ...(await text.encode([query], [id]))])
      hash.update(values);
  }
  return hash.digest('hex');
}

/** {@link SCORES}, in percent. */
export async function scoreModel(
  model: Model,
  examples: readonly Example[],
  features: FeatureStore,
): Promise<Record<string, number>> {
  const answers = await findAll(model, examples, features);
  const cases = answers.map(({ moments }, at) => ({ truth: examples[at].spans, moments }));
  const shares = [...THRESHOLDS.map((threshold) => recall(cases, { threshold })), meanIou(cases)];
  return Object.fromEntries(SCORES.map((name, at) => [name, 100 * shares[at]]));
}
