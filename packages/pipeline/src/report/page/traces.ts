import type { Trace } from '@vtg/core';
import { printable } from '../printable.js';
import { curve } from './curve.js';
import { html, type Markup } from './html.js';

const MOST_COLUMNS = 400;
const MOST_ROWS = 64;
/** A map of more rows has no room for their names. */
const MOST_NAMED_ROWS = 24;
const SHADES = 16;

interface Drawn {
  readonly picture: Markup;
  /** Says how to read the picture. */
  readonly legend: string;
}

const figure = (value: number): string => String(Number(value.toPrecision(3)));

/** The least and the greatest of the finite values. */
function rangeOf(values: readonly number[]): [number, number] {
  const finite = values.filter(Number.isFinite);
  return [finite.reduce((a, b) => Math.min(a, b), Infinity), finite.reduce((a, b) => Math.max(a, b), -Infinity)];
}

const shareOf = (value: number, [least, most]: readonly number[]): number => (value - least) / (most - least);

/** Each row's shades from 0 up. A row starts from zero if it can, so that one that is almost even also looks even. */
function shadesOf(row: readonly number[]): number[] {
  const [least, most] = rangeOf(row);
  const range = [Math.min(least, 0), most];
  return row.map((value) => (Number.isFinite(value) && Math.round(SHADES * shareOf(value, range))) || 0);
}

/** The greatest value of each block of `height` rows and `width` columns. */
function thinned(rows: readonly (readonly number[])[], height: number, width: number): number[][] {
  const blocks = Array.from({ length: Math.ceil(rows.length / height) }, (): number[] => []);
  for (const [y, row] of rows.entries()) {
    const block = blocks[Math.floor(y / height)];
    for (const [x, value] of row.entries()) {
      const at = Math.floor(x / width);
      block[at] = Math.max(block[at] ?? 0, value);
    }
  }
  return blocks;
}

/** One path for each shade, made of a stroke for each run of cells. */
function strokes(cells: readonly (readonly number[])[]): Markup[] {
  const paths = new Array<string>(SHADES + 1).fill('');
  for (const [y, row] of cells.entries()) {
    for (let first = 0, after = 1; first < row.length; after++) {
      if (row[after] === row[first]) continue;
      paths[row[first]] += `M${first} ${y}.5h${after - first}`;
      first = after;
    }
  }
  return paths.flatMap((path, shade) => (shade && path ? html`<path opacity="${shade / SHADES}" d="${path}"/>` : []));
}

function heatMap(rows: readonly (readonly number[])[], { name, step, labels }: Trace, duration: number): Drawn {
  const height = Math.ceil(rows.length / MOST_ROWS);
  const width = Math.ceil(Math.max(rows[0].length, 1) / MOST_COLUMNS);
  const cells = thinned(rows.map(shadesOf), height, width);
  const isNamed = rows.length <= MOST_NAMED_ROWS;
  const names =
    isNamed && rows.map((_, at) => html`<li><span dir="auto">${printable(labels?.[at] ?? `${at}`)}</span></li>`);
  const merged = height > 1 ? ` A line shows the highest of ${height} rows.` : '';
  const picture = html`<div class="map${isNamed && ' named'}" style="--rows:${cells.length}">
<svg viewBox="0 0 ${Number((duration / (step * width)).toFixed(3))} ${cells.length}" preserveAspectRatio="none" role="img"
aria-label="${printable(name)}: a map of ${rows.length} rows over time">${strokes(cells)}</svg>
${names && html`<ol>${names}</ol>`}</div>`;
  return { picture, legend: `Colour is strongest at each row's highest value.${merged}` };
}

function line(row: readonly number[], { name, step }: Trace, duration: number): Drawn {
  const range = rangeOf(row);
  const [least, most] = range;
  const scores = row.map((value) => (least === most ? 0.5 : shareOf(value, range)));
  const extent = least === most ? `Always ${figure(least)}.` : `From ${figure(least)} to ${figure(most)}.`;
  return {
    picture: curve({ step, scores }, duration, `${printable(name)} over time`),
    legend: least <= most ? extent : '',
  };
}

/** A curve or a map from inside a model, over the whole video. The timeline's `bands` and `axis` are repeated with it. */
export function tracePlot(trace: Trace, duration: number, { bands, axis }: { bands: Markup[]; axis: Markup }): Markup {
  const rows = trace.rows.map((row) => Array.from(row));
  if (!(trace.step > 0) || rows.length === 0 || rows.some(({ length }) => length !== rows[0].length))
    throw new RangeError(`reportPage: the trace "${trace.name}" needs a step above 0, and rows of one length.`);
  const missing = rows.reduce((sum, row) => sum + row.filter((value) => !Number.isFinite(value)).length, 0);
  const { picture, legend } = rows.length === 1 ? line(rows[0], trace, duration) : heatMap(rows, trace, duration);
  const notes = [trace.note, legend, missing > 0 && `Values that are missing or not finite: ${missing}.`].filter(
    Boolean,
  );
  return html`<figure class="trace">
<figcaption><b dir="auto">${printable(trace.name)}</b><p class="note" dir="auto">${printable(notes.join(' '))}</p></figcaption>
<div class="plot">${rows.length === 1 && bands}${picture}</div>${axis}
</figure>`;
}
