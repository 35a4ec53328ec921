import { type Draft, quoted } from './draft.js';
import { tidy } from './markup.js';
import { readClock } from './timing-line.js';

/** Where the fields stand in a file with no Format line. */
const USUAL_COLUMNS = { start: 1, end: 2, text: 9 };
const SECTION = /^\[(script info|v4\+? styles|events)\]$/i;
/** Braces hold styles and comments. */
const BRACES = /(\{[^{}]*\})/;

/** Whether these are the lines of an ASS or SSA file. */
export const isAss = (lines: readonly string[]): boolean =>
  SECTION.test(lines.find((line) => line !== '' && !line.startsWith(';')) ?? '');

/** The spoken lines of an event's text. From `{\p1}` to `{\p0}`, it is the outline of a drawing. */
function spokenLines(text: string): string[] {
  let isDrawing = false;
  const spoken = text.split(BRACES).map((part, at) => {
    if (at % 2 === 0) return isDrawing ? ' ' : part;
    for (const [, scale] of part.matchAll(/\\p(\d+)/g)) isDrawing = Number(scale) > 0;
    return '';
  });
  return spoken.join('').replaceAll('\\h', ' ').split(/\\n/i).map(tidy).filter(Boolean);
}

/** Reads the Dialogue events of ASS or SSA, in the file's order. Text that is drawn in several layers comes once. */
export function readAss(lines: readonly string[]): Draft[] {
  let columns = USUAL_COLUMNS;
  const seen = new Set<string>();
  return lines.flatMap((line, at): Draft | [] => {
    const kind = /^(format|dialogue):/i.exec(line)?.[1].toLowerCase();
    if (!kind) return [];
    const values = line.slice(kind.length + 1).split(',');
    if (kind === 'format') {
      const fields = values.map((field) => field.trim().toLowerCase());
      const [start, end, text] = ['start', 'end', 'text'].map((field) => fields.indexOf(field));
      // The styles have a Format line too.
      if (Math.min(start, end, text) >= 0) columns = { start, end, text };
      return [];
    }
    const place = `line ${at + 1}`;
    if (values.length <= columns.text) return { place, lines: [], flaw: `${quoted(line)} has too few fields` };
    const [start, end] = [columns.start, columns.end].map((column) => readClock(values[column] ?? ''));
    const spoken = spokenLines(values.slice(columns.text).join(','));
    const key = JSON.stringify([start, end, spoken]);
    if (spoken.length === 0 || seen.has(key)) return [];
    seen.add(key);
    const isTimed = start !== undefined && end !== undefined;
    return {
      place,
      start,
      end,
      lines: spoken,
      flaw: isTimed ? undefined : `${quoted(line)} must have two times, as in 0:01:02.50`,
    };
  });
}
