import { join, parse } from 'node:path';
import { isVtgError, type Span, VtgError } from '@vtg/metrics';
import { clock } from '../../report/page/times.js';
import { parseLanguage } from '../../subtitles/language.js';
import { cutClip, openFootage } from '../../video/node/clip.js';
import { expectNew, placeFile } from './new-file.js';

/** Options of {@link cutClips}. */
export interface CutClipsOptions {
  /** Whether a clip may replace a file of its name. Default false. */
  readonly overwrite?: boolean;
  /** Prefers the sound track in this language, as a code such as `de` or a name in English. */
  readonly language?: string;
  /** Stops the work. The clips that are finished stay. */
  readonly signal?: AbortSignal;
}

/** A span of a video, and its place in a ranking, from 1. */
export interface Cut extends Span {
  readonly video: string;
  readonly rank?: number;
}

/** A letter has up to 4 bytes, and a file's name up to 255. */
const MOST_LETTERS = 50;

const timeName = (seconds: number): string => clock(seconds).replace(/:(\d+):(\d+)/, 'h$1m$2s');

/** Such as `01-talk-0h01m02s-0h01m10s`. It is safe on every system and in a shell, and sorts by rank. */
function clipName({ video, start, end }: Cut, rank: number): string {
  const stem = [...parse(video).name.replace(/[^\p{L}\p{M}\p{N}-]+/gu, '_')].slice(0, MOST_LETTERS).join('');
  return [`${rank}`.padStart(2, '0'), stem, timeName(start), timeName(end)].join('-');
}

/** Runs `work`, and puts a path before the message of its error. */
async function about<T>(video: string, work: Promise<T>, clip = video): Promise<T> {
  try {
    return await work;
  } catch (cause) {
    if (!isVtgError(cause)) throw cause;
    const message =
      cause.code === 'WRITE_FAILED' ? `${clip} cannot be written: the disk is full.` : `${video}: ${cause.message}`;
    throw new VtgError(cause.code, message, { cause });
  }
}

const wrongMoment = (at: number, fault: string): VtgError =>
  new VtgError('INVALID_ARGUMENT', `cutClips: moments[${at}] ${fault}.`);

/** `cutClips` for the moments of several videos, in order of rank. No two have one rank, so no two have one name. */
export async function cutAll(cuts: readonly Cut[], folder: string, options: CutClipsOptions = {}): Promise<string[]> {
  const { language, signal } = options;
  signal?.throwIfAborted();
  if (language !== undefined) parseLanguage(language);
  const opened = new Map<string, Awaited<ReturnType<typeof openFootage>>>();
  const ranks = new Set<number>();
  const planned = [];
  for (const [at, cut] of cuts.entries()) {
    const { video, start, end, rank = at + 1 } = cut;
    if (!(Number.isFinite(start) && Number.isFinite(end) && start >= 0 && start < end))
      throw wrongMoment(at, `must have 0 <= start < end, but is ${start} to ${end}`);
    if (!(Number.isSafeInteger(rank) && rank > 0) || ranks.has(rank))
      throw wrongMoment(at, `must have a whole rank of its own, from 1, but has ${rank}`);
    ranks.add(rank);
    const footage = opened.get(video) ?? (await about(video, openFootage(video, signal)));
    opened.set(video, footage);
    if (start >= footage.duration)
      throw wrongMoment(at, `starts at ${start} s, but ${video} ends at ${footage.duration} s`);
    const kept = { video, start, end: Math.min(end, footage.duration) };
    const path = join(folder, `${clipName(kept, rank)}.${footage.video ? 'mp4' : 'm4a'}`);
    await expectNew(path, options);
    planned.push({ kept, footage, path });
  }
  for (const { kept, footage, path } of planned)
    await placeFile(path, (temporary) => about(kept.video, cutClip(footage, kept, temporary, options), path), options);
  return planned.map(({ path }) => path);
}

/**
 * Cuts each moment out of a video or sound file with ffmpeg, as an MP4 or M4A that a browser plays. A clip is named after
 * its rank, the video and its times: `01-talk-0h01m02s-0h01m10s.mp4`. If one of the names is taken, nothing is cut.
 *
 * @param moments - Best first. To put the clips of several videos in one folder, give each moment its `rank` among all.
 * @param folder - It is made if it is missing.
 * @returns The clips' paths, in the order of `moments`.
 * @example
 * const paths = await cutClips('talk.mp4', [{ start: 1, end: 3 }], 'clips');
 */
export async function cutClips(
  video: string,
  moments: readonly (Span & { readonly rank?: number })[],
  folder: string,
  options: CutClipsOptions = {},
): Promise<string[]> {
  if (typeof video !== 'string' || typeof folder !== 'string')
    throw new VtgError('INVALID_ARGUMENT', 'cutClips: give the video and the folder as paths.');
  return cutAll(
    moments.map(({ start, end, rank }) => ({ video, start, end, rank })),
    folder,
    options,
  );
}
