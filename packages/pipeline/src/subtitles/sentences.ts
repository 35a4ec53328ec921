import type { Cue } from '../video/contracts.js';

/** In seconds. A longer silence ends a sentence. */
export const PAUSE = 1.5;
/** A sentence that has no full stop ends by 30 words, or by 15 once it has lasted 12 s. */
const [SENTENCE_WORDS, SLOW_WORDS, SENTENCE_SECONDS] = [30, 15, 12];

const UNSPACED_SCRIPTS = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}`;
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, 'u');
const UNSPACED_END = new RegExp(`[${UNSPACED_SCRIPTS}\\uFF01-\\uFF1F]$`, 'u');
const UNSPACED_START = new RegExp(`^[${UNSPACED_SCRIPTS}]`, 'u');
/** Marks, and the ends of words such as `'s`, which a tokenizer may give on their own. */
const CLINGS = /^(?:[,.!?;:%…)\]\uFF01-\uFF1F]+$|['’](?:s|t|d|m|re|ve|ll)\b|-\p{L})/u;
const FULL_STOP = /[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}"']{0,3}$/u;
const ABBREVIATION = /^(?:Mrs?|Ms|Dr|Prof|St|vs|\p{Lu}|\p{L}(?:\.\p{L})+)\.$/u;
/** The segmenter's time grows with the square of a text's length, so it is given no more characters than this. */
const SEGMENTED_LENGTH = 200;

let segmenter: Intl.Segmenter | undefined;

/** The words of a run of text without spaces, each with the marks that follow it. */
function segment(run: string): string[] {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
  const words: string[] = [];
  for (const part of run.match(new RegExp(`.{1,${SEGMENTED_LENGTH}}`, 'gu')) ?? []) {
    for (const { segment, isWordLike } of segmenter.segment(part)) {
      if (isWordLike || words.length === 0) words.push(segment);
      else words[words.length - 1] += segment;
    }
  }
  return words;
}

/** A text's words in any script. Each keeps the space before it, so together they are the text again. */
export function splitWords(text: string): string[] {
  return text
    .trim()
    .split(/\s+/)
    .flatMap((run) => (UNSPACED.test(run) ? segment(run) : [run]).map((word, at) => (at > 0 ? word : ` ${word}`)));
}

/** Puts a space before each word that needs one after the word before it, and before no other. */
export function spaced(words: readonly Cue[]): Cue[] {
  return words.map((word, at) => {
    const [before, text] = [words[at - 1]?.text.trim().slice(-2) ?? '', word.text.trim()];
    const clings = CLINGS.test(text) || (UNSPACED_END.test(before) && UNSPACED_START.test(text));
    return { ...word, text: clings ? text : ` ${text}` };
  });
}

export const endsSentence = (word: string): boolean =>
  FULL_STOP.test(word.slice(-8)) && !(word.length < 12 && ABBREVIATION.test(word.trim()));

/** Where to end a sentence that is too long: in its second half, at the longest silence, or else after a comma. */
function bestBreak(words: readonly Cue[]): number {
  const merit = (at: number): number =>
    words[at].start - words[at - 1].end + (/[,;:،、，；]$/.test(words[at - 1].text) ? 0.3 : 0);
  let best = words.length - 1;
  for (let at = best - 1; at >= words.length / 2; at--) if (merit(at) > merit(best) + 0.01) best = at;
  return best;
}

/**
 * Joins timed words into sentences. One ends at a full stop, at a pause, or when it has grown too long.
 *
 * @param words - In order of time, each with the space before it.
 */
export function joinWords(words: readonly Cue[]): Cue[] {
  const sentences: Cue[][] = [];
  let open: Cue[] = [];
  for (const word of words) {
    const last = open.at(-1);
    if (last && (endsSentence(last.text) || word.start - last.end > PAUSE)) {
      sentences.push(open);
      open = [];
    }
    open.push(word);
    const isTooLong = open.length > (word.end - open[0].start > SENTENCE_SECONDS ? SLOW_WORDS : SENTENCE_WORDS);
    if (isTooLong) sentences.push(open.splice(0, bestBreak(open)));
  }
  if (open.length > 0) sentences.push(open);
  return sentences.map((sentence) => ({
    start: sentence[0].start,
    end: Math.max(...sentence.map(({ end }) => end)),
    text: sentence
      .map(({ text }) => text)
      .join('')
      .trim(),
  }));
}

/** A cue's words, each with a share of its time that matches its length. */
export function spreadWords({ start, end, text }: Cue): Cue[] {
  const words = splitWords(text);
  const length = words.reduce((sum, word) => sum + word.length, 0);
  const timeAt = (place: number): number =>
    place === length ? end : Math.min(end, start + Math.round((1000 * (end - start) * place) / length) / 1000);
  let place = 0;
  return words.map((word) => {
    place += word.length;
    return { start: timeAt(place - word.length), end: timeAt(place), text: word };
  });
}
