import type { Span } from '@vtg/metrics';
import { chooseSound } from '../sound/tracks.js';
import { SHORTFALL } from '../steps.js';
import { h264Args, mp4Args, seek } from './cutting.js';
import { measureDuration } from './duration.js';
import { type Picture, type Probed, probe, type Sound } from './probe.js';
import { collect, stream } from './run.js';
import { keepClock, sampleFilters } from './sampling.js';
import { mixFilters } from './sound.js';

/** A file to cut clips from. */
export interface Footage extends Probed {
  readonly duration: number;
}

/** In pixels. Browsers' decoders of H.264 take no more. */
const MOST_SIDE = 4096;
/** In frames a second. A slower video has its frames repeated, so that a clip can end between them. */
const [LEAST_RATE, MOST_RATE] = [20, 61];
const SAMPLE_RATE = 48_000;

export async function openFootage(path: string, signal?: AbortSignal): Promise<Footage> {
  const file = await probe({ path }, signal);
  return { ...file, duration: file.statedDuration ?? (await measureDuration(file, signal)) };
}

/** Seconds from one frame of a clip to the next. */
function frameStep({ rate = 30 }: Picture): number {
  return Math.ceil(rate / MOST_RATE) / Math.ceil(LEAST_RATE / rate) / rate;
}

function soundArgs(file: Probed, sound: Sound, lead: number, length: number): string[] {
  const filters = [
    `atrim=start=${lead.toFixed(6)}:end=${(lead + length).toFixed(6)}`,
    `asetpts=PTS-${lead.toFixed(6)}/TB`,
    ...mixFilters(sound, SAMPLE_RATE),
    // Gaps become silence. Where a broadcast changes its rate, ffmpeg would pad the start again, and see gaps in error.
    `aresample=async=1:${file.broadcast ? 'min_hard_comp=0.5' : 'first_pts=0'}`,
    'apad',
  ];
  return ['-map', `0:${sound.index}`, '-af', filters.join(','), '-c:a', 'aac'];
}

/** Encodes a span again as an MP4 of H.264 and AAC, at the video's own size. A copy could start only at a key frame. */
export async function cutClip(
  file: Footage,
  { start, end }: Span,
  path: string,
  { language, signal }: { language?: string; signal?: AbortSignal },
): Promise<void> {
  const { video, broadcast, duration, headerDuration } = file;
  // A seek goes by the file's own clock, which is not the player's after a jump.
  const clockJumps = broadcast && !(Math.abs(headerDuration - duration) < SHORTFALL);
  const { input, lead } = seek(file, start, clockJumps ? start : undefined);
  const step = video ? frameStep(video) : 1 / LEAST_RATE;
  const length = Math.max(end - start, step);
  const sound = chooseSound(file.sounds, language);
  const args = [
    ...input,
    ...(video ? [...h264Args(video, sampleFilters(lead + step / 2, step, end), MOST_SIDE), '-crf', '20'] : []),
    ...(sound ? soundArgs(file, sound, lead, length) : []),
    ...mp4Args(length),
    `file:${path}`,
    ...keepClock(file),
  ];
  await collect(stream('ffmpeg', args, signal));
}
