import { isSameLanguage, languageName, parseLanguage } from '../../subtitles/language.js';
import type { SoundTrack } from '../contracts.js';

/** Many files mark a commentary or a description only in the track's title. */
export const isCommentaryTitle = (title?: string | null): boolean =>
  /[ck]omm?enta[ri]|audio.?des[ck]ri|descripti(ve|on)|described/i.test(title ?? '');

/** How well a track's language fits the one that is asked for: the lower the better. */
function languageRank({ language }: SoundTrack, wanted?: string): number {
  if (wanted === undefined || language === wanted) return 0;
  if (language === undefined) return 2;
  return isSameLanguage(language, wanted) ? 1 : 3;
}

/**
 * The tracks, from the best to listen to. Commentaries come last. Of the others, one in `language` comes first, and then one that
 * declares none. Among equals it is the default track, or else the first, as in a player. A track in another language is
 * not refused, since many programs label every track as English.
 */
export function rankSounds<Track extends SoundTrack>(tracks: readonly Track[], language?: string): Track[] {
  const wanted = language === undefined ? undefined : parseLanguage(language);
  const rank = (track: Track): number =>
    (track.isCommentary ? 100 : 0) + 10 * languageRank(track, wanted) + (track.isDefault ? 0 : 1);
  return tracks.toSorted((a, b) => rank(a) - rank(b));
}

/** The best track, or the one with this number. */
export const chooseSound = <Track extends SoundTrack>(
  tracks: readonly Track[],
  language?: string,
  number?: number,
): Track | undefined => rankSounds(tracks, language).find((track) => track.number === (number ?? track.number));

/** For messages: "sound track 2 (German, commentary)". */
export function soundName({ number, language, isCommentary }: SoundTrack): string {
  const labels = [language && languageName(language), isCommentary && 'commentary'].filter(Boolean);
  return `sound track ${number}${labels.length > 0 ? ` (${labels.join(', ')})` : ''}`;
}
