import { type QueryId, VtgError } from '@vtg/metrics';
import type { Features } from '../contracts.js';
import { expectFeatures } from '../data/preprocess.js';
import { trim } from '../data/timeline.js';
import { dot, scaleToUnit } from '../data/vectors.js';
import type { EncodedText, TextEncoder } from '../encoder-contracts.js';
import { isSameEncoder } from '../model/encoder-id.js';
import type { TimeBase } from '../spans/time-base.js';
import { type Calibration, isCalibrated } from './calibration.js';
import { type Rows, sceneAffinity } from './cuts.js';
import type { Affinity } from './smooth.js';

/**
 * One kind of features, such as frames or words, with the encoder that puts a query in their space, and that encoder's
 * calibration if it has one.
 */
export interface Channel extends Partial<Calibration> {
  readonly text: TextEncoder;
}

/** One channel of one video. */
export interface ChannelRows {
  readonly channel: Channel;
  readonly rows: Rows;
  readonly affinity?: Affinity;
}

function expectOneSpace({ dim, encoder }: Features, channels: readonly Channel[]): void {
  const refuse = (difference: string): never => {
    throw new VtgError('MISMATCH', `The similarity needs one space, but clips are ${difference}.`);
  };
  const ids = channels.map(({ text }) => text.id);
  if (encoder && encoder !== ids.join(' + ')) {
    const parts = encoder.split(' + ');
    if (parts.length !== ids.length || !parts.every((part, at) => isSameEncoder(part, ids[at])))
      refuse(`from ${encoder} and queries from ${ids.join(' + ')}`);
  }
  const widths = channels.map(({ text }) => text.dim);
  if (widths.reduce((sum, width) => sum + width, 0) !== dim)
    refuse(`${dim} wide and queries ${widths.join(' + ') || 0}`);
}

/** Copies a video's channels out of its features, in which they lie side by side. */
export function splitChannels(
  features: Features,
  channels: readonly Channel[],
): { time: TimeBase; tracks: ChannelRows[] } {
  expectFeatures(features);
  channels.forEach(isCalibrated);
  expectOneSpace(features, channels);
  const { values, dim, steps, step, duration } = trim(features);
  const copy = values.slice();
  let offset = 0;
  const tracks = channels.map((channel) => {
    const rows = Array.from({ length: steps }, (_, at) => {
      const row = copy.subarray(at * dim + offset, at * dim + offset + channel.text.dim);
      return row.some((value) => value !== 0) ? scaleToUnit(row) : undefined;
    });
    offset += channel.text.dim;
    return { channel, rows, affinity: channel.sceneChange ? sceneAffinity(rows, channel.sceneChange) : undefined };
  });
  return { time: { steps, step, duration }, tracks };
}

/** The vector of a whole text, at unit length. */
export function directionOf({ sentence }: EncodedText, text: TextEncoder): Float32Array {
  if (sentence?.length !== text.dim)
    throw new VtgError(
      'UNSUPPORTED',
      `The similarity needs a vector for the whole query, ${text.dim} wide, and ${text.id} gives none.`,
    );
  return scaleToUnit(Float32Array.from(sentence));
}

export async function embedQuery(text: TextEncoder, query: string, id?: QueryId): Promise<Float32Array> {
  if (query.trim() === '') throw new VtgError('INVALID_ARGUMENT', 'the query is empty.');
  const [encoded] = await text.encode([query], [id]);
  return directionOf(encoded, text);
}

/** Each step's cosine with a vector of unit length, and NaN at an empty step. */
export function cosinesWith(rows: Rows, direction: Float32Array): Float64Array {
  return Float64Array.from(rows, (row) => (row ? dot(row, direction) : Number.NaN));
}
