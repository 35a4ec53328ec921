import type { Features, TextEncoder } from '@vtg/core';
import {
  decodeVersioned,
  deepstackBeside,
  encoderSettingsSchema,
  encodeVersioned,
  fromTokenArrays,
  TOKENS_ARRAY,
  type TokenVectors,
  toTokenArrays,
  type VersionedFormat,
} from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { isModelName } from '@vtg/models';
import { z } from 'zod';
import type { VectorTrack, VideoVectors } from './contracts.js';

/** What one encoder made of a video: a vector for each step, and from a tower the tokens whose mean that is. */
export interface Track extends VectorTrack, TokenVectors {}

/** All that is kept of a video. Its tracks have the same steps. */
export interface StoredIndex extends VideoVectors {
  readonly tracks: readonly Track[];
}

/** Version 1 did not name its encoders. These were the defaults. */
const FIRST_MODELS: Record<string, string> = {
  frames: 'Xenova/clip-vit-base-patch32',
  words: 'Xenova/all-MiniLM-L6-v2',
};

const seconds = z.number().positive();
export const trackSchema = z.object({
  reads: z.enum(['frames', 'words']),
  encoder: z.string(),
  model: z.string().refine(isModelName, 'must be a name on the hub').optional(),
  settings: encoderSettingsSchema.optional(),
  grid: z.tuple([z.int().min(1), z.int().min(1)]).optional(),
});

export const indexSchema = z.object({
  duration: seconds,
  step: seconds,
  tracks: z.array(trackSchema).min(1),
  cues: z.array(z.object({ start: z.number(), end: z.number(), text: z.string() })),
  notes: z.array(z.string()),
});

const FORMAT: VersionedFormat<typeof indexSchema> = {
  name: 'video index',
  key: 'vtg.index',
  version: 2,
  schema: indexSchema,
  migrations: {
    1: ({ document, arrays }) => {
      const tracks = (document.tracks as Track[]).map((one) => ({ ...one, model: FIRST_MODELS[one.reads] }));
      return { document: { ...document, tracks, notes: [] }, arrays };
    },
  },
};

export function toTrack(
  reads: Track['reads'],
  { id, location, settings }: Pick<TextEncoder, 'id' | 'location' | 'settings'>,
  vectors: TokenVectors,
): Track {
  return { ...vectors, reads, encoder: id, model: location && isModelName(location) ? location : undefined, settings };
}

/** An index as one safetensors file: an array for each track, or its visual tokens at half precision, and the rest in its metadata. */
export function encodeIndex({ duration, step, tracks, cues, notes }: StoredIndex): Uint8Array {
  const named = tracks.map(({ reads, encoder, model, settings, visualTokens }) => ({
    reads,
    encoder,
    model,
    settings,
    grid: visualTokens?.grid,
  }));
  const plain = tracks.filter(({ visualTokens }) => !visualTokens);
  const tokens = Object.assign({}, ...tracks.map(toTokenArrays));
  return encodeVersioned(
    FORMAT,
    { duration, step, tracks: named, cues, notes },
    {
      ...Object.fromEntries(plain.map(({ reads, values, steps, dim }) => [reads, { shape: [steps, dim], values }])),
      ...tokens,
    },
    Object.keys(tokens),
  );
}

export function decodeIndex(bytes: Uint8Array): StoredIndex {
  const { document, arrays } = decodeVersioned(FORMAT, bytes);
  const arrayOf = ({ reads, grid }: z.output<typeof trackSchema>) => arrays[grid ? TOKENS_ARRAY : reads];
  const steps = arrayOf(document.tracks[0])?.shape[0];
  const tracks = document.tracks.map(({ grid, ...track }) => {
    const array = arrayOf({ ...track, grid });
    if (array?.shape.length !== (grid ? 3 : 2) || array.shape[0] !== steps)
      throw new VtgError('DAMAGED', `the video index is damaged: it lacks a vector of ${track.reads} for each step.`);
    if (!grid) return { ...track, values: array.values.slice(), steps, dim: array.shape[1] };
    const levels = deepstackBeside(TOKENS_ARRAY, Object.keys(arrays)).map((name) => arrays[name]);
    return { ...track, ...fromTokenArrays([array, ...levels], grid.join()) };
  });
  return { ...document, tracks };
}

/** Some of an index's tracks, side by side. */
export function toFeatures(
  { duration, step }: Pick<StoredIndex, 'duration' | 'step'>,
  tracks: readonly Track[],
): Features {
  const [{ steps, visualTokens }] = tracks;
  const encoder = tracks.map((track) => track.encoder).join(' + ');
  const dim = tracks.reduce((sum, track) => sum + track.dim, 0);
  if (tracks.length === 1)
    return { values: tracks[0].values, steps, dim, step, duration, encoder, ...(visualTokens && { visualTokens }) };
  const values = new Float32Array(steps * dim);
  for (let row = 0, at = 0; row < steps; row++) {
    for (const track of tracks) {
      values.set(track.values.subarray(row * track.dim, (row + 1) * track.dim), at);
      at += track.dim;
    }
  }
  return { values, steps, dim, step, duration, encoder };
}
