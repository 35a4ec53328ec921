import { createHash } from 'node:crypto';
import {
  type Example,
  type FeatureStore,
  findAll,
  type Model,
  Rng,
  type Sources,
  type Stage,
  type TextEncoder,
} from '@vtg/core';
import { type Annotation, meanIou, recall } from '@vtg/metrics';
import {
  type AnnotationOptions,
  notice,
  readAnnotations,
  readDurations,
  repairAndReport,
} from '../annotation-files.js';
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

/** The data that the most demanding stage of a run takes. */
export type Needs = Stage['needs'] | 'queries';

/** Stands in for the text encoder in a run with no stage on queries, so that its videos take the same path as any. */
export const NO_TEXT: TextEncoder = {
  id: 'none',
  dim: 1,
  encode: async (texts) => texts.map(() => ({ values: new Float32Array(1), steps: 1, dim: 1 })),
};

const unasked = (annotation: Omit<Annotation, 'query'>): Annotation => ({ ...annotation, query: NO_TEXT.id });

async function readExamples(
  path: string,
  flags: AnnotationOptions,
  sources: Sources,
  { maxTokens, needs }: { maxTokens: number; needs: Needs },
): Promise<Example[]> {
  const annotations = await readAnnotations(path, flags, needs !== 'queries');
  const checked = await checkAndReport(
    path,
    needs === 'queries' ? annotations : annotations.map(unasked),
    sources,
    maxTokens,
  );
  if (needs === 'videos') return checked;
  // Only now has every video a duration to clip its spans to.
  const repaired = repairAndReport(checked, path).map(({ spans }, at) => ({ ...checked[at], spans }));
  const labelled = repaired.filter(({ spans }) => spans.length > 0);
  const [record, records] = needs === 'queries' ? ['query', 'queries'] : ['record', 'records'];
  if (labelled.length === 0) throw new Error(`${path}: no ${record} has a usable span, and training needs them.`);
  if (labelled.length < repaired.length)
    notice(`${path}: ${records} left out for want of a span: ${repaired.length - labelled.length}.`);
  return labelled;
}

/** Every video that has features. */
async function listExamples(flags: AnnotationOptions, sources: Sources): Promise<Example[]> {
  const { videos = [], location: origin } = sources.features;
  const durations = await readDurations(flags);
  const annotations = videos
    .toSorted()
    .map((video) => unasked({ id: video, video, duration: durations?.get(video), spans: [], origin }));
  return checkAndReport(origin, annotations, sources, 1);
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

function expectSome(training: Example[]): Example[] {
  if (training.length === 0) throw new Error('--val names every video that has features, so none is left to train on.');
  return training;
}

/** Reads and checks all that a run will use. Without `--train`, that is every video that has features. */
export async function readSplits(
  flags: AnnotationOptions & { train?: string; val?: string },
  sources: Sources,
  { data, trainer }: Settings,
  needs: Needs,
): Promise<Splits> {
  const read = (path: string): Promise<Example[]> => readExamples(path, flags, sources, { ...data, needs });
  const training = await (flags.train === undefined ? listExamples(flags, sources) : read(flags.train));
  if (flags.val === undefined) return holdOut(flags.train ?? sources.features.location, training, trainer.seed);
  const validation = await read(flags.val);
  const held = new Set(validation.map(({ video }) => video));
  if (flags.train === undefined)
    return { training: expectSome(training.filter(({ video }) => !held.has(video))), validation };
  if (sources.text.precomputed) expectOwnIds(validation, textDigests(training));
  const seen = new Set(training.map(({ video }) => video));
  const shared = new Set([...held].filter((video) => seen.has(video)));
  if (shared.size > 0)
    notice(`${flags.val}: videos that are also in the training file: ${shared.size}. Its scores will be too kind.`);
  return { training, validation };
}

/** Changes with any query, span or time base, and with the vectors of a sample, but not with where the files lie. */
export async function digest({ training, validation }: Splits, { features, text }: Sources): Promise<string> {
  const hash = createHash('sha256');
  for (const examples of [training, validation]) {
    for (const { id, video, query, spans, time, answer } of examples)
      hash.update(JSON.stringify([id, video, query, spans, time, ...(answer ? [answer] : [])]));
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
