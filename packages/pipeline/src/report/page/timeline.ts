import type { Moment, Span } from '@vtg/metrics';
import { printable } from '../printable.js';
import { momentLabel } from './card.js';
import { curve } from './curve.js';
import { html, type Markup } from './html.js';
import { lanesOf } from './lanes.js';
import type { RankedVideo } from './report.js';
import { clock, clockSpan, ticks } from './times.js';
import { tracePlot } from './traces.js';

/** The shares of a phone's timeline that a numbered bar and a time take. */
const BAR_SHARE = 0.1;
const TIME_SHARE = 0.18;
/** A phone shows every other frame of a longer strip. */
const PHONE_FRAMES = 8;

function percent(seconds: number, duration: number): string {
  return `${Number(((100 * seconds) / duration || 0).toFixed(3))}%`;
}

/** The style that puts a bar over its span. */
function placed({ start, end }: Span, duration: number, lane = 1): string {
  return `--middle:${percent((start + end) / 2, duration)};--length:${percent(end - start, duration)};--lane:${lane}`;
}

function frames(strip: readonly string[]): Markup {
  const images = strip.map((url) => html`<img src="${url}" alt="">`);
  return html`<div class="strip${strip.length > PHONE_FRAMES && ' dense'}">${images}</div>`;
}

function bands({ moments, duration }: RankedVideo): Markup[] {
  return moments.map(
    (moment) => html`<i class="bar band${moment.closest && ' closest'}" style="${placed(moment, duration)}"></i>`,
  );
}

function plot(video: RankedVideo): Markup {
  const { saliency, duration } = video;
  const scores = saliency && curve(saliency, duration, 'How well the video matches the query over time');
  return html`<div class="plot">${bands(video)}${scores}</div>`;
}

function axis({ duration }: RankedVideo): Markup {
  const labels = ticks(duration)
    .filter((time) => time / duration < 1 - TIME_SHARE / 2)
    .map((time, at) => {
      const isMinor = at % 2 === 1 || time / duration > 1 - TIME_SHARE;
      return html`<span class="tick${isMinor && ' minor'}" style="left:${percent(time, duration)}">${clock(time)}</span>`;
    });
  return html`<div class="axis" aria-hidden="true">${labels}</div>`;
}

function marks({ moments, duration }: RankedVideo): Markup {
  const lanes = lanesOf(moments, duration, BAR_SHARE);
  const links = moments.map((moment, at) => {
    const label = momentLabel(moment);
    return html`<a class="bar mark${moment.closest && ' closest'}" href="#moment-${moment.rank}" style="${placed(moment, duration, lanes[at])}"
title="${label}" aria-label="${label}">${moment.closest ? '?' : moment.rank}</a>`;
  });
  return html`<div class="lanes marks">${links}</div>`;
}

/** The cited units with their IDs, and under them the rest. */
function evidence(pool: readonly Moment[], { moments, duration }: RankedVideo): Markup {
  const cited = new Set(moments.map(({ citation }) => citation?.id));
  const units = pool.map((unit, id) => ({ ...unit, id }));
  const rows = [true, false].map((isCited) => {
    const shown = units.filter(({ id }) => cited.has(id) === isCited);
    const lanes = lanesOf(shown, duration, isCited ? BAR_SHARE : 0);
    const bars = shown.map(
      (unit, at) => html`<span class="bar unit${isCited && ' cited'}"
style="${placed(unit, duration, lanes[at])};--score:${unit.score.toFixed(2)}"
title="Unit ${unit.id}, ${clockSpan(unit)}, score ${unit.score.toFixed(2)}">${isCited && unit.id}</span>`,
    );
    return bars.length > 0 && html`<div class="lanes">${bars}</div>`;
  });
  const key = units.some(({ id }) => cited.has(id)) && '; the cited ones show their ID';
  return html`<div class="pool">
<p class="note">Evidence pool: ${pool.length} candidate span${pool.length > 1 && 's'}${key}</p>${rows}</div>`;
}

/** A video from start to end: its frames, its scores, its moments, F2G's pool and any traces, over one time axis. */
export function videoTimeline(video: RankedVideo): Markup {
  const { name, duration, strip = [], moments, pool = [], traces = [] } = video;
  return html`<section class="timeline">
<header><h3 class="name" dir="auto">${printable(name)}</h3><span class="note">${clock(duration)}</span></header>
${strip.length > 0 && frames(strip)}
${plot(video)}
${axis(video)}
${moments.length > 0 && marks(video)}
${pool.length > 0 && evidence(pool, video)}
${traces.map((trace) => tracePlot(trace, duration, { bands: bands(video), axis: axis(video) }))}
</section>`;
}
