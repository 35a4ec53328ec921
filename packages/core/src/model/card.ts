import { type Annotation, VtgError } from '@vtg/metrics';
import type { Features, ModelDefinition, ModelInputs, StepTokens } from '../contracts.js';
import { type Sources, videosOf } from '../data/examples.js';
import { fitPreprocessing, type Preprocessing } from '../data/preprocess.js';
import { type DataSettings, dataSettings } from '../data/settings.js';
import { similarity } from '../data/similarity.js';
import { BLIND_GRID, expectTokensFor, extractAdvice, tokensPerStep, towerIdOf } from '../data/visual-tokens.js';
import type { TextEncoder } from '../encoder-contracts.js';
import type { WeightType } from '../ops/packing.js';
import type { ModelCard } from './checkpoint.js';
import { isSameEncoder } from './encoder-id.js';
import { expectFingerprint, fingerprintOf } from './fingerprint.js';

const kindOf = (value: unknown): string => (Array.isArray(value) ? 'list' : typeof value);

/** A model's defaults under the options that are given. An unknown key, or a value of another type, is an error. */
export function modelOptions(definition: ModelDefinition, given: object = {}): Record<string, unknown> {
  const defaults: Record<string, unknown> = { ...definition.defaults };
  for (const [key, value] of Object.entries(given)) {
    if (!Object.hasOwn(defaults, key)) {
      const known = Object.keys(defaults).join(', ') || 'none, as its definition has no `defaults`';
      throw new VtgError(
        'INVALID_ARGUMENT',
        `The model ${definition.kind} has no option "${key}". Its options: ${known}.`,
      );
    }
    if (defaults[key] !== null && (value === null || kindOf(value) !== kindOf(defaults[key]))) {
      throw new VtgError(
        'INVALID_ARGUMENT',
        `The model option ${key} must be a ${kindOf(defaults[key])}, but is ${JSON.stringify(value)}.`,
      );
    }
  }
  return { ...defaults, ...given };
}

/** The length that 95% of the videos do not pass, if the annotations give lengths. */
function usualDuration(examples: readonly Annotation[]): number | undefined {
  const durations = [...new Map(examples.map(({ video, duration }) => [video, duration])).values()];
  const known = durations.filter((duration) => duration !== undefined).sort((a, b) => a - b);
  return known[Math.ceil(0.95 * known.length) - 1];
}

/** The grid with the most tokens among the videos, if `text` reads visual tokens. */
export async function largestGrid(
  videos: AsyncIterable<Features> | Iterable<Features>,
  text: TextEncoder,
): Promise<StepTokens['grid'] | undefined> {
  if (towerIdOf(text) === undefined) return undefined;
  let largest = BLIND_GRID;
  for await (const video of videos) {
    expectTokensFor(text, video);
    const { grid } = video.visualTokens as StepTokens;
    if (tokensPerStep(grid) > tokensPerStep(largest)) largest = grid;
  }
  return largest;
}

/** What a model is told of the visual tokens that it reads, if it does. */
export function tokenInputs(
  { tokenGrid, videoBlind, maxSteps }: Pick<Preprocessing, 'tokenGrid' | 'videoBlind' | 'maxSteps'>,
  towerId?: string,
): Pick<ModelInputs, 'visualTokens'> {
  return tokenGrid ? { visualTokens: { grid: videoBlind ? BLIND_GRID : tokenGrid, maxSteps, towerId } } : {};
}

/** The numbers of a model's stages before the one on queries, if it has any. */
export const earlyStages = ({ stages = [] }: ModelDefinition): number[] | undefined =>
  stages.length > 0 ? stages.map((_, at) => at + 1) : undefined;

/** Options of {@link fitModelCard}. */
export interface FitCardOptions extends Sources {
  /** The kind of model, such as `vslnet`. */
  readonly definition: ModelDefinition;
  /** The model's options, where they differ from its defaults. */
  readonly options?: object;
  /** The training set. */
  readonly examples: readonly Annotation[];
  /** The data settings, where they differ from the defaults. */
  readonly data?: Partial<DataSettings>;
}

/** The card of a new model: its options, its encoders, and a normalisation fitted on the training videos. */
export async function fitModelCard({
  definition,
  options,
  examples,
  features,
  text,
  data,
}: FitCardOptions): Promise<ModelCard> {
  if (examples.length === 0) throw new VtgError('INVALID_ARGUMENT', 'fitModelCard: there are no examples.');
  const [first] = examples;
  const video = await features.read(first.video, first.duration);
  const [query] = await text.encode([first.query], [first.id]);
  const settings = dataSettings(data);
  const shareSpace = isSameEncoder(features.encoder, text.id) && query.sentence?.length === video.dim;
  const similar = settings.similarity === 'auto' ? shareSpace : settings.similarity;
  if (similar) similarity(video, query, settings); // If it cannot be had, that must show now.
  const tokenGrid = await largestGrid(videosOf(examples, features), text);
  const fitted = await fitPreprocessing(videosOf(examples, features), data);
  return {
    kind: definition.kind,
    version: definition.version,
    options: modelOptions(definition, options),
    // Until `trainModel` has run them.
    skippedStages: earlyStages(definition),
    video: {
      dim: video.dim,
      encoder: features.encoder,
      step: features.step,
      source: features.source,
      duration: usualDuration(examples),
    },
    text: { id: text.id, dim: text.dim, dtype: text.dtype, fingerprint: await fingerprintOf(text) },
    preprocessing: { ...fitted, similarity: similar, ...(tokenGrid && { tokenGrid }) },
  };
}

/** The type of weights that a model was trained over. Version 1 records none, as it had only float32. */
export const trainedDtype = ({ text }: ModelCard): WeightType => text.dtype ?? 'f32';

/** Throws if a checkpoint comes from a stage before training on queries. */
export function expectAnswering({ stage }: ModelCard): void {
  if (stage === undefined) return;
  throw new VtgError(
    'UNSUPPORTED',
    `the model comes from stage ${stage} of its training, and cannot answer until it has had the last.`,
  );
}

/** Throws unless `text` is the encoder that the model was trained with. */
export async function expectTextEncoder({ text: trained }: ModelCard, text: TextEncoder): Promise<void> {
  if (!isSameEncoder(text.id, trained.id) || text.dim !== trained.dim) {
    throw new VtgError(
      'MISMATCH',
      `the model was trained with the text encoder ${trained.id} (${trained.dim} wide), not ${text.id} (${text.dim} wide).`,
    );
  }
  await expectFingerprint(trained.fingerprint ?? {}, text);
}

/** Throws if features are known to be of another kind than the model was trained on. */
export function expectVideoEncoder(
  { video: trained, text, preprocessing }: ModelCard,
  { dim, encoder, step }: { readonly dim?: number; readonly encoder?: string; readonly step?: number },
): void {
  const refuse = (theirs: string, ours: string, advice = ''): never => {
    throw new VtgError('MISMATCH', `the model was trained on features ${theirs}, but these are ${ours}.${advice}`);
  };
  const advice = preprocessing.tokenGrid && ` It reads visual tokens. ${extractAdvice(text.location)}`;
  if (encoder && trained.encoder && !isSameEncoder(encoder, trained.encoder))
    refuse(`from ${trained.encoder}`, `from ${encoder}`, advice);
  if (dim !== undefined && dim !== trained.dim) refuse(`${trained.dim} wide`, `${dim} wide`);
  if (step && trained.step && Math.abs(step / trained.step - 1) > 0.05)
    refuse(`${trained.step} s apart`, `${step} s apart`);
}
