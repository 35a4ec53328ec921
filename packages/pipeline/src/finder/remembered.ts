import type { TextEncoder, TimeBase, Vectors } from '@vtg/core';
import type { Tower } from '../encoders/tower.js';
import type { Memo } from './contracts.js';
import { decodeIndex, encodeIndex, type Track, toTrack } from './index-file.js';
import type { Watch } from './tracks.js';

/** A track that is to be made. `input` is all else that decides its vectors. */
export interface Job {
  readonly reads: Track['reads'];
  readonly encoder: TextEncoder | Tower;
  readonly time: TimeBase;
  readonly input: unknown;
}

/** An encoder's ID is the same for each type of weights, and its vectors are not quite. */
export const keyOf = ({ reads, encoder, time, input }: Job): unknown[] => [
  reads,
  encoder.id,
  encoder.dtype,
  time,
  input,
];

/** Makes vectors, unless the memo has them whole. The warnings of their making are kept with them, and given again. */
export async function remembered(
  memo: Memo | undefined,
  job: Job,
  watch: Watch,
  make: (watch: Watch) => Promise<Vectors>,
): Promise<Track> {
  const { reads, encoder, time } = job;
  const key = keyOf(job);
  const known = await memo
    ?.get(key)
    .then((bytes) => bytes && decodeIndex(bytes))
    .catch(() => undefined);
  watch.signal?.throwIfAborted();
  const notes = [...(known?.notes ?? [])];
  const vectors = known?.tracks[0] ?? (await make({ ...watch, onWarning: (message) => notes.push(message) }));
  const track = toTrack(reads, encoder, vectors);
  if (!known) await memo?.set(key, encodeIndex({ ...time, tracks: [track], cues: [], notes }));
  for (const note of notes) watch.onWarning?.(note);
  return track;
}
