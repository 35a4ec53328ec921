import type { TextEncoder, TimeBase, Vectors } from '@vtg/core';
import { stepsWithin } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import type { Cue, ReadOptions } from '../video/contracts.js';
import type { IndexingOptions } from './contracts.js';
import { cueVectors, MOST_STEPS } from './cue-vectors.js';
import { expectSentences, running } from './encoders.js';

const BATCH_TEXTS = 64;

/** A cue with no length still counts for this share of a step. */
const INSTANT = 0.01;

export type Watch = Pick<IndexingOptions, 'onProgress' | 'signal'> & Pick<ReadOptions, 'onWarning'>;

export function timeBaseOf(duration: number, step: number): TimeBase {
  const steps = stepsWithin(duration, step);
  if (steps <= MOST_STEPS) return { steps, step, duration };
  throw new VtgError(
    'TOO_LARGE',
    `it lasts ${Math.round(duration)} s, which is ${steps} steps, and the limit is ${MOST_STEPS}. Are its times in seconds?`,
  );
}

/** A cue in pieces that the encoder takes whole. They share its time by their lengths. */
async function piecesOf({ start, end, text }: Cue, encoder: TextEncoder): Promise<Cue[]> {
  const timeAt = (offset: number): number => start + ((end - start) * offset) / text.length;
  const pieces: Cue[] = [];
  for (let from = 0; from < text.length; ) {
    const rest = text.slice(from);
    const kept = (await encoder.truncate?.(rest, 'passage')) || rest;
    const length = kept.length < rest.length ? kept.lastIndexOf(' ') + 1 || kept.length : kept.length;
    pieces.push({ start: timeAt(from), end: timeAt(from + length), text: rest.slice(0, length) });
    from += length;
  }
  return pieces;
}

/** Encodes what is searched, as opposed to a query. */
export async function encodePassages(
  encoder: TextEncoder,
  texts: readonly string[],
  signal?: AbortSignal,
): Promise<Float32Array[]> {
  const encode = () => encoder.encodePassages?.(texts, { signal }) ?? encoder.encode(texts);
  return expectSentences(encoder, await running(encoder, encode, signal), texts.length);
}

export async function wordVectors(
  cues: readonly Cue[],
  encoder: TextEncoder,
  { steps, step }: TimeBase,
  { onProgress, signal }: Watch,
): Promise<Vectors> {
  const pieces: Cue[] = [];
  const vectors = new Map<string, Float32Array>();
  // Cues of like length go together, so that little is padded.
  const sorted = cues.toSorted((a, b) => a.text.length - b.text.length);
  for (let from = 0; from < sorted.length; from += BATCH_TEXTS) {
    const batch = (
      await Promise.all(sorted.slice(from, from + BATCH_TEXTS).map((cue) => piecesOf(cue, encoder)))
    ).flat();
    const texts = [...new Set(batch.map(({ text }) => text))].filter((text) => !vectors.has(text));
    if (texts.length > 0)
      for (const [at, vector] of (await encodePassages(encoder, texts, signal)).entries())
        vectors.set(texts[at], vector);
    for (const piece of batch) pieces.push(piece);
    onProgress?.({ reads: 'words', done: Math.min(from + BATCH_TEXTS, sorted.length), total: sorted.length });
    signal?.throwIfAborted();
  }
  const inSteps = pieces.map(({ start, end, text }) => ({
    start: start / step,
    end: Math.max(end / step, start / step + INSTANT),
    text,
  }));
  return cueVectors(inSteps, steps, encoder.dim, (text) => vectors.get(text) as Float32Array);
}
