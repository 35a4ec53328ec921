import { basename, relative, sep } from 'node:path';
import { type Hit, type Searched, wordsIn } from '../../report/moment-lines.js';
import type { ReportedMoment, ReportedVideo } from '../../report/page/report.js';
import { isSubtitleName } from '../../subtitles/formats.js';
import { excerpt, thumbnail } from '../../video/node/excerpts.js';
import { openMedia } from '../../video/node/media.js';

const STRIP_FRAMES = 12;

async function hasFrames(file: string): Promise<boolean> {
  if (isSubtitleName(file)) return false;
  const media = await openMedia(file);
  await media.close();
  return media.hasFrames;
}

/** A file's name in a page that may be shared: its path inside the searched folder, or else its base name. */
export const shownName = (file: string, folder?: string): string =>
  folder === undefined ? basename(file) : relative(folder, file).replaceAll(sep, '/');

/**
 * Adds the pictures, clips and words that a page shows.
 *
 * @param folder - The folder that was searched, if it was one.
 */
export async function illustrate(
  videos: readonly Searched[],
  hits: readonly Hit[],
  folder?: string,
): Promise<ReportedVideo[]> {
  const reported: ReportedVideo[] = [];
  for (const video of videos) {
    const { file, duration, saliency, pool, cues } = video;
    const isSeen = await hasFrames(file);
    const strip: string[] = [];
    for (let at = 0; isSeen && at < STRIP_FRAMES; at++)
      strip.push(await thumbnail(file, ((at + 0.5) * duration) / STRIP_FRAMES));
    const moments: ReportedMoment[] = [];
    for (const [at, { moment, video: own }] of hits.entries()) {
      if (own !== video) continue;
      const pictures = {
        thumbnail: isSeen ? await thumbnail(file, (moment.start + moment.end) / 2) : undefined,
        clip: isSubtitleName(file) ? undefined : await excerpt(file, moment),
      };
      moments.push({ ...moment, ...pictures, rank: at + 1, words: wordsIn(cues, moment) || undefined });
    }
    reported.push({ name: shownName(file, folder), duration, saliency, pool, strip, moments });
  }
  return reported;
}
