import { type QueryId, VtgError } from '@vtg/metrics';
import type { Features, StepTokens } from '../contracts.js';
import type { EncodedText, TextEncoder } from '../encoder-contracts.js';
import type { Vectors } from '../ops/sequence.js';
import { expectTimeBase, type StepSpan } from '../spans/time-base.js';
import { type DataSettings, dataSettings } from './settings.js';
import { crop, poolTo, trim } from './timeline.js';
import { expectUsableValues, scaleToUnit } from './vectors.js';
import { blindTokens, expectTokenShapes, withoutTokens } from './visual-tokens.js';

/** What stands between stored features and a model. It is the same in training and in use, and checkpoints store it. */
export interface Preprocessing extends Pick<DataSettings, 'normalize' | 'maxSteps' | 'maxTokens' | 'videoBlind'> {
  /** Whether each query comes with its similarity to the video. */
  readonly similarity?: boolean;
  /** Set if the model reads visual tokens: the largest grid in the training set. Any other model gets only their mean. */
  readonly tokenGrid?: StepTokens['grid'];
  /** For each channel, from the training set. */
  readonly mean?: readonly number[];
  readonly scale?: readonly number[];
}

function channelMeans({ values, steps, dim }: Vectors): Float64Array {
  const sums = new Float64Array(dim);
  for (let at = 0; at < values.length; at += dim) {
    for (let i = 0; i < dim; i++) sums[i] += values[at + i];
  }
  for (let i = 0; i < dim; i++) sums[i] /= steps;
  return sums;
}

/** Learns the normalisation from the training videos, in one pass. */
export async function fitPreprocessing(
  videos: AsyncIterable<Features> | Iterable<Features>,
  settings: Partial<DataSettings> = {},
): Promise<Preprocessing> {
  const { normalize, maxSteps, maxTokens, videoBlind } = dataSettings(settings);
  const fixed = { normalize, maxSteps, maxTokens, videoBlind };
  if (videoBlind || normalize === 'none' || normalize === 'unit') return fixed;

  // Each channel's squared deviations: of rows from their video's mean, and of those means from the overall one.
  let sums: Record<'mean' | 'within' | 'between', Float64Array> | undefined;
  let rows = 0;
  for await (const video of videos) {
    const { values, steps, dim } = trim(video);
    sums ??= { mean: new Float64Array(dim), within: new Float64Array(dim), between: new Float64Array(dim) };
    const { mean, within, between } = sums;
    if (dim !== mean.length)
      throw new VtgError('MISMATCH', `fitPreprocessing: videos have widths ${mean.length} and ${dim}.`);
    const own = channelMeans({ values, steps, dim });
    for (let at = 0; at < values.length; at += dim) {
      for (let i = 0; i < dim; i++) within[i] += (values[at + i] - own[i]) ** 2;
    }
    for (let i = 0; i < dim; i++) {
      between[i] += ((own[i] - mean[i]) ** 2 * rows * steps) / (rows + steps);
      mean[i] += ((own[i] - mean[i]) * steps) / (rows + steps);
    }
    rows += steps;
  }
  if (!sums) throw new VtgError('BAD_INPUT', 'fitPreprocessing: there are no videos.');
  const { mean, within, between } = sums;
  const deviations = Array.from(within, (sum, i) => Math.sqrt((normalize === 'video' ? sum : sum + between[i]) / rows));
  // A channel that hardly moved in training must not explode when it does move.
  const least = deviations.reduce((sum, deviation) => sum + deviation, 0) / deviations.length / 100;
  const scale = deviations.map((deviation) => 1 / (Math.max(deviation, least) || 1));
  return normalize === 'video' ? { ...fixed, scale } : { ...fixed, mean: Array.from(mean), scale };
}

/** Normalises the rows of `part`, which is `whole` or a crop of it. */
function normalized(
  part: Vectors,
  whole: Vectors,
  { normalize, videoBlind, mean, scale }: Preprocessing,
): Float32Array {
  const { values, dim } = part;
  if (normalize === 'none' && !videoBlind) return values;
  const result = new Float32Array(values.length);
  if (videoBlind) return result;
  if (normalize === 'unit') {
    result.set(values);
    for (let at = 0; at < values.length; at += dim) scaleToUnit(result.subarray(at, at + dim));
    return result;
  }
  const centre = normalize === 'video' ? channelMeans(whole) : Float64Array.from(mean ?? []);
  if (scale?.length !== dim || centre.length !== dim) {
    throw new VtgError(
      'MISMATCH',
      `The features are ${dim} wide, but the normalisation is for a width of ${scale?.length ?? 0}.`,
    );
  }
  for (let at = 0; at < values.length; at += dim) {
    for (let i = 0; i < dim; i++) result[at + i] = (values[at + i] - centre[i]) * scale[i];
  }
  return result;
}

/** Stored features as a model sees them: normalised, cut to `run` if there is one, and pooled. */
export function preprocess(features: Features, preprocessing: Preprocessing, run?: StepSpan): Features {
  const { tokenGrid, videoBlind, maxSteps } = preprocessing;
  const whole = trim(tokenGrid && !videoBlind ? features : withoutTokens(features));
  const part = run ? crop(whole, run) : whole;
  const pooled = poolTo({ ...part, values: normalized(part, whole, preprocessing) }, maxSteps);
  return tokenGrid && videoBlind ? { ...pooled, visualTokens: blindTokens(pooled) } : pooled;
}

/** Checks features that did not come through one of our readers. */
export function expectFeatures(features: Features, name = 'The features'): void {
  const { values, steps, dim } = features;
  expectTimeBase(name, features);
  if (!(values instanceof Float32Array) || values.length !== steps * dim) {
    throw new RangeError(`${name}: values must be a Float32Array of ${steps} × ${dim} numbers.`);
  }
  expectUsableValues(name, features);
  expectTokenShapes(name, features);
}

/** Encodes one query, and refuses one that is empty or too long. */
export async function encodeQuery(
  text: TextEncoder,
  query: string,
  id: QueryId | undefined,
  maxTokens: number,
): Promise<EncodedText> {
  const [encoded] = query.trim() === '' ? [] : await text.encode([query], [id]);
  if (!encoded?.steps) throw new VtgError('INVALID_ARGUMENT', 'the query is empty.');
  if (encoded.steps > maxTokens) {
    throw new VtgError(
      'TOO_LARGE',
      `the query has ${encoded.steps} tokens, and the limit (maxTokens) is ${maxTokens}.`,
    );
  }
  expectUsableValues("the query's vectors", encoded);
  return { ...encoded, text: query };
}
