import Papa from 'papaparse';
import { VtgError } from '../error.js';
import { clockSeconds } from './clock.js';
import { quote } from './fields.js';
import type { Located } from './text.js';

/** A row's cells by column. A blank cell is left out. */
export type Row = Partial<Record<string, string>>;

type Cells = Located<string[]> & { fault?: string };

const DELIMITERS = [',', ';', '\t', '|'];
const HEADINGS: Record<string, RegExp> = {
  qid: /^(?:qid|queryid)$/,
  video: /^(?:video|vid|videoid|videoname)$/,
  query: /^(?:query|sentence|description)$/,
  group: /^group$/,
  answer: /^answer$/,
  start: /^start(?:time)?(?:s|sec|secs|seconds)?$/,
  end: /^end(?:time)?(?:s|sec|secs|seconds)?$/,
  duration: /^(?:video)?(?:duration|length)(?:s|sec|secs|seconds)?$/,
  id: /^id$/,
};
const TIME_COLUMNS = ['start', 'end', 'duration'];

function columnOf(heading: string): string | undefined {
  const plain = heading.toLowerCase().replace(/[\s_()[\]-]/g, '');
  return Object.keys(HEADINGS).find((column) => HEADINGS[column].test(plain));
}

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

/** Rewrites clock times and decimal commas as plain numbers. A mark that may group thousands is an error. */
function plainTimes(rows: Located<Row>[]): Located<Row>[] {
  const cells = rows.flatMap(({ value }) => TIME_COLUMNS.map((column) => value[column] ?? ''));
  const mayGroup = (cell: string) => /^[1-9]\d{0,2}[.,]\d{3}$/.test(cell);
  const decimalComma = cells.some((cell) => /^\d+,\d+$/.test(cell) && !mayGroup(cell));
  return rows.map(({ value, origin }) => {
    const row = { ...value };
    for (const column of TIME_COLUMNS) {
      const cell = row[column];
      if (cell === undefined) continue;
      if (mayGroup(cell) && cell.includes(decimalComma ? '.' : ',')) {
        throw new VtgError(
          'BAD_INPUT',
          `${origin}: ${column} ${quote(cell)} is ambiguous. Write times with a decimal point and no thousands mark.`,
        );
      }
      const dotted = cell.replace(/^(-?[\d:]+),(\d+)$/, '$1.$2');
      row[column] = /^\d+(?::[0-5]\d){1,2}(?:\.\d+)?$/.test(dotted) ? String(clockSeconds(dotted)) : dotted;
    }
    return { value: row, origin };
  });
}

function toRows(body: Cells[], columns: (string | undefined)[]): Located<Row>[] {
  const needed = columns.findLastIndex(Boolean) + 1;
  const rows = body.map(({ value, origin, fault }) => {
    if (fault) throw new VtgError('BAD_INPUT', `${origin}: ${fault.toLowerCase()}.`);
    if (value.length < needed || value.slice(columns.length).some(Boolean)) {
      const hint = value.length < needed ? 'Is the row cut off?' : 'Put quotes around text that holds the separator.';
      throw new VtgError(
        'BAD_INPUT',
        `${origin}: expected ${columns.length} cells, but found ${value.length}. ${hint}`,
      );
    }
    const entries = columns.flatMap((column, i) => (column && value[i] ? [[column, value[i]]] : []));
    return { value: Object.fromEntries(entries), origin };
  });
  return plainTimes(rows);
}

/**
 * Reads a table, whichever its separator. Rows above the header are titles, and are skipped.
 *
 * @param isHeader - Whether a row that names these columns is the header.
 * @param bare - The columns of a table that has no header. The last is a time.
 * @returns Nothing if the text is no such table.
 */
export function csvRows(
  text: string,
  source: string,
  isHeader: (columns: readonly (string | undefined)[]) => boolean,
  bare: string[],
): Located<Row>[] | undefined {
  let headless: Cells[] | undefined;
  // In a typed table a space follows each comma. It must be part of the separator for a quote after it to open a cell.
  for (const delimiter of text.includes(', "') ? [', ', ...DELIMITERS] : DELIMITERS) {
    const rows = split(text, delimiter, source);
    const at = rows.findIndex(({ value }) => isHeader(value.map(columnOf)));
    if (at >= 0) {
      const header = rows[at];
      const columns = header.value.map(columnOf);
      const repeated = columns.find((column, i) => column && columns.indexOf(column) !== i);
      if (repeated) throw new VtgError('BAD_INPUT', `${header.origin}: two columns give the ${repeated}.`);
      const body = rows.slice(at + 1).filter(({ value }) => value.join() !== header.value.join());
      return toRows(body, columns);
    }
    const first = rows[0]?.value ?? [];
    if (first.length === bare.length && /^\d[\d.,:]*$/.test(first[bare.length - 1])) headless ??= rows;
  }
  return headless && toRows(headless, bare);
}
