import type { Span } from '@vtg/metrics';

/** A cue with its lines as they stand on the screen. */
export interface Block extends Span {
  readonly lines: readonly string[];
}

const TIME = String.raw`(?:(\d+):)?(\d+):([0-5]?\d)(?:[,.](\d+)|:(\d{3}))?`;
/** A counter on the same line, two times, and settings. Word processors turn the arrow's hyphens into dashes. */
const TIMING = new RegExp(String.raw`^(?:\d+\s+)?${TIME}\s*(?:[-–—]+ ?>|→)\s*${TIME}(?:\s+[a-z][a-z\d]*:\S+)*$`, 'i');
/** What was meant as a line of times: read as words, it would join two cues. */
const LIKE_TIMING = /^-?\d+:\d+(:\d+[,.]|\.\d{3})|^\S*\d:\d\S*\s*[-–—]+>|-->\s*\d+:\d|^[\d.,:]+\s*-->\s*[\d.,:]*$/;
const COUNTER = /^\d+$/;
const WEBVTT_ASIDE = /^(WEBVTT|NOTE)(\s|$)|^(STYLE|REGION)$/;

const toSeconds = ([hours = '0', minutes, seconds, fraction, milliseconds]: string[]): number =>
  Number(`${Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)}.${fraction ?? milliseconds ?? 0}`);

/** The times on a line, if it is a line of times. */
function readTiming(lines: string[], at: number): Span | undefined {
  const line = lines[at];
  const refuse = (why: string) => new Error(`line ${at + 1}: ${JSON.stringify(line.slice(0, 80))} ${why}.`);
  const match = TIMING.exec(line);
  if (match) {
    const [start, end] = [toSeconds(match.slice(1, 6)), toSeconds(match.slice(6, 11))];
    if (end < start) throw refuse('ends before it starts');
    return { start, end };
  }
  const followsCounter = COUNTER.test(lines[at - 1] ?? '') && !lines[at - 2];
  if (LIKE_TIMING.test(line) || (followsCounter && /^\d+:/.test(line))) {
    throw refuse('must be two times on a line of their own, as in 00:01:02,500 --> 00:01:04,000');
  }
  return undefined;
}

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

/**
 * Splits SRT or WebVTT into cues, in the file's order. It goes by the lines of times, since real files lack counters
 * and have blank lines too many or too few.
 */
export function readBlocks(text: string): Block[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const isWebVtt = /^\s*WEBVTT/.test(text);
  const timings = lines.flatMap((_, at) => {
    const span = readTiming(lines, at);
    return span ? [{ span, at }] : [];
  });
  if (timings.length === 0) {
    // A WebVTT header with nothing under it is what silence gives.
    if (!withoutAsides(['', ...lines]).some(Boolean)) return [];
    throw new Error(
      'no line has times such as 00:01:02,500 --> 00:01:04,000. Subtitles must be SRT, WebVTT or Whisper JSON, in UTF-8.',
    );
  }
  const first = lines.slice(0, timings[0].at).findLast(Boolean) ?? '';
  let counter = COUNTER.test(first) ? Number(first) : undefined;
  return timings.map(({ span, at }, index) => {
    const next = timings[index + 1]?.at;
    const body = lines.slice(at + 1, next);
    const label = next === undefined ? body.length : findLabel(body, isWebVtt, counter);
    if (COUNTER.test(body[label] ?? '')) counter = Number(body[label]);
    const words = body.slice(0, label);
    return { ...span, lines: isWebVtt ? withoutAsides(words) : words };
  });
}
