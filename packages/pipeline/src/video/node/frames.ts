import { VtgError } from '@vtg/metrics';
import { warnOnConsole } from '../../report/printable.js';
import type { FrameOptions } from '../contracts.js';
import { countFrames, cutOff, MOST_LOST, noVideo, SHORTFALL } from '../steps.js';
import { measureDuration } from './duration.js';
import { Log } from './log.js';
import { squareFilters } from './picture.js';
import type { Picture, Probed } from './probe.js';
import { inputArgs, stream } from './run.js';
import { keepClock, keepFilters, sampleFilters } from './sampling.js';
import { toneMapFilters } from './tone-map.js';

function decodeArgs(file: Probed, video: Picture, options: FrameOptions, count: number): string[] {
  const { step, size } = options;
  const filters = [
    ...sampleFilters(step / 2, step, step),
    ...toneMapFilters(video, 2 * size),
    ...squareFilters(options),
  ];
  return [
    ...(file.broadcast ? [] : ['-max_error_rate', String(MOST_LOST)]),
    ...keepFilters(video),
    ...inputArgs(file),
    ...['-map', `0:${video.index}`, '-vf', filters.join(','), '-frames:v', String(count), '-f', 'rawvideo', 'pipe:1'],
    ...keepClock(file),
  ];
}

/** Cuts a stream into pieces of `length` bytes, each with a buffer of its own. */
async function* pieces(chunks: AsyncIterable<Buffer>, length: number): AsyncGenerator<Uint8Array> {
  let [piece, filled] = [new Uint8Array(length), 0];
  for await (const chunk of chunks) {
    for (let used = 0; used < chunk.length; ) {
      const copied = chunk.copy(piece, filled, used);
      used += copied;
      filled += copied;
      if (filled < length) continue;
      yield piece;
      [piece, filled] = [new Uint8Array(length), 0];
    }
  }
}

/** The frames of `Media.frames`. */
export async function* decodeFrames(file: Probed, duration: number, options: FrameOptions): AsyncGenerator<Uint8Array> {
  const { size, signal, onWarning = warnOnConsole } = options;
  let left = countFrames(duration, options);
  if (!file.video) throw noVideo();
  const log = new Log();
  const output = stream('ffmpeg', decodeArgs(file, file.video, options, left), signal, log);
  // Callers get copies, since they may change a frame or transfer it.
  let last: Uint8Array | undefined;
  for await (last of pieces(output, size * size * 3)) {
    signal?.throwIfAborted();
    left--;
    yield last.slice();
  }
  if (!last) throw new VtgError('BAD_INPUT', 'no frame of the video could be decoded.');
  // Broadcasts have broken packets as a rule, at least at their ends.
  if (log.hasShortPacket && !file.broadcast) throw new VtgError('BAD_INPUT', 'the file is cut off.');
  if (left > 0 && !file.tellsCut) {
    const end = await measureDuration(file, signal);
    if (end < duration - SHORTFALL) throw cutOff(end, duration);
  }
  if (log.damage && !file.broadcast)
    onWarning(`Part of the picture is damaged, and is searched as a player shows it (ffmpeg: ${log.damage}).`);
  // The last picture stays while the sound goes on.
  for (; left > 0; left--) {
    signal?.throwIfAborted();
    yield last.slice();
  }
}
