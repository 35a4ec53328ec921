import type { FrameOptions } from '../contracts.js';
import { countFrames, cutOff, SHORTFALL } from '../steps.js';
import { measureDuration } from './duration.js';
import type { Probed } from './probe.js';
import { inputArgs, stream } from './run.js';
import { keepClock, keepFilters, sampleFilters } from './sampling.js';

function fitFilters({ size, fit }: FrameOptions): string[] {
  if (fit === 'stretch')
    return [`scale=${size}:${size}:flags=bicubic+accurate_rnd+full_chroma_int:param0=0:param1=0.5`, 'format=rgb24'];
  return [
    `scale=w='max(${size},round(${size}*dar))':h='max(${size},round(${size}/dar))':flags=bicubic`,
    'format=rgb24',
    `crop=${size}:${size}`,
  ];
}

function decodeArgs(file: Probed, options: FrameOptions, count: number): string[] {
  const { step } = options;
  const filters = [...sampleFilters(step / 2, step, step), ...fitFilters(options)];
  return [
    // Broadcasts have broken packets as a rule, at least at their ends.
    ...(file.broadcast ? [] : ['-xerror']),
    ...keepFilters(file),
    ...inputArgs(file),
    ...['-map', `0:${file.video}`, '-vf', filters.join(','), '-frames:v', String(count), '-f', 'rawvideo', 'pipe:1'],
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
  const { size, signal } = options;
  let left = countFrames(duration, options);
  if (file.video === undefined) throw new Error('the file has sound but no video.');
  // Callers get copies, since they may change a frame or transfer it.
  let last: Uint8Array | undefined;
  for await (last of pieces(stream('ffmpeg', decodeArgs(file, options, left), signal), size * size * 3)) {
    signal?.throwIfAborted();
    left--;
    yield last.slice();
  }
  if (!last) throw new Error('no frame of the video could be decoded.');
  if (left > 0 && !file.tellsCut) {
    const end = await measureDuration(file, signal);
    if (end < duration - SHORTFALL) throw cutOff(end, duration);
  }
  // The last picture stays while the sound goes on.
  for (; left > 0; left--) {
    signal?.throwIfAborted();
    yield last.slice();
  }
}
