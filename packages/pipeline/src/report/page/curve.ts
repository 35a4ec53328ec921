import { html, type Markup } from './html.js';
import type { ReportedVideo } from './report.js';

type Saliency = NonNullable<ReportedVideo['saliency']>;

const WIDTH = 1000;
const HEIGHT = 100;
const MOST_POINTS = 400;

/** The places of the highest score in each of at most `most` runs of equal length. */
function peaks(scores: readonly number[], most: number): number[] {
  const run = Math.ceil(scores.length / most);
  const places: number[] = [];
  for (let first = 0; first < scores.length; first += run) {
    let best = first;
    for (let at = first; at < Math.min(first + run, scores.length); at++) {
      if (scores[at] > scores[best] || Number.isNaN(scores[best])) best = at;
    }
    places.push(best);
  }
  return places;
}

function scaled(share: number, size: number): number {
  return Number((Math.min(Math.max(share || 0, 0), 1) * size).toFixed(1));
}

/** Scores from 0 to 1 over the whole video, each at the middle of its step. A long curve keeps only its peaks. */
export function curve({ step, scores }: Saliency, duration: number, label: string): Markup {
  if (scores.length === 0) return html``;
  const places = peaks(scores, MOST_POINTS);
  const xs = places.map((at) => scaled(((at + 0.5) * step) / duration, WIDTH));
  const ys = places.map((at) => scaled(1 - scores[at], HEIGHT));
  const right = scaled((scores.length * step) / duration, WIDTH);
  const points = [`0,${ys[0]}`, ...xs.map((x, at) => `${x},${ys[at]}`), `${right},${ys.at(-1)}`].join(' ');
  return html`<svg class="curve" viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" role="img"
aria-label="${label}">
<polygon points="0,${HEIGHT} ${points} ${right},${HEIGHT}"/><polyline points="${points}"/></svg>`;
}
