import Papa from 'papaparse';
import { VtgError } from '../error.js';
import { clockSeconds } from './clock.js';
import { quote } from './fields.js';
import { type Column, type Headings, namesAll, readHeader } from './headings.js';
import type { Located } from './text.js';

/** A row's cells by column. A blank cell is left out. */
export type Row = Partial<Record<string, string>>;

type Cells = Located<string[]> & { fault?: string };

const DELIMITERS = [',', ';', '\t', '|'];
const TIME_COLUMNS = ['start', 'end', 'duration'];

function split(text: string, delimiter: string, source: string): Cells[] {
  const rows: Cells[] = [];
  let line = 1;
  let offset = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    step: ({ data, errors, meta }) => {
      const value = data.map((cell) => cell.trim());
      if (value.some(Boolean)) rows.push({ value, origin: `${source}, line ${line}`, fault: errors[0]?.message });
      for (; offset < meta.cursor; offset++) if (text[offset] === '\n') line++;
    },
  });
  return rows;
}

/** Drops thousands marks that can be nothing else, as in `1,500.5`, `1.500,5` and `1 500`. */
function ungrouped(cell: string): string {
  if (/^\d{1,3}(?:,\d{3})+\.\d+$/.test(cell)) return cell.replaceAll(',', '');
  if (/^\d{1,3}(?:\.\d{3})+,\d+$/.test(cell)) return cell.replaceAll('.', '');
  return /^\d{1,3}(?:\s\d{3})+(?:[.,]\d+)?$/.test(cell) ? cell.replace(/\s/g, '') : cell;
}

/** Rewrites clock times, milliseconds and decimal commas as plain seconds. A mark that may group thousands is an error. */
function plainTimes(rows: Located<Row>[], inMilliseconds: readonly string[]): Located<Row>[] {
  const cells = rows.flatMap(({ value }) => TIME_COLUMNS.map((column) => value[column] ?? ''));
  const mayGroup = (cell: string) => /^[1-9]\d{0,2}[.,]\d{3}$/.test(cell);
  const decimalComma = cells.some((cell) => /^\d+,\d+$/.test(ungrouped(cell)) && !mayGroup(cell));
  return rows.map(({ value, origin }) => {
    const row = { ...value };
    for (const column of TIME_COLUMNS) {
      const cell = row[column];
      if (cell === undefined) continue;
      if (mayGroup(cell) && (inMilliseconds.includes(column) || cell.includes(decimalComma ? '.' : ','))) {
        throw new VtgError(
          'BAD_INPUT',
          `${origin}: ${column} ${quote(cell)} is ambiguous. Write times with a decimal point and no thousands mark.`,
        );
      }
      const dotted = ungrouped(cell).replace(/^(-?[\d:]+),(\d+)$/, '$1.$2');
      if (/^\d+(?::[0-5]\d){1,2}(?:\.\d+)?$/.test(dotted)) row[column] = String(clockSeconds(dotted));
      else if (inMilliseconds.includes(column) && Number(dotted) > 0) row[column] = String(Number(dotted) / 1000);
      else row[column] = dotted;
    }
    return { value: row, origin };
  });
}

function toRows(body: Cells[], columns: ReadonlyMap<number, Column>, width: number): Located<Row>[] {
  const needed = Math.max(...columns.keys()) + 1;
  const rows = body.map(({ value, origin, fault }) => {
    if (fault) throw new VtgError('BAD_INPUT', `${origin}: ${fault.toLowerCase()}.`);
    if (value.length < needed || value.slice(width).some(Boolean)) {
      const hint = value.length < needed ? 'Is the row cut off?' : 'Put quotes around text that holds the separator.';
      throw new VtgError('BAD_INPUT', `${origin}: expected ${width} cells, but found ${value.length}. ${hint}`);
    }
    const entries = [...columns].flatMap(([at, { name }]) => (value[at] ? [[name, value[at]]] : []));
    return { value: Object.fromEntries(entries), origin };
  });
  const inMilliseconds = [...columns.values()].filter((column) => column.inMilliseconds).map(({ name }) => name);
  return plainTimes(rows, inMilliseconds);
}

/**
 * Reads a table, whichever its separator. Rows above the header are titles, and are skipped.
 *
 * @param bare - The columns of a table that has no header. A header must name the first two, and the last is a time.
 * @returns Nothing if the text is no such table.
 */
export function csvRows(text: string, source: string, headings: Headings, bare: string[]): Located<Row>[] | undefined {
  let headless: Cells[] | undefined;
  // In a typed table a space follows each comma. It must be part of the separator for a quote after it to open a cell.
  for (const delimiter of text.includes(', "') ? [', ', ...DELIMITERS] : DELIMITERS) {
    const rows = split(text, delimiter, source);
    const at = rows.findIndex(({ value }) => namesAll(value, headings, bare.slice(0, 2)));
    if (at >= 0) {
      const { value: header, origin } = rows[at];
      const joined = header.join();
      const body = rows.slice(at + 1).filter(({ value }) => value.join() !== joined);
      return toRows(body, readHeader(header, headings, origin), header.length);
    }
    const first = rows[0]?.value ?? [];
    if (first.length === bare.length && /^\d[\d.,:]*$/.test(first[bare.length - 1])) headless ??= rows;
  }
  return headless && toRows(headless, new Map(bare.map((name, at) => [at, { name }])), bare.length);
}
