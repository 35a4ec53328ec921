import { type Span, VtgError } from '@vtg/metrics';
import { printableJson } from '../report/printable.js';
import type { Cue } from '../video/contracts.js';
import { tidy } from './markup.js';
import { LATEST } from './times.js';

/** SRT has no escapes. A space of no width breaks up what a reader would take for markup, and does not show. */
const BREAK = '\u200B';
const VTT_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** A span in whole milliseconds. It lasts at least one, as WebVTT demands. */
export function inMilliseconds({ start, end }: Span, place: string): Span {
  if (!(Number.isFinite(start) && Number.isFinite(end) && start >= 0 && start <= end && end <= LATEST)) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `${place} must have 0 <= start <= end, in seconds and within 100 hours, but is ${start} to ${end}.`,
    );
  }
  const first = Math.round(start * 1000);
  return { start: first, end: Math.max(first + 1, Math.round(end * 1000)) };
}

/** Text on one line, without control characters and broken letters. */
export const oneLine = (text: string): string => tidy(text.replace(/[\uFFFD\p{Cs}]/gu, ''));

function timestamp(milliseconds: number, point: string): string {
  const seconds = Math.floor(milliseconds / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return `${parts.map((part) => `${part}`.padStart(2, '0')).join(':')}${point}${`${milliseconds % 1000}`.padStart(3, '0')}`;
}

const timingLine = ({ start, end }: Span, point: string): string =>
  `${timestamp(start, point)} --> ${timestamp(end, point)}`;

/** Breaks up ASS's codes, which readers obey in other formats too, and times beside an arrow. */
function withoutCodes(text: string): string {
  const plain = text.replace(/\{|\\(?=[Nnh])/g, `$&${BREAK}`);
  return /[-–—] ?>|→/.test(plain) ? plain.replace(/(?<=\d):(?=\d)/g, `:${BREAK}`) : plain;
}

function srtText(text: string): string {
  const plain = withoutCodes(text).replace(/&(?=#?\w+;)|--(?=>)/g, `$&${BREAK}`);
  return plain.includes('>') ? plain.replaceAll('<', `<${BREAK}`) : plain;
}

const vttText = (text: string): string => withoutCodes(text).replace(/[&<>]/g, (sign) => VTT_ESCAPES[sign]);

/** Each takes cues in milliseconds. */
const WRITERS = {
  srt(cues: readonly Cue[]): string {
    // Readers refuse a file with nothing in it.
    const shown = cues.length > 0 ? cues : [{ start: 0, end: 1, text: '' }];
    return shown.map((cue, at) => `${at + 1}\n${timingLine(cue, ',')}\n${srtText(cue.text)}\n\n`).join('');
  },
  vtt: (cues: readonly Cue[]): string =>
    `WEBVTT\n\n${cues.map((cue) => `${timingLine(cue, '.')}\n${vttText(cue.text)}\n\n`).join('')}`,
  json(cues: readonly Cue[], language?: string): string {
    const segments = cues.map(({ start, end, text }, id) => ({ id, start: start / 1000, end: end / 1000, text }));
    return `${printableJson({ language, segments, text: cues.map(({ text }) => text).join(' ') }, 2)}\n`;
  },
};

/**
 * Writes cues as SRT, WebVTT or Whisper's JSON, in order of time and to the millisecond. Each becomes one line of plain
 * text, which no reader takes for a tag or a time. Cues with no words are left out. {@link parseSubtitles} reads it back.
 *
 * @param options.language - The spoken language, such as `de`. Only JSON has a place for it.
 * @example
 * const srt = formatSubtitles([{ start: 1, end: 4, text: 'Knead the dough.' }], 'srt');
 */
export function formatSubtitles(
  cues: readonly Cue[],
  format: 'srt' | 'vtt' | 'json',
  options: { language?: string } = {},
): string {
  if (!Object.hasOwn(WRITERS, format))
    throw new VtgError('INVALID_ARGUMENT', `formatSubtitles: the format must be srt, vtt or json, but is ${format}.`);
  const lines = cues.map((cue, at) => {
    const place = `formatSubtitles: cues[${at}]`;
    if (typeof cue?.text !== 'string') throw new VtgError('INVALID_ARGUMENT', `${place} has no text.`);
    return { ...inMilliseconds(cue, place), text: oneLine(cue.text) };
  });
  const spoken = lines.filter(({ text }) => text !== '').sort((a, b) => a.start - b.start || a.end - b.end);
  return WRITERS[format](spoken, options.language);
}
