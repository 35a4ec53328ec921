import { type Span, VtgError } from '@vtg/metrics';
import type { Batch, FeatureStore, Features, VideoBatch } from '../contracts.js';
import type { RankRows } from '../ops/placement.js';
import type { Rng } from '../ops/rng.js';
import { padSequences } from '../ops/sequence.js';
import { disposeAll, tidy } from '../ops/tidy.js';
import { type StepSpan, toSteps } from '../spans/time-base.js';
import type { PlannedBatch, TrainingData } from '../train/contracts.js';
import { type Example, byVideo as groupByVideo, type Sources, type VideoExample } from './examples.js';
import { padAlike, padTokensAlike } from './pad-alike.js';
import { type Preprocessing, preprocess } from './preprocess.js';
import { ratingsOfSteps } from './ratings.js';
import { type DataSettings, dataSettings } from './settings.js';
import { similarity } from './similarity.js';
import { padTokens } from './tokens.js';

/** Examples are sorted by length within pools of this many batches: little padding, and yet new company each epoch. */
const POOLED_BATCHES = 32;

/** An example as one epoch shows it. */
interface Draw<E extends VideoExample = VideoExample> {
  readonly example: E;
  readonly run: StepSpan;
  readonly spans: readonly Span[];
}

/** A run of steps that holds every span whole, or else the middle third, with a random amount of video on each side. */
function randomRun({ spans, time, duration }: VideoExample, rng: Rng): StepSpan {
  const kept = spans.length > 0 ? spans : [{ start: duration / 3, end: (2 * duration) / 3 }];
  const final = time.steps - 1;
  const first = Math.floor(Math.min(...kept.map(({ start }) => start)) / time.step);
  const last = Math.ceil(Math.max(...kept.map(({ end }) => end)) / time.step) - 1;
  return {
    first: rng.integer(0, Math.min(first, final)),
    last: rng.integer(Math.min(Math.max(last, first), final), final),
  };
}

function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

const readAll = (draws: readonly Draw[], features: FeatureStore): Promise<Features[]> =>
  Promise.all(draws.map(({ example }) => features.read(example.video, example.duration)));

const offsetOf = ({ example, run }: Draw): number => run.first * example.time.step;

function assembleVideos(draws: readonly Draw[], stored: readonly Features[], preprocessing: Preprocessing): VideoBatch {
  const videos = draws.map(({ run }, row) => preprocess(stored[row], preprocessing, run));
  const times = videos.map(({ steps, step, duration }) => ({ steps, step, duration }));
  const offsets = draws.map(offsetOf);
  const spans = draws.map(({ spans }, row) =>
    spans.map(({ start, end }) => ({ start: Math.max(start - offsets[row], 0), end: end - offsets[row] })),
  );
  const targets = spans.map((list, row) => list.map((span) => toSteps(span, times[row])));
  const videoIds = draws.map(({ example }) => example.video);
  const visualTokens = videos.flatMap((video) => video.visualTokens ?? []);
  return {
    video: padSequences(videos),
    times,
    spans,
    targets,
    videoIds,
    offsets,
    ...(visualTokens.length > 0 && { visualTokens }),
  };
}

async function assemblePairs(
  draws: readonly Draw<Example>[],
  { features, text, preprocessing, byVideo }: GroundingDataOptions,
): Promise<Batch> {
  const queryIds = draws.map(({ example }) => example.id);
  const [texts, stored] = await Promise.all([
    text.encode(
      draws.map(({ example }) => example.query),
      queryIds,
    ),
    readAll(draws, features),
  ]);
  const queries = texts.map((query, row) =>
    preprocessing.similarity
      ? { ...query, similarity: similarity(stored[row], query, preprocessing, draws[row].run) }
      : query,
  );
  const videos = assembleVideos(draws, stored, preprocessing);
  return {
    ...videos,
    query: padTokens(queries),
    queryIds,
    saliency: draws.map(
      (draw, row) =>
        draw.example.highlights && ratingsOfSteps(draw.example.highlights, videos.times[row], offsetOf(draw)),
    ),
    texts: draws.map(({ example: { query, answer } }) => ({ query, answer })),
    ...(byVideo && { firstRows: draws.map(({ run }) => draws.findIndex((other) => other.run === run)) }),
  };
}

/** Loads all the draws, or only a rank's rows of them. */
async function loadRows<E extends VideoExample, B extends VideoBatch & Partial<Pick<Batch, 'query'>>>(
  draws: readonly Draw<E>[],
  rows: RankRows | undefined,
  assemble: (draws: readonly Draw<E>[]) => Promise<B>,
): Promise<B> {
  if (!rows) return assemble(draws);
  const own = await assemble(draws.slice(rows.first, rows.first + rows.count));
  try {
    return {
      ...own,
      ...tidy(() => ({ video: padAlike(own.video), ...(own.query && { query: padTokensAlike(own.query) }) })),
    };
  } finally {
    disposeAll(own);
  }
}

