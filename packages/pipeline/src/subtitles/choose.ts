import { isVtgError, VtgError } from '@vtg/metrics';
import { warnOnConsole } from '../report/printable.js';
import type { Cue, SubtitleSource, WordOptions, Words } from '../video/contracts.js';
import { isEnglish, isSameLanguage, languageName, parseLanguage } from './language.js';

/** How well a source's language fits the one that is asked for: the lower the better, or undefined for not at all. */
function languageRank({ language, path }: SubtitleSource, wanted?: string): number | undefined {
  if (wanted === undefined) {
    // talk.srt is the video's own, whereas a track without a language is only badly labelled.
    if (language === undefined) return path === undefined ? 2 : 0;
    return isEnglish(language) ? 1 : 3;
  }
  if (language === undefined) return 2;
  if (language === wanted) return 0;
  return isSameLanguage(language, wanted) ? 1 : undefined;
}

/** Whole subtitles before forced ones, then by language, then in the order given. */
function ranked(sources: readonly SubtitleSource[], wanted?: string): SubtitleSource[] {
  return sources
    .flatMap((source) => {
      const rank = languageRank(source, wanted);
      // Someone put a file beside the video to be used, so by default it beats the tracks inside.
      const isSecond = wanted === undefined && source.path === undefined;
      return rank === undefined ? [] : [{ source, rank: (source.forced ? 100 : 0) + (isSecond ? 10 : 0) + rank }];
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ source }) => source);
}

function notAmong(wanted: string, sources: readonly SubtitleSource[]): VtgError {
  const tags = [...new Set(sources.flatMap(({ language }) => language ?? []))];
  const [asked, ...there] = [wanted, ...tags].map((tag) => `${languageName(tag)} (${tag})`);
  return new VtgError(
    'UNSUPPORTED',
    `it has no subtitles in ${asked}, only in ${there.join(', ')}. To search what is spoken, put the file that vtg transcribe writes beside it.`,
  );
}

/** The cues of `spare` whose middles no cue of `cues` covers. Both are in order of time. */
function inGaps(cues: readonly Cue[], spare: readonly Cue[]): Cue[] {
  let [next, coveredTo] = [0, -1];
  const middle = ({ start, end }: Cue): number => (start + end) / 2;
  return spare
    .toSorted((a, b) => middle(a) - middle(b))
    .filter((cue) => {
      for (; next < cues.length && cues[next].start <= middle(cue); next++)
        coveredTo = Math.max(coveredTo, cues[next].end);
      return coveredTo < middle(cue);
    });
}

/**
 * Reads the best of a video's subtitles. One that cannot be read gives way to the next, with a warning. The gaps of one
 * that is read only in part are filled from the next in its language.
 *
 * @param sources - Among equals, the first is taken.
 * @throws If a language is asked for, and all of the sources declare other ones.
 */
export async function chooseWords(sources: readonly SubtitleSource[], options: WordOptions = {}): Promise<Words> {
  const { signal, onWarning = warnOnConsole } = options;
  const wanted = options.language === undefined ? undefined : parseLanguage(options.language);
  const candidates = ranked(sources, wanted);
  if (wanted !== undefined && candidates.length === 0 && sources.length > 0) throw notAmong(wanted, sources);
  const likelyLanguage = ({ language }: { language?: string }): string => language ?? wanted ?? 'en';

  let words: Words | undefined;
  for (const source of candidates) {
    if (words && !isSameLanguage(likelyLanguage(words), likelyLanguage(source))) continue;
    let isFlawed = false;
    const warn = (message: string): void => {
      isFlawed = true;
      onWarning(`${source.name}: ${message}`);
    };
    const cues = await source.read({ signal, onWarning: warn }).catch((error: unknown) => {
      signal?.throwIfAborted();
      if (!isVtgError(error) || error.code === 'SETUP') throw error;
      onWarning(`${source.name} is not searched: ${error.message}`);
      return [];
    });
    if (cues.length === 0) continue;
    if (words) {
      const added = inGaps(words.cues, cues);
      if (added.length > 0) onWarning(`Cues taken from ${source.name} to fill the gaps: ${added.length}.`);
      words = { ...words, cues: [...words.cues, ...added].sort((a, b) => a.start - b.start) };
    } else words = { cues, language: source.language, path: source.path, forced: source.forced || undefined };
    if (!isFlawed) break;
  }
  return words ?? { cues: [] };
}
