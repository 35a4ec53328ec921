import type { InputVideoTrack } from 'mediabunny';
import type { FrameOptions } from '../contracts.js';
import { TIME_SLACK } from '../steps.js';

interface Sampling extends FrameOptions {
  /** Where a player starts on the file's clock, in seconds. */
  readonly start: number;
  readonly count: number;
}

function withoutAlpha(rgba: Uint8ClampedArray): Uint8Array {
  const rgb = new Uint8Array((rgba.length / 4) * 3);
  for (let from = 0, to = 0; from < rgba.length; from += 4, to += 3) {
    rgb[to] = rgba[from];
    rgb[to + 1] = rgba[from + 1];
    rgb[to + 2] = rgba[from + 2];
  }
  return rgb;
}

/** The frames of `Media.frames`, through WebCodecs. */
export async function* decodeFrames(
  { VideoSampleSink }: typeof import('mediabunny'),
  track: InputVideoTrack,
  { start, count, step, size, signal }: Sampling,
): AsyncGenerator<Uint8Array> {
  signal?.throwIfAborted();
  const context = new OffscreenCanvas(size, size).getContext('2d', { alpha: false, willReadFrequently: true });
  if (!context) throw new Error('this browser gave no canvas to draw its frames on.');
  context.imageSmoothingQuality = 'high';
  // The first picture also stands for the time before it.
  const first = await track.getFirstTimestamp();
  const times = Array.from({ length: count }, (_, at) => Math.max(first, start + (at + 0.5) * step) + TIME_SLACK);
  let given = 0;
  const damaged = (cause?: unknown) =>
    new Error(`the file is damaged or cut off near ${(given * step).toFixed(1)} s.`, { cause });
  try {
    for await (const sample of new VideoSampleSink(track).samplesAtTimestamps(times)) {
      if (!sample) break;
      try {
        signal?.throwIfAborted();
        sample.drawWithFit(context, { fit: 'cover' });
      } finally {
        sample.close();
      }
      yield withoutAlpha(context.getImageData(0, 0, size, size).data);
      given++;
    }
  } catch (cause) {
    throw (cause as Error).name === 'EncodingError' ? damaged(cause) : cause;
  }
  if (given < count) throw damaged();
}
