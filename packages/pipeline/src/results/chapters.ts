import type { Moment } from '@vtg/metrics';
import { formatSubtitles, inMilliseconds, oneLine } from '../subtitles/format.js';

/**
 * Writes the moments of one video as WebVTT chapters, in order of time. Chapters cannot overlap, so time that moments share
 * goes to the one with the highest score, and a moment inside a better one has no chapter.
 *
 * @param moments - A moment's `text` is its title.
 * @param options.query - The title of a moment with no text. Without it, that is "Moment 1", "Moment 2" and so on.
 * @example
 * const vtt = formatChapters([{ start: 12, end: 20, score: 0.9 }], { query: 'someone opens the door' });
 */
export function formatChapters(
  moments: readonly (Moment & { readonly text?: string })[],
  options: { query?: string } = {},
): string {
  const ranked = moments
    .map((moment, at) => ({
      ...inMilliseconds(moment, `formatChapters: moments[${at}]`),
      score: moment.score,
      title: oneLine(moment.text ?? '') || oneLine(options.query ?? '') || `Moment ${at + 1}`,
    }))
    .sort((a, b) => b.score - a.score);
  const edges = [...new Set(ranked.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const owners = edges.map((edge) => ranked.find(({ start, end }) => start <= edge && edge < end));
  const changes = edges
    .map((edge, at) => ({ edge, owner: owners[at] }))
    .filter(({ owner }, at) => owner !== owners[at - 1]);
  const chapters = changes.flatMap(({ edge, owner }, at) =>
    owner ? { start: edge / 1000, end: changes[at + 1].edge / 1000, text: owner.title } : [],
  );
  // The mark keeps a file beside a video from being taken for its subtitles.
  return formatSubtitles(chapters, 'vtt').replace('WEBVTT', 'WEBVTT - chapters');
}
