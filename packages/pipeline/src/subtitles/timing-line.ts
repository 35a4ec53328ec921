import { type Draft, quoted } from './draft.js';

/** Programs that round write 60 seconds, and 1000 milliseconds. */
const TIME = String.raw`(?:(\d+):)?(\d+):([0-5]?\d|60)(?:[,.](\d+)|:(\d{3}))?`;
/** Word processors turn the arrow's hyphens into dashes. */
const ARROW = '(?:[-–—]{1,3} ?>|→)';
const TIMING = new RegExp(String.raw`^(?:\d+\s+)?${TIME}\s*${ARROW}\s*${TIME}(?=\s|$)`);
const SETTINGS = /^[a-z][a-z\d]*:\S/i;
const WHOLE_TIME = String.raw`(?=[\d:]+[,.]\d{3})${TIME}`;
const FIRST_TIME = new RegExp(String.raw`^${WHOLE_TIME}(?![\d:])`);
const LAST_TIME = new RegExp(String.raw`[\s>]${WHOLE_TIME}(?=\s|$)`);
const AROUND_ARROW = new RegExp(String.raw`^\S*\d:\d\S*\s*${ARROW}|-->\s*-?\d+:\d|^[\d.,:]+\s*-->\s*[\d.,:]*$`);
/** A line's times lie within so many characters, and nothing slow looks further. */
const HEAD = 100;

export const COUNTER = /^\d+$/;

/** A line of times, with any words that follow them on it. */
export interface Timing extends Pick<Draft, 'start' | 'end' | 'flaw'> {
  readonly at: number;
  readonly words: string;
}

/** @param hasFineTimes - Whether the file has fractions of four digits, so that `,1000` is a tenth and not a second. */
function toSeconds([hours = '0', minutes, seconds, decimals, milliseconds]: string[], hasFineTimes = false): number {
  const whole = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  const fraction = decimals ?? milliseconds ?? 0;
  if (!Number.isSafeInteger(whole)) return whole;
  return fraction === '1000' && !hasFineTimes ? whole + 1 : Number(`${whole}.${fraction}`);
}

/** What can be saved of a line that was meant as times. Read as words, it would join two cues. */
function readBroken(lines: readonly string[], at: number, head: string, opensCue: boolean): Timing | undefined {
  if (!/^\d|:|-->/.test(head)) return undefined;
  const [first, last] = [FIRST_TIME.exec(head), LAST_TIME.exec(head)];
  const followsCounter = COUNTER.test(lines[at - 1] ?? '') && !lines[at - 2];
  const isBroken = AROUND_ARROW.test(head)
    ? opensCue || first || last
    : (followsCounter && /^(-?\d+:|0\d?$)/.test(head)) || (opensCue && first && (last || first[0] === head));
  if (!isBroken) return undefined;
  const [start, end] = [first, last].map((time) => (time ? toSeconds(time.slice(1)) : undefined));
  return { at, start, end, words: '', flaw: `${quoted(head)} must be two times, as in 00:01:02,500 --> 00:01:04,000` };
}

/** The lines of times in SRT or WebVTT, whole or broken. A time that is spoken is told by where it stands. */
export function findTimings(lines: readonly string[]): Timing[] {
  const heads = lines.map((line) => line.slice(0, HEAD).replaceAll('\uFFFD', ''));
  const matches = heads.map((head) => TIMING.exec(head));
  const fractions = matches.flatMap((match) => (match ? [match[4], match[9]] : [])).filter(Boolean);
  const hasFineTimes = fractions.some((fraction) => fraction.length === 4 && fraction !== '1000');
  return lines.flatMap((line, at) => {
    const match = matches[at];
    const opensCue = !lines[at - 1] || (COUNTER.test(lines[at - 1]) && !matches[at - 2]);
    if (!match) return readBroken(lines, at, heads[at], opensCue) ?? [];
    const isSpoken = !opensCue && fractions.length > 0 && ![4, 5, 9, 10].some((group) => match[group]);
    if (isSpoken) return [];
    const rest = line.replaceAll('\uFFFD', '').slice(match[0].length).trim();
    const [start, end] = [match.slice(1, 6), match.slice(6, 11)].map((time) => toSeconds(time, hasFineTimes));
    return { at, start, end, words: SETTINGS.test(rest) ? '' : rest };
  });
}

const CLOCK = new RegExp(`^${TIME}$`);

/** The seconds of a time such as `0:01:02.50`. */
export function readClock(text: string): number | undefined {
  const match = text.length <= HEAD && CLOCK.exec(text.trim());
  return match ? toSeconds(match.slice(1)) : undefined;
}
