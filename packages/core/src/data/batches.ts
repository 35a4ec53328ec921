import type { Span } from '@vtg/metrics';
import type { Batch } from '../contracts.js';
import type { Rng } from '../ops/rng.js';
import { padSequences } from '../ops/sequence.js';
import { type StepSpan, toSteps } from '../spans/time-base.js';
import type { TrainingData } from '../train/contracts.js';
import type { Example, Sources } from './examples.js';
import { type Preprocessing, preprocess } from './preprocess.js';
import { type DataSettings, dataSettings } from './settings.js';
import { similarity } from './similarity.js';
import { padTokens } from './tokens.js';

/** Examples are sorted by length within pools of this many batches: little padding, and yet new company each epoch. */
const POOLED_BATCHES = 32;

/** An example as one epoch shows it. */
interface Draw {
  readonly example: Example;
  readonly run: StepSpan;
  readonly spans: readonly Span[];
}

/** A run of steps that holds every span whole, with a random amount of video on each side. */
function randomRun({ spans, time }: Example, rng: Rng): StepSpan {
  const final = time.steps - 1;
  const first = Math.floor(Math.min(...spans.map(({ start }) => start)) / time.step);
  const last = Math.ceil(Math.max(...spans.map(({ end }) => end)) / time.step) - 1;
  return {
    first: rng.integer(0, Math.min(first, final)),
    last: rng.integer(Math.min(Math.max(last, first), final), final),
  };
}

function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

async function assemble(
  draws: readonly Draw[],
  { features, text }: Sources,
  preprocessing: Preprocessing,
): Promise<Batch> {
  const examples = draws.map(({ example }) => example);
  const [texts, stored] = await Promise.all([
    text.encode(
      examples.map(({ query }) => query),
      examples.map(({ id }) => id),
    ),
    Promise.all(examples.map(({ video, duration }) => features.read(video, duration))),
  ]);
  const videos = draws.map(({ run }, row) => preprocess(stored[row], preprocessing, run));
  const queries = texts.map((query, row) =>
    preprocessing.similarity
      ? { ...query, similarity: similarity(stored[row], query, preprocessing, draws[row].run) }
      : query,
  );
  const times = videos.map(({ steps, step, duration }) => ({ steps, step, duration }));
  const spans = draws.map(({ example, run, spans }) => {
    const offset = run.first * example.time.step;
    return spans.map(({ start, end }) => ({ start: Math.max(start - offset, 0), end: end - offset }));
  });
  const targets = spans.map((list, row) => list.map((span) => toSteps(span, times[row])));
  return { video: padSequences(videos), query: padTokens(queries), times, spans, targets };
}

export interface GroundingDataOptions extends Sources, Partial<Pick<DataSettings, 'batchSize' | 'crop'>> {
  /** Each needs a span, and its spans must lie inside its video: see `repairAnnotations`. */
  readonly examples: readonly Example[];
  readonly preprocessing: Preprocessing;
}

/** Training batches: shuffled, cropped at random, bucketed by length, and read only when they are due. */
export function groundingData(options: GroundingDataOptions): TrainingData<Batch> {
  const { examples, preprocessing } = options;
  const { batchSize, crop } = dataSettings({ batchSize: options.batchSize, crop: options.crop });
  const isSound = ({ spans, duration }: Example): boolean =>
    spans.length > 0 && spans.every(({ start, end }) => start >= 0 && start < end && end <= duration);
  const unsound = examples.find((example) => !isSound(example));
  if (unsound) throw new RangeError(`${unsound.origin}: training needs at least one span, and each inside the video.`);

  const length = ({ run }: Draw): number => Math.min(run.last - run.first + 1, preprocessing.maxSteps);
  return {
    batchesPerEpoch: Math.ceil(examples.length / batchSize),
    epoch(rng) {
      const draws = rng.shuffled(examples).map((example) => ({
        example,
        run: rng.uniform() < crop ? randomRun(example, rng) : { first: 0, last: example.time.steps - 1 },
        spans: rng.shuffled(example.spans),
      }));
      const pools = chunks(draws, POOLED_BATCHES * batchSize).map((pool) => pool.sort((a, b) => length(a) - length(b)));
      return rng.shuffled(pools.flatMap((pool) => chunks(pool, batchSize))).map((batch) => ({
        describe: () => `queries ${batch.map(({ example }) => JSON.stringify(example.id)).join(', ')}`,
        load: () => assemble(batch, options, preprocessing),
      }));
    },
  };
}
