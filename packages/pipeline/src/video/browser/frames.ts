import { VtgError } from '@vtg/metrics';
import type { InputVideoTrack } from 'mediabunny';
import type { FrameOptions } from '../contracts.js';
import { TIME_SLACK } from '../steps.js';
import { pictureReader } from './picture.js';

interface Sampling extends FrameOptions {
  /** Where a player starts on the file's clock, in seconds. */
  readonly start: number;
  readonly count: number;
}

/**
 * Has a video that names no colour matrix read with BT.601's, as ffmpeg reads it. Browsers guess in their own ways, and
 * mediabunny has no option for this.
 */
async function matchColours(track: InputVideoTrack): Promise<void> {
  const config = await track.getDecoderConfig();
  if (!config || config.colorSpace?.matrix) return;
  const fullRange = config.colorSpace?.fullRange ?? false;
  const colorSpace = { matrix: 'smpte170m', primaries: 'bt709', transfer: 'iec61966-2-1', fullRange } as const;
  track.getDecoderConfig = async () => ({ ...config, colorSpace });
}

/** The frames of `Media.frames`, through WebCodecs. */
export async function* decodeFrames(
  { VideoSampleSink }: typeof import('mediabunny'),
  track: InputVideoTrack,
  { start, count, step, size, fit = 'crop', signal }: Sampling,
): AsyncGenerator<Uint8Array> {
  signal?.throwIfAborted();
  await matchColours(track);
  const readPicture = pictureReader(size, fit);
  // The first picture also stands for the time before it.
  const first = await track.getFirstTimestamp();
  const times = Array.from({ length: count }, (_, at) => Math.max(first, start + (at + 0.5) * step) + TIME_SLACK);
  let given = 0;
  const damaged = (cause?: unknown) =>
    new VtgError('BAD_INPUT', `the file is damaged or cut off near ${(given * step).toFixed(1)} s.`, { cause });
  try {
    for await (const sample of new VideoSampleSink(track).samplesAtTimestamps(times)) {
      if (!sample) break;
      try {
        signal?.throwIfAborted();
        yield readPicture(sample);
      } finally {
        sample.close();
      }
      given++;
    }
  } catch (cause) {
    throw (cause as Error).name === 'EncodingError' ? damaged(cause) : cause;
  }
  if (given < count) throw damaged();
}
