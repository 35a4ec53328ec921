import { basename, join, relative, resolve, sep } from 'node:path';
import type { Hit, Searched } from '../../report/moment-lines.js';
import type { ReportedFolder, ReportedMoment, ReportedVideo } from '../../report/page/report.js';
import { isSubtitleName } from '../../subtitles/formats.js';
import { EXCERPT_SECONDS, excerpt, thumbnail } from '../../video/node/excerpts.js';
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

/** Takes `prefix` off each path in a message that starts with it. */
const withoutPrefix = (message: string, prefix: string): string =>
  message.replaceAll(prefix, (match, at) => (at === 0 || /[\s:("']/.test(message[at - 1]) ? '' : match));

/**
 * What a page says of a searched folder. It shows no path that leads to the folder.
 *
 * @param skipped - The message for each file that could not be searched.
 */
export function describeFolder(
  folder: string,
  searched: readonly Searched[],
  skipped: readonly string[],
): ReportedFolder {
  const prefixes = [folder, resolve(folder)].map((path) => join(path, '_').slice(0, -1));
  const inside = (message: string): string => prefixes.reduce(withoutPrefix, message);
  return {
    name: basename(resolve(folder)),
    searched: searched.map(({ file, duration, moments }) => ({
      name: shownName(file, folder),
      duration,
      best: moments[0]?.score,
    })),
    skipped: skipped.map(inside),
  };
}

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
    const { file, duration, saliency, pool, traces } = video;
    const isSeen = await hasFrames(file);
    const strip: string[] = [];
    for (let at = 0; isSeen && at < STRIP_FRAMES; at++)
      strip.push(await thumbnail(file, ((at + 0.5) * duration) / STRIP_FRAMES));
    const moments: ReportedMoment[] = [];
    for (const { moment, video: own } of hits) {
      if (own !== video) continue;
      const pictures = {
        thumbnail: isSeen ? await thumbnail(file, (moment.start + moment.end) / 2) : undefined,
        clip: isSubtitleName(file) ? undefined : await excerpt(file, moment),
        clipSeconds: EXCERPT_SECONDS,
      };
      moments.push({ ...moment, ...pictures, words: moment.text });
    }
    reported.push({ name: shownName(file, folder), duration, saliency, pool, traces, strip, moments });
  }
  return reported;
}
