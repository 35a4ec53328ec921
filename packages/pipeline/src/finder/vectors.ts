// An index as plain data, for users who keep vectors in a database of their own.
import { stepsWithin, validate } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { VectorSpace, VideoVectors } from './contracts.js';
import { indexSchema, type StoredIndex, trackSchema } from './index-file.js';

const spaceSchema = trackSchema.omit({ grid: true });

const vectorsSchema = indexSchema.extend({
  tracks: z
    .array(
      spaceSchema.extend({
        values: z.instanceof(Float32Array, { error: 'must be a Float32Array' }),
        steps: z.int().min(1),
        dim: z.int().min(1),
      }),
    )
    .min(1),
});

function refuse(message: string): never {
  throw new VtgError('INVALID_ARGUMENT', `open: ${message}`);
}

/** A loop is ten times as fast as `every`, and a library opens many indexes for each query. */
function allFinite(values: Float32Array): boolean {
  for (let at = 0; at < values.length; at++) if (!Number.isFinite(values[at])) return false;
  return true;
}

export const checkSpace = (space: VectorSpace): VectorSpace =>
  validate('encodeQuery', spaceSchema, space, 'INVALID_ARGUMENT');

export function toVectors({ duration, step, tracks, cues, notes }: StoredIndex): VideoVectors {
  if (tracks.some(({ visualTokens }) => visualTokens))
    throw new VtgError('UNSUPPORTED', 'the model reads visual tokens, and not a vector a step. Use toBytes.');
  // A clone of a view would hold all of its buffer.
  const copies = tracks.map(({ values, ...track }) => ({ ...structuredClone(track), values: values.slice() }));
  return { duration, step, tracks: copies, ...structuredClone({ cues, notes }) };
}

/** A checked copy. */
export function fromVectors(given: VideoVectors): StoredIndex {
  if (!Object(given).tracks) refuse("give an index's bytes as a Uint8Array, or what toVectors gave.");
  const index = validate('open', vectorsSchema, given, 'INVALID_ARGUMENT');
  const { duration, step, tracks } = index;
  if (new Set(tracks.map(({ reads }) => reads)).size < tracks.length)
    refuse('there may be one track of frames, and one of words.');
  const expected = stepsWithin(duration, step);
  for (const { reads, values, steps, dim } of tracks) {
    if (steps !== expected) refuse(`${duration} s are ${expected} steps of ${step} s, but the ${reads} have ${steps}.`);
    if (values.length !== steps * dim) refuse(`the ${reads} need ${steps} × ${dim} values, but have ${values.length}.`);
    if (!allFinite(values)) refuse(`a value of the ${reads} is not a finite number.`);
  }
  const cues = index.cues.sort((a, b) => a.start - b.start);
  return { ...index, cues, tracks: tracks.map((track) => ({ ...track, values: track.values.slice() })) };
}
