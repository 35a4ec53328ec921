import { VtgError } from '@vtg/metrics';
import type { Cue } from '../video/contracts.js';
import type { Draft } from './draft.js';
import { KARAOKE_TIME, plainLines } from './markup.js';
import { spaced, spreadWords } from './sentences.js';
import { COUNTER, findTimings, readClock } from './timing-line.js';

const WEBVTT_ASIDE = /^(WEBVTT|NOTE)(\s|$)|^(STYLE|REGION)$/;

/** Leaves out the headers, comments and styles, each of which runs to the next blank line. */
function withoutAsides(body: string[]): string[] {
  let aside = false;
  return body.filter((line, at) => {
    aside = line !== '' && (aside || (body[at - 1] === '' && WEBVTT_ASIDE.test(line)));
    return !aside;
  });
}

/**
 * Where the next cue's counter or name stands, among the lines between two lines of times; or else their number.
 *
 * @param counter - The last counter, in a file that has them. It tells the next one from a number that is spoken.
 */
function findLabel(body: string[], isWebVtt: boolean, counter?: number): number {
  const at = body.findLastIndex((line) => line !== '');
  if (at < 0) return body.length;
  const touchesTimes = at === body.length - 1;
  const apart = body[at - 1] === '';
  const followsWords = body.slice(0, at).some(Boolean);
  const isLabel = COUNTER.test(body[at])
    ? (touchesTimes && apart) ||
      (counter !== undefined && (touchesTimes || apart) && (followsWords || Number(body[at]) === counter + 1))
    : isWebVtt && touchesTimes && apart;
  return isLabel ? at : body.length;
}

/** The words of a cue that has times between them, as in `mix <00:01.500>the dough`. */
function karaokeWords(text: string, start: number, end: number, isWebVtt: boolean): Cue[] {
  const stamps = text.match(KARAOKE_TIME) ?? [];
  if (stamps.length === 0) return [];
  const times = [start, ...stamps.map((stamp) => readClock(stamp.slice(1, -1)) ?? Number.NaN), end];
  const words = text.split(KARAOKE_TIME).flatMap((part, at) => {
    const plain = plainLines(part, isWebVtt).join(' ');
    return plain ? spreadWords({ start: times[at], end: times[at + 1], text: plain }) : [];
  });
  return spaced(words);
}

/**
 * Splits SRT or WebVTT into cues, in the file's order. It goes by the lines of times, since real files lack counters
 * and have blank lines too many or too few.
 */
export function readBlocks(lines: readonly string[]): Draft[] {
  const isWebVtt = lines.find(Boolean)?.startsWith('WEBVTT') ?? false;
  const timings = findTimings(lines);
  if (timings.length === 0) {
    // A WebVTT header with nothing under it is what silence gives.
    if (!withoutAsides(['', ...lines]).some(Boolean)) return [];
    throw new VtgError(
      'BAD_INPUT',
      'no line has times such as 00:01:02,500 --> 00:01:04,000. Subtitles must be SRT, WebVTT, ASS or Whisper JSON, in UTF-8.',
    );
  }
  const first = lines.slice(0, timings[0].at).findLast(Boolean) ?? '';
  let counter = COUNTER.test(first) ? Number(first) : undefined;
  return timings.flatMap(({ at, words, ...times }, index) => {
    const next = timings[index + 1]?.at;
    const body = lines.slice(at + 1, next);
    if (words) body.unshift(words);
    let label = findLabel(body, isWebVtt, counter);
    const isNextCounter =
      body.slice(0, label).some(Boolean) && counter !== undefined && `${counter + 1}`.startsWith(body[label] ?? '-');
    if (next === undefined && !(isNextCounter && body[label - 1] === '')) label = body.length;
    if (COUNTER.test(body[label] ?? '')) counter = Number(body[label]);

    const text = (isWebVtt ? withoutAsides(body.slice(0, label)) : body.slice(0, label)).join('\n');
    const draft: Draft = {
      ...times,
      place: `line ${at + 1}`,
      lines: plainLines(text, isWebVtt),
      timedWords: () => karaokeWords(text, times.start ?? Number.NaN, times.end ?? Number.NaN, isWebVtt),
    };
    // A time that is cut short may still read as one.
    const endsEarly = draft.lines.length === 0 && (body.length === 0 || Number(times.end) < Number(times.start));
    if (next === undefined && endsEarly) return { ...draft, flaw: 'the file is cut off at the times of a cue' };
    if (next !== undefined || label === body.length) return draft;
    const place = `line ${lines.findLastIndex(Boolean) + 1}`;
    return [draft, { place, lines: [], flaw: 'the file is cut off after the number of a cue' }];
  });
}
