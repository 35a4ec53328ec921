import type { Steps } from './alignment.js';
import { type Loudness, stepsIn } from './loudness.js';

/** Some text, and the steps in which it is spoken. */
export interface TimedText extends Steps {
  readonly text: string;
}

/** A longer sentence is split. */
const LONGEST = stepsIn(12);

/** Words that are further apart than this are in different segments. */
const LONGEST_GAP = stepsIn(1.5);

const SHORT_WORD = stepsIn(0.2);

/** An edge moves by at most this to where the sound starts or stops, beside a pause of at least `LEAST_PAUSE`. */
const [SNAP, LEAST_PAUSE] = [0.4, 0.1].map(stepsIn);

const SENTENCE_END = /[.?!…。？！؟।]["'”’»」]?$/u;
const CLAUSE_END = /[,;:，、；：،]["'”’»」]?$/u;
/** A title or an initial, such as "Dr." or "J." */
const ABBREVIATION = /(^|[\s.])(\p{Lu}|Mrs?|Ms|Dr|St|Prof|Sra?|Mme|vs)\.$/u;
/** The scripts that put no space between words. */
export const UNSPACED =
  /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

const joined = (parts: readonly TimedText[]): TimedText => ({
  text: parts.map(({ text }) => text).join(''),
  start: parts[0].start,
  end: parts[parts.length - 1].end,
});

/** Joins pieces into words. Punctuation joins its word, but adds no time: its attention lies on the pause that follows. */
function wordsOf(pieces: readonly TimedText[]): TimedText[] {
  const words: TimedText[] = [];
  for (const piece of pieces) {
    const last = words.at(-1);
    const isOpening = last && !hasWords(last.text);
    const startsWord = /^\s/.test(piece.text) ? !/^\s+[?!:;»]/.test(piece.text) : UNSPACED.test(piece.text);
    if (!last || (startsWord && !isOpening)) words.push(piece);
    else {
      const end = hasWords(piece.text) ? piece.end : last.end;
      words[words.length - 1] = { text: last.text + piece.text, start: isOpening ? piece.start : last.start, end };
    }
  }
  return words.filter(({ text }) => hasWords(text));
}

/** Whether a text ends as a sentence does. */
export const isWholeSentence = (text: string): boolean => SENTENCE_END.test(text) && !ABBREVIATION.test(text);

const endsSentence = ({ text }: TimedText, next: TimedText): boolean =>
  isWholeSentence(text) && !/^\s*\p{Ll}/u.test(next.text);

/** Groups words into sentences, and splits those at long gaps. */
function sentencesOf(words: readonly TimedText[]): TimedText[][] {
  const sentences: TimedText[][] = [];
  for (const word of words) {
    const sentence = sentences.at(-1);
    const last = sentence?.at(-1);
    if (!sentence || !last || endsSentence(last, word)) sentences.push([word]);
    else if (word.start - last.end <= LONGEST_GAP) sentence.push(word);
    else if (sentence.length > 1 || /\p{P}$/u.test(last.text)) sentences.push([word]);
    // After music, the first word's attention often lies on the music. The word belongs with the next.
    else sentence.splice(0, 1, { text: last.text, start: word.start - SHORT_WORD, end: word.start }, word);
  }
  return sentences;
}

/** Splits a long sentence at a clause's end, or else at its longest gap, and rather near its middle. */
function splitLong(words: readonly TimedText[]): (readonly TimedText[])[] {
  const { start, end } = joined(words);
  if (end - start <= LONGEST || words.length < 2) return [words];
  const merits = words.slice(1).map((next, at) => {
    const balance = Math.min(next.start - start, end - next.start) / (end - start);
    const isClause = CLAUSE_END.test(words[at].text) || SENTENCE_END.test(words[at].text);
    return balance * (stepsIn(isClause ? 1 : 0.1) + next.start - words[at].end);
  });
  const cut = 1 + merits.indexOf(Math.max(...merits));
  return [words.slice(0, cut), words.slice(cut)].flatMap(splitLong);
}

/** The nearest of `edges`, if it is near enough. From within a pause, it may be twice as far. */
function snapped(step: number, edges: readonly number[], pauses: readonly Steps[]): number {
  const distances = edges.map((edge) => Math.abs(edge - step));
  const least = Math.min(...distances);
  const isInPause = pauses.some(({ start, end }) => start <= step && step <= end);
  return least <= (isInPause ? 2 : 1) * SNAP ? edges[distances.indexOf(least)] : step;
}

/** Groups a window's timed pieces of text into sentences, which start and end where their sound does. */
export function segmentsOf(pieces: readonly TimedText[], loudness: Loudness): TimedText[] {
  const pauses = loudness.pauses(LEAST_PAUSE);
  const [onsets, offsets] = [pauses.slice(0, -1).map(({ end }) => end), pauses.slice(1).map(({ start }) => start)];
  const segments: TimedText[] = [];
  const sentences = sentencesOf(wordsOf(pieces)).flatMap(splitLong).map(joined);
  const middles = sentences.map(({ start, end }) => (start + end) / 2);
  for (const [at, sentence] of sentences.entries()) {
    const last = segments.at(-1);
    // An edge beyond a neighbour's middle is the neighbour's.
    const isOwn = (edge: number): boolean => edge > (middles[at - 1] ?? -1) && edge < (middles[at + 1] ?? Infinity);
    const edges = {
      start: snapped(sentence.start, onsets.filter(isOwn), pauses),
      end: snapped(sentence.end, offsets.filter(isOwn), pauses),
    };
    const { start, end } = edges.end > edges.start ? edges : sentence;
    const segment = { text: sentence.text, start: Math.max(start, last?.end ?? 0), end };
    if (segment.end > segment.start) segments.push(segment);
    // Text that got no time of its own is not lost.
    else if (last) segments[segments.length - 1] = { ...last, text: last.text + segment.text };
    else segments.push({ ...segment, start: Math.max(end - 1, 0), end: Math.max(end, 1) });
  }
  return segments.map((segment) => ({ ...segment, text: segment.text.replace(/\s+/g, ' ').trim() }));
}
