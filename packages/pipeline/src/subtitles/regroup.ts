import type { Cue } from '../video/contracts.js';
import { endsSentence, joinWords, PAUSE, spaced, splitWords, spreadWords } from './sentences.js';

/** In seconds. A spoken word takes about 0.4, and a caption of one word stays for 1 or more. */
const WORD_SECONDS = 0.9;
/** The most words, and characters, of a cue that is a scrap of a sentence. */
const [SCRAP_WORDS, SCRAP_LENGTH] = [3, 60];
/** Fewer brief cues in a row are a quick exchange, unless most of the transcript is like them. */
const LEAST_RUN = 8;
/** A cue is too long past both of the first two, in seconds and in words, or past the third, in words. */
const [LONG_SECONDS, LONG_WORDS, MOST_WORDS] = [30, 40, 150];

const isScrap = ({ text }: Cue): boolean => text.length <= SCRAP_LENGTH && splitWords(text).length <= SCRAP_WORDS;
const isBrief = ({ start, end, text }: Cue): boolean =>
  end - start < Math.min(WORD_SECONDS * splitWords(text).length, PAUSE);

/** Whether a cue holds too much to be one moment, or one input of a sentence model. */
export function isLong({ start, end, text }: Cue): boolean {
  const most = end - start > LONG_SECONDS ? LONG_WORDS : MOST_WORDS;
  return text.length > most && splitWords(text).length > most;
}

/** Whether scraps in a row are speech word by word: most are brief, and neither whole sentences nor repeats. */
function isWordByWord(run: readonly Cue[], total: number): boolean {
  if (run.length < Math.min(LEAST_RUN, Math.max(2, total / 2))) return false;
  const words = run.filter((cue, at) => isBrief(cue) && !endsSentence(cue.text) && cue.text !== run[at - 1]?.text);
  return words.length >= run.length / 2 && new Set(run.map(({ text }) => text)).size > 1;
}

/**
 * Gives cues the size of sentences, which is what a sentence model reads well. A transcript with a word or so in each cue
 * is joined, and a cue of minutes is split, its time shared out by the length of its words. Other cues stay as they are.
 *
 * @param cues - In order of their starts, as the result is.
 */
export function regroupCues(cues: readonly Cue[]): Cue[] {
  const groups: (readonly Cue[])[] = [];
  for (let from = 0, to = 0; from < cues.length; from = to) {
    while (to < cues.length && isScrap(cues[to])) to++;
    if (to > from) {
      const run = cues.slice(from, to);
      groups.push(isWordByWord(run, cues.length) ? joinWords(spaced(run)) : run);
    } else {
      const cue = cues[to++];
      groups.push(isLong(cue) ? joinWords(spreadWords(cue)) : [cue]);
    }
  }
  return groups.flat().sort((a, b) => a.start - b.start);
}
