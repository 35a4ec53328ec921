import type { Span } from '@vtg/metrics';
import type { VideoBatch } from '../contracts.js';
import { padSequences, type Sequence } from '../ops/sequence.js';
import type { TimeBase } from '../spans/time-base.js';

/** A span is never narrower than this share of its video, so that it starts before it ends. */
const LEAST_WIDTH = 1e-6;

/**
 * A batch's true spans as `[B, M, 2]`: each one's centre and width, as shares of its video. `M` is the most spans that a
 * row has, and the mask says which are real.
 */
export function toCenterWidth({ spans, times }: Pick<VideoBatch, 'spans' | 'times'>): Sequence {
  return padSequences(
    spans.map((list, row) => {
      const seconds = list.flatMap(({ start, end }) => [(start + end) / 2, end - start]);
      return { values: Float32Array.from(seconds, (value) => value / times[row].duration), steps: list.length, dim: 2 };
    }),
  );
}

/** A centre and a width, as shares of a video, in seconds. The span is cut to the video: `0 <= start < end <= duration`. */
export function fromCenterWidth([center, width]: readonly number[], { duration }: Pick<TimeBase, 'duration'>): Span {
  if (!Number.isFinite(center + width))
    throw new RangeError(`fromCenterWidth: the centre and the width must be finite, but are ${center} and ${width}.`);
  const start = Math.min(Math.max(center - width / 2, 0), 1 - LEAST_WIDTH);
  const end = Math.min(Math.max(center + width / 2, start + LEAST_WIDTH), 1);
  return { start: start * duration, end: end * duration };
}
