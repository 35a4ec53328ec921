import type { TextEncoder, Vectors } from '@vtg/core';
import { naming } from '@vtg/core/internal';
import { isVtgError } from '@vtg/metrics';
import { LRUCache } from 'lru-cache';
import { cueVectors } from '../finder/cue-vectors.js';
import { encodePassages } from '../finder/tracks.js';
import type { Clips } from './clips.js';

/** Videos are encoded together until they have this many captions: enough to fill batches of similar lengths. */
const GROUP_CAPTIONS = 2048;

/** The vectors of earlier captions, which later videos may repeat. */
const MEMORY_BYTES = 2 ** 28;

async function* groupsOf(videos: AsyncIterable<Clips>): AsyncGenerator<Clips[]> {
  let [group, size]: [Clips[], number] = [[], 0];
  for await (const clips of videos) {
    group.push(clips);
    size += clips.cues.length;
    if (size < GROUP_CAPTIONS) continue;
    yield group;
    [group, size] = [[], 0];
  }
  yield group;
}

/** @param origins - For each caption, where it stands. That names one which is too long. */
async function encodeAll(
  origins: ReadonlyMap<string, string>,
  encoder: TextEncoder,
  signal?: AbortSignal,
): Promise<[string, Float32Array][]> {
  const texts = [...origins.keys()];
  if (texts.length === 0) return [];
  try {
    return (await encodePassages(encoder, texts, signal)).map((vector, at) => [texts[at], vector]);
  } catch (error) {
    if (!isVtgError(error, 'TOO_LARGE')) throw error;
    for (const [text, origin] of origins)
      if ((await encoder.truncate?.(text, 'passage')) !== text)
        await naming(origin, () => encodePassages(encoder, [text]));
    throw error;
  }
}

/** Gives the videos with their features, in order. A caption that is repeated is encoded once. */
export async function* captionFeatures(
  videos: AsyncIterable<Clips>,
  encoder: TextEncoder,
  signal?: AbortSignal,
): AsyncGenerator<[Clips, Vectors]> {
  const earlier = new LRUCache<string, Float32Array>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: (vector, text) => vector.byteLength + 2 * text.length,
  });

  for await (const group of groupsOf(videos)) {
    const vectors = new Map<string, Float32Array>();
    const origins = new Map<string, string>();
    for (const { origin, cues } of group) {
      for (const { text, at } of cues) {
        const known = earlier.get(text);
        if (known) vectors.set(text, known);
        else if (!origins.has(text)) origins.set(text, `${origin}: captions[${at}]`);
      }
    }
    for (const [text, vector] of await encodeAll(origins, encoder, signal)) {
      vectors.set(text, vector);
      earlier.set(text, vector);
    }
    for (const clips of group)
      yield [clips, cueVectors(clips.cues, clips.count, encoder.dim, (text) => vectors.get(text) as Float32Array)];
  }
}
