import { VtgError } from '@vtg/metrics';
import type { Features } from '../contracts.js';
import type { EncodedText } from '../encoder-contracts.js';
import type { Vectors } from '../ops/sequence.js';
import type { StepSpan } from '../spans/time-base.js';
import type { Preprocessing } from './preprocess.js';
import { crop, poolTo, trim } from './timeline.js';
import { dot } from './vectors.js';

/** The width of a similarity; see {@link similarity}. */
export const SIMILARITY_DIM = 4;

/** How strongly the best steps outweigh the rest, for each standard deviation of their lead. */
const FEEDBACK_SHARPNESS = 2;

function standardized(values: readonly number[]): number[] {
  const mean = values.reduce((sum, x) => sum + x, 0) / values.length;
  const deviation = Math.sqrt(values.reduce((sum, x) => sum + (x - mean) ** 2, 0) / values.length);
  // Differences that only rounding made must not be blown up.
  return values.map((x) => (x - mean) / Math.max(deviation, 1e-3));
}

function channels({ values, steps, dim }: Vectors, sentence: Float32Array): number[][] {
  const rows = Array.from({ length: steps }, (_, step) => values.subarray(step * dim, (step + 1) * dim));
  const lengths = rows.map((row) => Math.sqrt(dot(row, row)) || 1);
  const cosinesWith = (vector: Float32Array): number[] => {
    const length = Math.sqrt(dot(vector, vector)) || 1;
    return rows.map((row, step) => dot(row, vector) / lengths[step] / length);
  };
  const cosines = cosinesWith(sentence);
  const leads = standardized(cosines);
  const top = leads.reduce((a, b) => Math.max(a, b));
  const best = new Float32Array(dim);
  rows.forEach((row, step) => {
    const weight = Math.exp(FEEDBACK_SHARPNESS * (leads[step] - top)) / lengths[step];
    for (let i = 0; i < dim; i++) best[i] += weight * row[i];
  });
  const isBlank = rows.map((row) => row.every((value) => value === 0)); // As a clip with no caption is.
  const changes = rows.map((row, step) =>
    step && !(isBlank[step] && isBlank[step - 1])
      ? 1 - dot(row, rows[step - 1]) / lengths[step] / lengths[step - 1]
      : 0,
  );
  return [cosines, leads, standardized(cosinesWith(best)), standardized(changes)];
}

/**
 * How each step of a video relates to a sentence in the same space, on the steps that `preprocess` gives. The channels:
 * their cosine; then, each standardised over the video, that cosine, the step's cosine with the steps that fit the
 * sentence best, and its distance from the step before. For a video-blind model all are zero.
 *
 * @param features - As they are stored.
 */
export function similarity(
  features: Features,
  { sentence }: EncodedText,
  { maxSteps, videoBlind }: Pick<Preprocessing, 'maxSteps' | 'videoBlind'>,
  run?: StepSpan,
): Vectors {
  if (!sentence)
    throw new VtgError(
      'MISMATCH',
      'The similarity needs a vector for the whole query, and the text encoder gives none.',
    );
  if (sentence.length !== features.dim) {
    throw new VtgError(
      'MISMATCH',
      `The similarity needs one space, but clips are ${features.dim} wide and queries ${sentence.length}.`,
    );
  }
  const video = trim(features);
  const values = new Float32Array(video.steps * SIMILARITY_DIM);
  if (!videoBlind) {
    for (const [at, channel] of channels(video, sentence).entries()) {
      for (const [step, value] of channel.entries()) values[step * SIMILARITY_DIM + at] = value;
    }
  }
  const whole = { ...video, values, dim: SIMILARITY_DIM };
  return poolTo(run ? crop(whole, run) : whole, maxSteps);
}
