import type { TextEncoder } from '@vtg/core';
import { isEnglish } from '../subtitles/language.js';
import type { Cue } from '../video/contracts.js';

// On a few words a language detector is often wrong: it takes "panda eats bamboo" for Italian. So a text is foreign only
// if the English encoder also lacks some of its words. One word of the Latin script is too little to tell.

/** A text is English unless the encoder lacks this share of its words. */
const LEAST_UNKNOWN = 0.25;

/** How far the detector's best language must lead English, where the encoder lacks half of the words, and where fewer. */
const [LEAD, LEAD_IF_FEWER] = [0.1, 0.2];

/** Tagalog borrows so much English that it wins on many English phrases. */
const IGNORED = 'tl';

/** Subtitles are judged by this many cues, spread over them, and are foreign if this share of those is. */
const [SAMPLED_CUES, FOREIGN_CUES] = [40, 0.2];

const wordsOf = (text: string): string[] => text.slice(0, 1000).match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];

const isLatin = (word: string): boolean => /\p{Script=Latin}/u.test(word);

async function countUnknown(words: readonly string[], encoder: TextEncoder): Promise<number> {
  const known = await Promise.all(words.map((word) => encoder.hasToken?.(word)));
  return known.filter((isKnown) => !isKnown).length;
}

/** The likeliest language of a text, and how far it leads English. */
async function detect(text: string): Promise<{ language: string; lead: number }> {
  const { eld } = await import('eld/extrasmall');
  const scores = eld.detect(text).getScores();
  const [[language, best] = ['und', 0]] = Object.entries(scores)
    .filter(([code]) => code !== IGNORED)
    .sort((a, b) => b[1] - a[1]);
  return { language, lead: best - (scores.en ?? 0) };
}

/** @param leastWords - A shorter text is English unless the encoder lacks half of its words, and two at least. */
async function foreignLanguage(text: string, encoder: TextEncoder, leastWords = 4): Promise<string | undefined> {
  const words = wordsOf(text);
  // A Greek letter in a formula is no word.
  const otherScript = words.filter((word) => !isLatin(word) && !/^\p{Script=Greek}$/u.test(word));
  if (otherScript.length > 0 && 2 * otherScript.length >= words.length)
    return (await detect(otherScript.join(' '))).language;
  const isName = words.length <= 3 && words.every((word) => /^\p{Lu}\p{Ll}/u.test(word));
  if (words.length < 2 || isName) return undefined;
  const unknown = await countUnknown(words, encoder);
  const isMostly = unknown >= 2 && 2 * unknown >= words.length;
  if (!isMostly && (words.length < leastWords || unknown < LEAST_UNKNOWN * words.length)) return undefined;
  const { language, lead } = await detect(text);
  return lead > (isMostly ? LEAD : LEAD_IF_FEWER) ? language : undefined;
}

/**
 * The language of a query, if the encoder reads only English and the query is not English. It may be `und`, for unknown.
 *
 * @param stated - What the user says that it is.
 * @param hasStandIn - Whether another encoder would take the query. A wrong guess then costs no refusal, so less will do.
 */
export async function unreadQuery(
  query: string,
  encoder: TextEncoder,
  stated?: string,
  hasStandIn = false,
): Promise<string | undefined> {
  if (!encoder.englishOnly) return undefined;
  if (stated !== undefined) return isEnglish(stated) ? undefined : stated;
  return foreignLanguage(query, encoder, hasStandIn ? 3 : undefined);
}

/** The same for subtitles. */
export async function unreadCues(
  cues: readonly Cue[],
  encoder: TextEncoder,
  stated?: string,
): Promise<string | undefined> {
  if (!encoder.englishOnly || stated !== undefined) return unreadQuery('', encoder, stated);
  const stride = Math.ceil(cues.length / SAMPLED_CUES);
  const sample = cues.filter((_, at) => at % stride === 0);
  const words = sample.flatMap(({ text }) => wordsOf(text));
  // This spares most English subtitles the loading of the detector.
  if (words.every(isLatin) && (await countUnknown(words, encoder)) < (FOREIGN_CUES * words.length) / 2)
    return undefined;
  const languages = await Promise.all(sample.map(({ text }) => foreignLanguage(text, encoder)));
  const foreign = sample.filter((_, at) => languages[at]);
  if (foreign.length < FOREIGN_CUES * sample.length) return undefined;
  return (await detect(foreign.map(({ text }) => text).join(' '))).language;
}
