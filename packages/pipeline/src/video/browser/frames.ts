import { VtgError } from '@vtg/metrics';
import type { InputVideoTrack, VideoSample } from 'mediabunny';
import type { FrameOptions } from '../contracts.js';
import { MOST_LOST, TIME_SLACK } from '../steps.js';
import { pictureReader } from './picture.js';

interface Sampling extends FrameOptions {
  /** Where a player starts on the file's clock, in seconds. */
  readonly start: number;
  readonly count: number;
}

/**
 * Has a video that names no colour matrix read with BT.601's, as ffmpeg reads it. Browsers guess in their own ways, and
 * mediabunny has no option for this. Firefox ignores it.
 */
async function matchColours(track: InputVideoTrack): Promise<void> {
  const config = await track.getDecoderConfig();
  if (!config || config.colorSpace?.matrix) return;
  const fullRange = config.colorSpace?.fullRange ?? false;
  const colorSpace = { matrix: 'smpte170m', primaries: 'bt709', transfer: 'iec61966-2-1', fullRange } as const;
  track.getDecoderConfig = async () => ({ ...config, colorSpace });
}

type Mediabunny = typeof import('mediabunny');

/** The pictures at these times, up to the first that cannot be decoded. */
async function* picturesUntilFault(
  { VideoSampleSink }: Mediabunny,
  track: InputVideoTrack,
  times: number[],
  readPicture: (sample: VideoSample) => Uint8Array,
): AsyncGenerator<Uint8Array> {
  try {
    for await (const sample of new VideoSampleSink(track).samplesAtTimestamps(times)) {
      if (!sample) return;
      try {
        yield readPicture(sample);
      } finally {
        sample.close();
      }
    }
  } catch (cause) {
    if ((cause as Error).name !== 'EncodingError') throw cause;
  }
}

/** The time of the first key frame after a time, or infinity. */
async function nextKeyTime({ EncodedPacketSink }: Mediabunny, track: InputVideoTrack, time: number): Promise<number> {
  const packets = new EncodedPacketSink(track);
  const key = await packets.getKeyPacket(time);
  return (key && (await packets.getNextKeyPacket(key)))?.timestamp ?? Number.POSITIVE_INFINITY;
}

/** The frames of `Media.frames`, through WebCodecs. That stops at damage, so a picture stays until the next key frame. */
export async function* decodeFrames(
  bunny: Mediabunny,
  track: InputVideoTrack,
  sampling: Sampling,
): AsyncGenerator<Uint8Array> {
  const { start, count, from = 0, step, size, fit = 'crop', signal, onWarning = console.warn } = sampling;
  signal?.throwIfAborted();
  await matchColours(track);
  const readPicture = pictureReader(size, fit);
  // The first picture also stands for the time before it.
  const first = await track.getFirstTimestamp();
  const times = Array.from({ length: count }, (_, at) => Math.max(first, start + (at + 0.5) * step) + TIME_SLACK);
  let [given, lost] = [from, 0];
  // Callers get copies, since they may change a frame or transfer it.
  let last: Uint8Array | undefined;
  while (given < count) {
    for await (last of picturesUntilFault(bunny, track, times.slice(given), readPicture)) {
      signal?.throwIfAborted();
      yield last.slice();
      given++;
    }
    if (given === count) return;
    const [near, resume] = [(given * step).toFixed(1), await nextKeyTime(bunny, track, times[given])];
    const missed = Math.max(1, times.slice(given).filter((time) => time < resume).length);
    lost += missed;
    if (!last && from > 0) {
      // The picture that stays is before the seek.
      let at = 0;
      for await (const frame of decodeFrames(bunny, track, { ...sampling, from: 0 })) if (at++ >= from) yield frame;
      return;
    }
    if (!last || lost > MOST_LOST * count)
      throw new VtgError('BAD_INPUT', `the file is damaged or cut off near ${near} s.`);
    given += missed;
    onWarning(`The picture is damaged, so it is not searched from ${near} to ${(given * step).toFixed(1)} s.`);
    for (let held = 0; held < missed; held++) yield last.slice();
  }
}
