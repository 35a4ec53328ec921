// The reels as SigLIP's vectors, made once and kept in runs/.
import { cachedEncoder } from '../find/cached-encoder.mjs';
import { byVideo, readQueries, SIGLIP } from '../find/data.mjs';
import { frameFeatures } from '../find/frames.mjs';

/** It keeps each query's vector, so no time that is measured with it includes the encoder's. */
export const clip = await cachedEncoder(SIGLIP, 'frames');

export const toVectors = ({ values, steps, dim, step, duration }) => ({
  duration,
  step,
  tracks: [{ reads: 'frames', encoder: clip.id, values, steps, dim }],
  cues: [],
  notes: [],
});

/** A split's queries, and its reels as `{ id, vectors }`. */
export async function readReels(split) {
  const queries = readQueries(`reels/${split}.jsonl`);
  const store = await frameFeatures('reels/videos', queries, clip);
  const ids = byVideo(queries).map(([{ video }]) => video);
  const reels = await Promise.all(ids.map(async (id) => ({ id, vectors: toVectors(await store.read(id)) })));
  return { queries, reels };
}
