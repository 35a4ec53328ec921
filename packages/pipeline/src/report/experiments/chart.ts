import { html, type Markup } from '../page/html.js';
import { printable } from '../printable.js';
import { roundStep, scaleFor, withoutSpikes } from './scale.js';
import { mean } from './statistics.js';
import { lineClass } from './style.js';

export type Point = readonly [x: number, y: number];

/** One run's curve. */
export interface Line {
  /** The number of its colour. */
  readonly series: number;
  readonly isBlind: boolean;
  readonly label: string;
  /** At least one, all finite, in the order of x. */
  readonly points: readonly Point[];
  /** The x of a point that gets a dot. */
  readonly marked?: number;
}

export interface Chart {
  readonly title: string;
  /** What x counts. */
  readonly unit: 'epoch' | 'update';
  readonly lines: readonly Line[];
  /** Whether values that span orders of magnitude get a logarithmic axis. */
  readonly prefersLogarithm?: boolean;
}

/** The width and height of the drawing, which the page stretches. */
const SIZE = 1000;
const MOST_POINTS = 150;

/** The means of at most {@link MOST_POINTS} runs of neighbours. */
function thinned(points: readonly Point[]): Point[] {
  const run = Math.ceil(points.length / MOST_POINTS);
  return Array.from({ length: Math.ceil(points.length / run) }, (_, at) => {
    const part = points.slice(at * run, (at + 1) * run);
    return [part[part.length - 1][0], mean(part.map(([, y]) => y))];
  });
}

/** Writes numbers in one notation: with exponents if any is very small or very large. */
function labelled(values: readonly number[]): string[] {
  const hasExtreme = values.map(Math.abs).some((size) => size >= 1e6 || (size > 0 && size < 1e-3));
  const format = new Intl.NumberFormat('en', {
    notation: hasExtreme ? 'scientific' : 'standard',
    maximumSignificantDigits: 7,
  });
  return values.map((value) => (value === 0 ? '0' : format.format(value).toLowerCase()));
}

const percent = (share: number): string => `${Number((100 * share).toFixed(2))}%`;

function horizontalTicks(last: number): Markup[] {
  const step = Math.max(roundStep(last / 4), 1);
  const ticks = Array.from({ length: Math.floor(last / step) + 1 }, (_, at) => at * step);
  return labelled(ticks).map(
    (label, at) => html`<span class="x" style="left:${percent(ticks[at] / last)}">${label}</span>`,
  );
}

/** Names the value that lies farthest outside the axis, if any does. */
function cutNote(values: readonly number[], ticks: readonly number[]): string | undefined {
  const [bottom, top] = [ticks[0], ticks[ticks.length - 1]];
  const excess = (value: number): number => Math.max(value - top, bottom - value);
  const farthest = values.reduce((a, b) => (excess(b) > excess(a) ? b : a));
  if (excess(farthest) <= 1e-3 * (top - bottom)) return undefined;
  return `a spike to ${labelled([Number(farthest.toPrecision(2))])} is cut off`;
}

/** Curves over one pair of axes. The labels are HTML, so that they keep their size on any screen. */
export function drawChart({ title, unit, lines, prefersLogarithm = false }: Chart): Markup {
  const curves = lines.map(({ points }) => thinned(points));
  const values = curves.map((points) => points.map(([, y]) => y));
  const scale = scaleFor(unit === 'update' ? values.flatMap(withoutSpikes) : values.flat(), prefersLogarithm);
  const last = Math.max(...curves.map((points) => points[points.length - 1][0]));
  const place = ([x, y]: Point): string => {
    const height = Math.min(Math.max(scale.share(y) || 0, 0), 1);
    return `${Math.round((SIZE * x) / last)},${Math.round(SIZE * (1 - height))}`;
  };
  const drawn = lines.map((line, at) => {
    const dot = line.points.length === 1 ? line.points[0] : line.points.find(([x]) => x === line.marked);
    return html`<g class="${lineClass(line.series, line.isBlind)}"><title>${printable(line.label)}</title>
<polyline points="${curves[at].map(place).join(' ')}"/>${dot && html`<path d="M${place(dot)}h0"/>`}</g>`;
  });
  const levels = labelled(scale.ticks).map(
    (label, at) => html`<span class="y" style="bottom:${percent(scale.share(scale.ticks[at]))}">${label}</span>`,
  );
  const notes = [`by ${unit}`, scale.isLogarithmic && 'log scale', cutNote(values.flat(), scale.ticks)];
  return html`<figure><figcaption><b>${printable(title)}</b> <span class="note">${notes.filter(Boolean).join(', ')}</span></figcaption>
<div class="plot">${levels}${horizontalTicks(last)}
<svg viewBox="0 0 ${SIZE} ${SIZE}" preserveAspectRatio="none" role="img" aria-label="${printable(title)} by ${unit}">${drawn}</svg>
</div></figure>`;
}
