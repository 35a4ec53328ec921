import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { VtgError } from '@vtg/metrics';
import { warnOnConsole } from '../report/printable.js';
import type { Cue } from '../video/contracts.js';
import { isAss, readAss } from './ass.js';
import { readBlocks } from './blocks.js';
import type { Block } from './draft.js';
import { isLong } from './regroup.js';
import { unroll } from './rolling.js';
import { joinWords } from './sentences.js';
import { checkClock, mendTimes } from './times.js';
import { readWhisper } from './whisper.js';

/** Days of speech, with the time of each word. */
const MOST_MEGABYTES = 64;
const MOST_WARNINGS = 5;
/** What a decoder puts for bytes that are not of its encoding. */
const UNREADABLE = '\uFFFD';
const SAVE_AS_UTF8 = 'Its encoding may be an older one, such as Windows-1252. Save the subtitles as UTF-8.';

export function checkSubtitleSize(bytes: number): void {
  if (bytes <= MOST_MEGABYTES * 1e6) return;
  const megabytes = Math.ceil(bytes / 1e6);
  throw new VtgError('TOO_LARGE', `it has ${megabytes} MB, and the limit for subtitles is ${MOST_MEGABYTES} MB.`);
}

/** UTF-8, unless a byte-order mark says UTF-16. */
export const decodeSubtitles = (bytes: Uint8Array): string => legacyHookDecode(bytes);

const byTime = (a: Omit<Cue, 'text'>, b: Omit<Cue, 'text'>): number => a.start - b.start || a.end - b.end;

function readAnyFormat(text: string, lines: readonly string[], report: (flaw: string) => void): readonly Block[] {
  // ASS is often in order of its styles, so its clock may go back.
  if (isAss(lines)) return mendTimes(readAss(lines), report).sort(byTime);
  const isJson = /^\s*(\{\s*["}']|\[\s*[{\]])/.test(text);
  const { drafts, mayOverlap } = isJson ? readWhisper(text) : { drafts: readBlocks(lines), mayOverlap: true };
  const blocks = mendTimes(drafts, report);
  checkClock(blocks, mayOverlap, report);
  return isJson ? blocks : unroll(blocks.sort(byTime));
}

/** A block as one cue, or as its sentences if it is long and has the times of all its words. */
function toCues({ start, end, lines, timedWords }: Block): Cue[] {
  const cue = { start, end, text: lines.join(' ') };
  const words = (isLong(cue) && timedWords?.()) || [];
  const areSound = words.every(
    (word, at) => (words[at - 1]?.start ?? start - 1) <= word.start && word.start <= word.end && word.end <= end + 1,
  );
  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  const areAll = words.length > 0 && letters(words.map(({ text }) => text).join('')) === letters(cue.text);
  return areSound && areAll ? joinWords(words) : [cue];
}

/** Reports letters that were lost to the encoding, and refuses words that have too few left. */
function checkLetters(cues: readonly Cue[], lines: readonly string[], report: (flaw: string) => void): void {
  const words = cues.map(({ text }) => text.replaceAll(' ', '')).join('');
  const lost = words.length - words.replaceAll(UNREADABLE, '').length;
  if (lost === 0) return;
  if (lost > words.length / 3) throw new VtgError('BAD_INPUT', `this is not UTF-8 text. ${SAVE_AS_UTF8}`);
  const at = lines.findIndex((line) => line.includes(UNREADABLE));
  const what = lost === 1 ? 'a character is' : `${lost} characters from here on are`;
  report(`${at < 0 ? '' : `line ${at + 1}: `}${what} lost, as the file is not all UTF-8. ${SAVE_AS_UTF8}`);
}

/**
 * Reads SRT, WebVTT, ASS, SSA, or the JSON of Whisper in its several forms, which are told apart by content. A flawed cue
 * is mended or left out, with a warning that names its place.
 *
 * @param data - Text, or its bytes: UTF-8, or UTF-16 with a byte-order mark.
 * @param options.onWarning - Hears of each flaw. Default `console.warn`.
 * @returns The cues that have words, by time, each as one line of plain text. They may overlap.
 * @throws If nothing can be read. Like a warning, the message is made to follow the file's name and a colon.
 */
export function parseSubtitles(
  data: Uint8Array | string,
  options: { onWarning?: (message: string) => void } = {},
): Cue[] {
  const { onWarning = warnOnConsole } = options;
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    throw new VtgError('INVALID_ARGUMENT', 'parseSubtitles: give text, or its bytes as a Uint8Array.');
  checkSubtitleSize(data.length);
  // Files that were joined have byte-order marks in the middle.
  const text = (typeof data === 'string' ? data : decodeSubtitles(data)).replaceAll('\uFEFF', '');
  if (text.trim() === '') throw new VtgError('BAD_INPUT', 'the file is empty.');

  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const flaws: string[] = [];
  const cues = readAnyFormat(text, lines, (flaw) => flaws.push(flaw))
    .flatMap(toCues)
    .sort(byTime);
  if (cues.length === 0 && flaws.length > 0) throw new VtgError('BAD_INPUT', `no cue can be read. ${flaws[0]}`);
  checkLetters(cues, lines, (flaw) => flaws.unshift(flaw));
  for (const flaw of flaws.slice(0, MOST_WARNINGS)) onWarning(flaw);
  if (flaws.length > MOST_WARNINGS) onWarning(`Further flawed cues: ${flaws.length - MOST_WARNINGS}.`);
  return cues.filter(({ text }) => text.replaceAll(UNREADABLE, '').trim() !== '');
}
