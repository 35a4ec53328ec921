import * as tf from '@tensorflow/tfjs';
import { type Context, drawRows, embedding, expectShapes, type Rng, type Sequence, tidy } from '@vtg/core';
import { expectCounts, expectShares, maskOfBatch } from '@vtg/core/internal';
import { realPositions } from '../steps.js';

/** Picks the steps that a local view keeps of a video of `steps` steps: at least one, in rising order. */
export type View = (steps: number, rng: Rng) => readonly number[];

/** Some steps of each video, moved together. */
export interface LocalView extends Sequence {
  /** For each row, where its real steps were in the whole video. */
  readonly positions: readonly (readonly number[])[];
}

const range = (first: number, end: number, stride = 1): number[] =>
  Array.from({ length: Math.ceil((end - first) / stride) }, (_, at) => first + at * stride);

/** Draws a step from the share `low` of the video up to, and without, the share `high`. */
function cutBetween(caller: string, low: number, high: number): (steps: number, rng: Rng) => number {
  expectShares(caller, { low, high });
  if (low > high) throw new RangeError(`${caller}: low must not be above high, but they are ${low} and ${high}.`);
  return (steps, rng) => {
    const least = Math.min(Math.floor(low * steps), steps - 1);
    return rng.integer(least, Math.max(least, Math.floor(high * steps) - 1));
  };
}

/** The start of the video, up to a random step between two shares of its length. */
export function prefixView(low = 0.2, high = 0.3): View {
  const cut = cutBetween('prefixView', low, high);
  return (steps, rng) => range(0, cut(steps, rng) + 1);
}

/** The end of the video, from a random step between two shares of its length. */
export function suffixView(low = 0.7, high = 0.8): View {
  const cut = cutBetween('suffixView', low, high);
  return (steps, rng) => range(cut(steps, rng), steps);
}

/** A run of that share of the steps, anywhere. */
export function cropView(share = 0.25): View {
  expectShares('cropView', { share });
  return (steps, rng) => {
    const length = Math.max(1, Math.round(share * steps));
    const first = rng.integer(0, steps - length);
    return range(first, first + length);
  };
}

/** Steps 0, `stride`, `2 · stride` and so on. */
export function strideView(stride = 4): View {
  expectCounts('strideView', { stride });
  return (steps) => range(0, steps, stride);
}

/** That share of the steps, drawn at random. */
export function subsampleView(share = 0.25): View {
  expectShares('subsampleView', { share });
  return (steps, rng) =>
    rng
      .shuffled(range(0, steps))
      .slice(0, Math.max(1, Math.round(share * steps)))
      .sort((a, b) => a - b);
}

/** The views that settings can name. */
export const NAMED_VIEWS = {
  prefix: prefixView,
  suffix: suffixView,
  crop: cropView,
  stride: strideView,
  subsample: subsampleView,
};

/**
 * A local view that settings can name.
 *
 * @useDeclaredType
 */
export type ViewName = keyof typeof NAMED_VIEWS;

/**
 * Draws a view of each row of a `[B, T, D]` batch: `[B, N, D]`.
 *
 * @param ctx - That of training, which says whether several ranks share the batch.
 */
export function sampleView(video: Sequence, view: View, rng: Rng, ctx?: Context): LocalView {
  const { B, T, D } = expectShapes('sampleView', { video: [video, 'B T D'] });
  const drawn = drawRows(video.mask.lengths, (steps) => view(steps, rng), ctx);
  const positions = realPositions(video.mask).map((real, row) => {
    const kept = drawn[row];
    if (!kept?.length || kept.some((step, at) => real[step] === undefined || step <= kept[at - 1])) {
      throw new RangeError(
        `sampleView: a view must give rising steps from 0 to ${real.length - 1}, but gave [${kept}].`,
      );
    }
    return kept.map((step) => real[step]);
  });
  const mask = maskOfBatch(
    positions.map(({ length }) => length),
    ctx,
  );
  const places = positions.map((kept, row) => range(0, mask.shape[1]).map((at) => row * T + (kept[at] ?? 0)));
  return { values: tidy(() => embedding(tf.reshape(video.values, [B * T, D]), places)), mask, positions };
}
