import { statfs } from 'node:fs/promises';
import { naming } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import type { Tower } from '../encoders/tower.js';
import { planTokens, stepPictures } from '../finder/step-tokens.js';
import { timeBaseOf } from '../finder/tracks.js';
import { byteSize } from '../report/byte-size.js';
import type { Media } from '../video/contracts.js';
import { openMedia } from '../video/node/media.js';
import type { ExtractOptions } from './contracts.js';

/** The pace is that of this many steps, after one that loads the tower and starts the decoder. */
const TIMED_STEPS = 2;

/** What a file takes beside its tokens: its header, and the rest of its last block on the disk. */
const FILE_OVERHEAD = 8192;

/** How the videos will be read. */
interface TokenJob extends Pick<ExtractOptions, 'out' | 'signal' | 'onEstimate'> {
  readonly tower: Tower;
  readonly step: number;
  /** Is given the fault of a file that cannot be read. */
  passOver(error: Error): undefined;
}

function withMedia<T>(file: string, signal: AbortSignal | undefined, read: (media: Media) => T): Promise<Awaited<T>> {
  return naming(file, async (): Promise<Awaited<T>> => {
    const media = await openMedia(file, signal);
    try {
      return await read(media);
    } finally {
      await media.close();
    }
  });
}

/** A video's steps, and the bytes of its file of tokens. No frame is decoded. */
function sizeOf(file: string, { tower, step, signal }: TokenJob): Promise<{ steps: number; bytes: number }> {
  return withMedia(file, signal, (media) => {
    const time = timeBaseOf(media.duration, step);
    return { steps: time.steps, bytes: planTokens(media, tower, time).bytes + FILE_OVERHEAD };
  });
}

/** The seconds that it takes to decode and encode one step, measured on a video's first. */
function paceOf(file: string, { tower, step, signal }: TokenJob): Promise<number> {
  return withMedia(file, signal, async (media) => {
    const { layout } = planTokens(media, tower, timeBaseOf(media.duration, step));
    const ends: number[] = [];
    // The reading itself tells of any flaw.
    for await (const picture of stepPictures(media, layout, { step, signal, onWarning() {} })) {
      // A video of one step is timed on a second pass over it.
      do {
        await tower.encodeStep(picture, layout, signal);
        ends.push(performance.now());
      } while (ends.length === 1 && media.duration <= step);
      if (ends.length > TIMED_STEPS) break;
    }
    return (ends[ends.length - 1] - ends[0]) / 1000 / Math.max(ends.length - 1, 1);
  });
}

/** Throws if the disk of a folder has fewer bytes free. */
async function expectRoom(folder: string, bytes: number): Promise<void> {
  const disk = await statfs(folder).catch(() => undefined);
  // Some network disks state no size.
  if (!disk?.blocks || disk.bavail * disk.bsize >= bytes) return;
  throw new VtgError(
    'WRITE_FAILED',
    `${folder}: the visual tokens need ${byteSize(bytes)}, and the disk has ${byteSize(disk.bavail * disk.bsize)} free. Make room, or choose another --out or a longer --step.`,
  );
}

/**
 * Refuses a job for which the disk has no room, and otherwise tells what it will take. Gives the videos that can be read,
 * each with its number of steps.
 */
export async function surveyTokens<V extends { readonly file: string }>(
  pending: readonly V[],
  job: TokenJob,
): Promise<{ videos: (V & { steps: number })[]; clips: number }> {
  const videos: (V & { steps: number; bytes: number })[] = [];
  for (const video of pending) {
    const size = await sizeOf(video.file, job).catch(job.passOver);
    if (size) videos.push({ ...video, ...size });
  }
  const total = (key: 'steps' | 'bytes'): number => videos.reduce((sum, video) => sum + video[key], 0);
  await expectRoom(job.out, total('bytes'));
  while (job.onEstimate && videos.length > 0) {
    const pace = await paceOf(videos[0].file, job).catch(job.passOver);
    if (pace !== undefined) {
      job.onEstimate({
        videos: videos.length,
        clips: total('steps'),
        seconds: pace * total('steps'),
        bytes: total('bytes'),
      });
      break;
    }
    videos.shift();
  }
  return { videos, clips: total('steps') };
}