/** The rows that have the very same video are adjacent, and stay on one rank. */
function rowGroupsOf(draws: readonly Draw[]): number[] {
  return [...new Set(draws.map(({ run }) => run))].map((run) => draws.filter((draw) => draw.run === run).length);
}

/** Options of {@link videoData}. */
export interface VideoDataOptions<E extends VideoExample = VideoExample>
  extends Pick<Sources, 'features'>,
    Partial<Pick<DataSettings, 'batchSize' | 'crop'>> {
  /** Their spans must lie inside their videos: see `repairAnnotations`. */
  readonly examples: readonly E[];
  /** How stored features become the steps that a model sees. */
  readonly preprocessing: Preprocessing;
}

/** Each example needs a span. */
export interface GroundingDataOptions
  extends VideoDataOptions<Example>,
    Sources,
    Partial<Pick<DataSettings, 'byVideo'>> {}

/** One crop for some examples of one video. */
function drawTogether<E extends VideoExample>(group: readonly E[], crop: number, rng: Rng): Draw<E>[] {
  const video = { ...group[0], spans: group.flatMap(({ spans }) => spans) };
  const run = rng.uniform() < crop ? randomRun(video, rng) : { first: 0, last: video.time.steps - 1 };
  return group.map((example) => ({ example, run, spans: rng.shuffled(example.spans) }));
}

/** Deals whole videos to the batches, back and forth from those with most examples, so that all get about as many. */
function dealt<E extends VideoExample>(groups: readonly Draw<E>[][], count: number): Draw<E>[][] {
  const batches = Array.from({ length: count }, (): Draw<E>[] => []);
  for (const [at, group] of groups.toSorted((a, b) => b.length - a.length).entries()) {
    const turn = at % (2 * count);
    batches[Math.min(turn, 2 * count - 1 - turn)].push(...group);
  }
  return batches;
}

function bucketed<E extends VideoExample, B>(
  options: VideoDataOptions<E> & Partial<Pick<DataSettings, 'byVideo'>>,
  plan: (draws: readonly Draw<E>[]) => PlannedBatch<B>,
): TrainingData<B> {
  const { examples, preprocessing } = options;
  const { batchSize, crop } = dataSettings({ batchSize: options.batchSize, crop: options.crop });
  const unsound = examples.find(({ spans, duration }) =>
    spans.some(({ start, end }) => !(start >= 0 && start < end && end <= duration)),
  );
  if (unsound) throw new VtgError('BAD_INPUT', `${unsound.origin}: training needs each span inside the video.`);

  const length = ({ run }: Draw): number => Math.min(run.last - run.first + 1, preprocessing.maxSteps);
  const batchesPerEpoch = Math.ceil(examples.length / batchSize);
  return {
    batchesPerEpoch,
    epoch(rng) {
      const shuffled = rng.shuffled(examples);
      const groups = options.byVideo
        ? groupByVideo(shuffled).flatMap((group) => chunks(group, batchSize))
        : chunks(shuffled, 1);
      const drawn = groups.map((group) => drawTogether(group, crop, rng));
      if (options.byVideo) return rng.shuffled(dealt(drawn, batchesPerEpoch)).map(plan);
      const draws = drawn.flat();
      const pools = chunks(draws, POOLED_BATCHES * batchSize).map((pool) => pool.sort((a, b) => length(a) - length(b)));
      return rng.shuffled(pools.flatMap((pool) => chunks(pool, batchSize))).map(plan);
    },
  };
}

/** Training batches: shuffled, cropped at random, bucketed by length, and read only when they are due. */
export function groundingData(options: GroundingDataOptions): TrainingData<Batch> {
  const unanswered = options.examples.find(({ spans }) => spans.length === 0);
  if (unanswered) throw new VtgError('BAD_INPUT', `${unanswered.origin}: training needs at least one span.`);
  return bucketed(options, (draws) => ({
    describe: () => `queries ${draws.map(({ example }) => JSON.stringify(example.id)).join(', ')}`,
    rowGroups: rowGroupsOf(draws),
    load: (rows) => loadRows(draws, rows, (own) => assemblePairs(own, options)),
  }));
}

/** Batches like those of {@link groundingData}, of videos without queries. They need no spans. */
export function videoData(options: VideoDataOptions): TrainingData<VideoBatch> {
  return bucketed(options, (draws) => ({
    describe: () => `videos ${draws.map(({ example }) => JSON.stringify(example.video)).join(', ')}`,
    rowGroups: rowGroupsOf(draws),
    load: (rows) =>
      loadRows(draws, rows, async (own) =>
        assembleVideos(own, await readAll(own, options.features), options.preprocessing),
      ),
  }));
}
