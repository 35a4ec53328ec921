import type { Vectors } from '@vtg/core';
import { naming } from '@vtg/core';
import { LRUCache } from 'lru-cache';
import type { TextNetwork } from '../../encoders/text-network.js';
import { cueVectors } from '../../finder/cue-vectors.js';
import type { Clips } from './clips.js';

/** Videos are encoded together until they have this many captions: enough to fill batches of one length. */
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

/** Gives the videos with their features, in order. A caption that is repeated is encoded once. */
export async function* captionFeatures(
  videos: AsyncIterable<Clips>,
  network: TextNetwork,
): AsyncGenerator<[Clips, Vectors]> {
  const earlier = new LRUCache<string, Float32Array>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: (vector, text) => vector.byteLength + 2 * text.length,
  });
  // A video may have no caption to take the width from.
  let dim = 0;
  for await (const [, { sentence }] of network.embed([network.tokenize('a')])) dim = sentence.length;

  for await (const group of groupsOf(videos)) {
    const vectors = new Map<string, Float32Array>();
    const fresh = new Map<string, number[]>();
    for (const { origin, cues } of group) {
      for (const { text, at } of cues) {
        const known = earlier.get(text);
        if (known) vectors.set(text, known);
        else if (!fresh.has(text))
          fresh.set(text, await naming(`${origin}: captions[${at}]`, () => network.tokenize(text)));
      }
    }
    const texts = [...fresh.keys()];
    for await (const [at, { sentence }] of network.embed([...fresh.values()])) {
      vectors.set(texts[at], sentence);
      earlier.set(texts[at], sentence);
    }
    for (const clips of group)
      yield [clips, cueVectors(clips.cues, clips.count, dim, (text) => vectors.get(text) as Float32Array)];
  }
}
