// One share of the work on a video, for callers that spread it over several machines.
import type { TimeBase } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import type { FrameOptions, Media } from '../video/contracts.js';
import type { VideoPart } from './contracts.js';

export function checkPart(part: VideoPart): void {
  const { reads, from, to } = Object(part);
  if (reads === 'words' || (reads === 'frames' && [from, to].every(Number.isSafeInteger) && 0 <= from && from <= to))
    return;
  throw new VtgError(
    'INVALID_ARGUMENT',
    "encodePart: give { reads: 'words' }, or { reads: 'frames', from, to } with whole numbers of steps, in order.",
  );
}

/** The frames of a run of steps, as a video of their own. */
export function framesWithin(
  media: Media,
  { steps, step, duration }: TimeBase,
  { from, to }: { from: number; to: number },
): { media: Media; time: TimeBase } {
  const count = Math.max(Math.min(to, steps) - from, 0);
  async function* frames(options: FrameOptions): AsyncGenerator<Uint8Array> {
    // The last part is read to the end, where a file that is cut off is found out.
    let left = to < steps ? count : Infinity;
    for await (const frame of media.frames({ ...options, from })) {
      yield frame;
      if (--left === 0) return;
    }
  }
  return {
    media: { ...media, frames },
    time: { steps: count, step, duration: Math.min(count * step, duration - from * step) },
  };
}
