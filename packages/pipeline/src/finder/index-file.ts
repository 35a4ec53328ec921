import { decodeVersioned, encodeVersioned, type FeatureSource, type Features, type Vectors } from '@vtg/core';
import { z } from 'zod';
import type { Cue } from '../video/contracts.js';

/** What one encoder made of a video: a vector for each step. */
export interface Track extends Vectors, Pick<FeatureSource, 'reads'> {
  readonly encoder: string;
}

/** All that is kept of a video. Its tracks have the same steps. */
export interface StoredIndex {
  readonly duration: number;
  readonly step: number;
  readonly tracks: readonly Track[];
  readonly cues: readonly Cue[];
}

const seconds = z.number().positive();

const FORMAT = {
  name: 'video index',
  key: 'vtg.index',
  version: 1,
  schema: z.object({
    duration: seconds,
    step: seconds,
    tracks: z.array(z.object({ reads: z.enum(['frames', 'words']), encoder: z.string() })).min(1),
    cues: z.array(z.object({ start: z.number(), end: z.number(), text: z.string() })),
  }),
};

/** An index as one safetensors file: an array for each track, and the rest in its metadata. */
export function encodeIndex({ tracks, ...rest }: StoredIndex): Uint8Array {
  return encodeVersioned(
    FORMAT,
    { ...rest, tracks: tracks.map(({ reads, encoder }) => ({ reads, encoder })) },
    Object.fromEntries(tracks.map(({ reads, values, steps, dim }) => [reads, { shape: [steps, dim], values }])),
  );
}

export function decodeIndex(bytes: Uint8Array): StoredIndex {
  const { document, arrays } = decodeVersioned(FORMAT, bytes);
  const steps = arrays[document.tracks[0].reads]?.shape[0];
  const tracks = document.tracks.map((track) => {
    const array = arrays[track.reads];
    if (array?.shape.length !== 2 || array.shape[0] !== steps)
      throw new Error(`the video index is damaged: it lacks a vector of ${track.reads} for each step.`);
    return { ...track, values: array.values.slice(), steps, dim: array.shape[1] };
  });
  return { ...document, tracks };
}

/** Some of an index's tracks, side by side. */
export function toFeatures({ duration, step }: StoredIndex, tracks: readonly Track[]): Features {
  const [{ steps }] = tracks;
  const encoder = tracks.map((track) => track.encoder).join(' + ');
  const dim = tracks.reduce((sum, track) => sum + track.dim, 0);
  if (tracks.length === 1) return { values: tracks[0].values, steps, dim, step, duration, encoder };
  const values = new Float32Array(steps * dim);
  for (let row = 0, at = 0; row < steps; row++) {
    for (const track of tracks) {
      values.set(track.values.subarray(row * track.dim, (row + 1) * track.dim), at);
      at += track.dim;
    }
  }
  return { values, steps, dim, step, duration, encoder };
}
