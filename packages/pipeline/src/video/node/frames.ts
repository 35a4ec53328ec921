import { setImmediate } from 'node:timers/promises';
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

/**
 * A pipe holds about one frame, and is not read while the encoder has the thread. ffmpeg's fifo muxer writes from a
 * thread of its own, so that decoding goes on until this many frames wait.
 */
const FRAMES_AHEAD = 32;
const OUTPUT = [
  '-c:v',
  'rawvideo',
  '-f',
  'fifo',
  '-fifo_format',
  'rawvideo',
  '-queue_size',
  `${FRAMES_AHEAD}`,
  'pipe:1',
];

/** Input arguments that start at the key frame before a time, and keep the clock as it is without them. */
const seekArgs = (time: number): string[] => ['-copyts', '-start_at_zero', '-noaccurate_seek', '-ss', time.toFixed(6)];

function decodeArgs(file: Probed, video: Picture, options: FrameOptions, count: number): string[] {
  const { step, size, from = 0 } = options;
  const filters = [
    ...sampleFilters((from + 0.5) * step, step, step),
    ...toneMapFilters(video, 2 * size),
    ...squareFilters(options),
  ];
  return [
    ...(file.broadcast ? [] : ['-max_error_rate', String(MOST_LOST)]),
    ...keepFilters(video),
    ...(from > 0 ? seekArgs(from * step) : []),
    ...inputArgs(file),
    ...['-map', `0:${video.index}`, '-vf', filters.join(','), '-frames:v', String(count - from), ...OUTPUT],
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

/** The frames from the step `from`, which is reached by a seek. */
async function* decode(file: Probed, duration: number, options: FrameOptions): AsyncGenerator<Uint8Array> {
  const { size, height = size, from = 0, signal, onWarning = warnOnConsole } = options;
  const count = countFrames(duration, options);
  if (!file.video) throw noVideo();
  const log = new Log();
  let hasWarned = false;
  function warnOfDamage(): void {
    // Broadcasts have broken packets as a rule, at least at their ends.
    if (!log.damage || file.broadcast || hasWarned) return;
    hasWarned = true;
    onWarning(`Part of the picture is damaged, and is searched as a player shows it (ffmpeg: ${log.damage}).`);
  }
  const output = stream('ffmpeg', decodeArgs(file, file.video, options, count), signal, log);
  let left = count - from;
  // Callers get copies, since they may change a frame or transfer it.
  let last: Uint8Array | undefined;
  for await (last of pieces(output, size * height * 3)) {
    signal?.throwIfAborted();
    warnOfDamage();
    left--;
    yield last.slice();
  }
  if (!last) throw new VtgError('BAD_INPUT', 'no frame of the video could be decoded.');
  if (log.hasShortPacket && !file.broadcast) throw new VtgError('BAD_INPUT', 'the file is cut off.');
  if (left > 0 && !file.tellsCut) {
    const end = await measureDuration(file, signal);
    if (end < duration - SHORTFALL) throw cutOff(end, duration);
  }
  warnOfDamage();
  // The last picture stays while the sound goes on.
  for (; left > 0; left--) {
    await setImmediate();
    signal?.throwIfAborted();
    yield last.slice();
  }
}

/**
 * The frames of `Media.frames`. A seek is trusted only in a file with an index, and only while ffmpeg has no complaint,
 * since that may come from the seek itself. Otherwise the file is decoded from its start.
 */
export async function* decodeFrames(file: Probed, duration: number, options: FrameOptions): AsyncGenerator<Uint8Array> {
  let { from = 0 } = options;
  if (from > 0 && file.seeksExactly) {
    const giveUp = (warning: string): never => {
      throw new VtgError('BAD_INPUT', warning);
    };
    try {
      for await (const frame of decode(file, duration, { ...options, onWarning: giveUp })) {
        yield frame;
        from++;
      }
      return;
    } catch {
      options.signal?.throwIfAborted();
    }
  }
  let at = 0;
  for await (const frame of decode(file, duration, { ...options, from: 0 })) if (at++ >= from) yield frame;
}
