import { stepsWithin, type TimeBase } from '@vtg/core';
import type { Cue, Media } from '../video/contracts.js';
import type { IndexingOptions } from './contracts.js';
import { cueVectors, MOST_STEPS } from './cue-vectors.js';
import type { Encoder } from './encoder.js';
import type { Track } from './index-file.js';

/** The encoder holds the thread for a whole batch, and larger ones are hardly faster. */
const BATCH_FRAMES = 4;

/** A cue with no length still counts for this share of a step. */
const INSTANT = 0.01;

type Watch = Pick<IndexingOptions, 'onProgress' | 'signal'>;

export function timeBaseOf(duration: number, step: number): TimeBase {
  const steps = stepsWithin(duration, step);
  if (steps <= MOST_STEPS) return { steps, step, duration };
  throw new RangeError(
    `it lasts ${Math.round(duration)} s, which is ${steps} steps, and the limit is ${MOST_STEPS}. Are its times in seconds?`,
  );
}

/** Encodes frames as they are decoded, so that only their vectors are held. */
export async function frameTrack(
  media: Media,
  encoder: Encoder,
  { steps, step }: TimeBase,
  { onProgress, signal }: Watch,
): Promise<Track> {
  const network = await encoder.frames.get();
  let values: Float32Array | undefined;
  let [done, batch]: [number, Uint8Array[]] = [0, []];
  for await (const frame of media.frames({ step, size: network.size, signal })) {
    if (done === steps || (batch.push(frame) < BATCH_FRAMES && done + batch.length < steps)) continue;
    for (const vector of await network.embed(batch)) {
      values ??= new Float32Array(steps * vector.length);
      values.set(vector, done++ * vector.length);
    }
    batch = [];
    onProgress?.({ reads: 'frames', done, total: steps });
    signal?.throwIfAborted();
  }
  if (!values || done < steps) throw new Error(`only ${done} of its ${steps} frames could be decoded.`);
  return { reads: 'frames', encoder: encoder.model.id, values, steps, dim: values.length / steps };
}

/** @param cues - At least one. Of a cue past the encoder's limit, the beginning counts. */
export async function wordTrack(
  cues: readonly Cue[],
  encoder: Encoder,
  { steps, step }: TimeBase,
  { onProgress, signal }: Watch,
): Promise<Track> {
  const network = await encoder.text.get();
  const texts = [...new Set(cues.map(({ text }) => text))];
  const vectors = new Map<string, Float32Array>();
  // Tokenising a long transcript at one go would hold the thread.
  for (let from = 0; from < texts.length; from += 512) {
    const part = texts.slice(from, from + 512);
    for await (const [at, { sentence }] of network.embed(part.map((text) => network.tokenize(network.fit(text))))) {
      vectors.set(part[at], sentence);
      onProgress?.({ reads: 'words', done: vectors.size, total: texts.length });
      signal?.throwIfAborted();
    }
  }
  const inSteps = cues.map(({ start, end, text }) => ({
    start: start / step,
    end: Math.max(end / step, start / step + INSTANT),
    text,
  }));
  const vectorOf = (text: string): Float32Array => vectors.get(text) as Float32Array;
  return {
    reads: 'words',
    encoder: encoder.model.id,
    ...cueVectors(inSteps, steps, vectorOf(texts[0]).length, vectorOf),
  };
}
