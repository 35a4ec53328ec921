import * as tf from '@tensorflow/tfjs';
import { tidy } from '@vtg/core';
import { expectWhole, type VisualTokens } from '../vlm/visual-tokens.js';

/** A video among the tokens that a decoder reads. */
export interface PlacedVideo {
  readonly tokens: VisualTokens;
  /** `[T]`: where the `S` tokens of each step start, counted from the first token of the pass. */
  readonly starts: readonly number[];
}

type Shape = readonly [tokens: number, width: number];

/** `[N]`: 1 for each token that is text. It checks that the videos fit. */
function textFlags([N, D]: Shape, videos: readonly PlacedVideo[]): Float32Array {
  const flags = new Float32Array(N).fill(1);
  for (const { tokens, starts } of videos) {
    expectWhole(tokens, D);
    const [T, S] = tokens.shape;
    if (starts.length !== T) throw new RangeError(`Llama: a video of ${T} steps has ${starts.length} starts.`);
    for (const start of starts) {
      if (!Number.isInteger(start) || start < 0 || start + S > N || flags.subarray(start, start + S).includes(0))
        throw new RangeError(`Llama: ${S} visual tokens from ${start} on overlap others, or pass the ${N} tokens.`);
      flags.fill(0, start, start + S);
    }
  }
  return flags;
}

/** `[N, D]`: some `[T, S, D]` values of each video in its tokens' rows, and zeros elsewhere. */
function spread(
  [N, D]: Shape,
  videos: readonly PlacedVideo[],
  valuesOf: (tokens: VisualTokens) => Float32Array | undefined,
): tf.Tensor2D {
  const rows = new Float32Array(N * D);
  for (const { tokens, starts } of videos) {
    const [values, size] = [valuesOf(tokens), tokens.shape[1] * D];
    if (!values) continue;
    for (const [step, start] of starts.entries()) rows.set(values.subarray(step * size, (step + 1) * size), start * D);
  }
  return tf.tensor2d(rows, [N, D]);
}

/** Puts the videos' tokens in the place of their rows of `[N, D]` embeddings. With no video, it gives those back. */
export function withVisualTokens(embeddings: tf.Tensor2D, videos: readonly PlacedVideo[]): tf.Tensor2D {
  if (videos.length === 0) return embeddings;
  const { shape } = embeddings;
  return tidy(() => {
    const text = tf.mul(embeddings, tf.tensor2d(textFlags(shape, videos), [shape[0], 1]));
    const visual = spread(shape, videos, ({ values }) => values);
    return tf.add(text, visual);
  });
}

/** What DeepStack adds to the output of each of the first layers: `[N, D]` each. */
export function deepstackOf(shape: Shape, videos: readonly PlacedVideo[]): tf.Tensor2D[] {
  const length = Math.max(0, ...videos.map(({ tokens }) => tokens.deepstack.length));
  return Array.from({ length }, (_, layer) => spread(shape, videos, ({ deepstack }) => deepstack[layer]));
}
