import { printable } from '../printable.js';
import { momentCard } from './card.js';
import { html, type Markup } from './html.js';
import type { Report } from './report.js';
import { SCRIPT, SCRIPT_HASH } from './script.js';
import { STYLE } from './style.js';
import { videoTimeline } from './timeline.js';

export type { Report, ReportedMoment, ReportedVideo } from './report.js';

const POLICY = [
  "default-src 'none'",
  'img-src data:',
  'media-src data:',
  "style-src 'unsafe-inline'",
  `script-src '${SCRIPT_HASH}'`,
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** A query of more characters is set in smaller type. */
const LONG_QUERY = 140;

const RANKS_ONLY =
  'This encoder has no calibration, so its scores only rank the moments. They do not say whether the query is there at all.';

/** The threshold as it is shown, if there is one. */
const thresholdOf = ({ minScore, calibrated = true }: Report): number | undefined =>
  calibrated && minScore > 0 ? Number(minScore.toPrecision(3)) : undefined;

function nowhere(report: Report, hasClosest: boolean): Markup {
  const threshold = thresholdOf(report);
  const next = hasClosest
    ? 'The closest one is below, and may have nothing to do with the query.'
    : threshold && html`To see the best ones anyway, add <code>--min-score 0</code>.`;
  const reason = threshold
    ? `No moment scores ${threshold} or more.`
    : report.minScore > 0
      ? 'No moment has the score that was asked for.'
      : 'No moment was found, even with no threshold.';
  return html`<section class="nowhere"><h2>Nowhere</h2><p>${reason}${next && html` ${next}`}</p></section>`;
}

function summary(report: Report, count: number): Markup {
  const files = report.videos.filter(({ moments }) => moments.length > 0).length;
  const where = report.videos.length > 1 && ` in ${files} file${files > 1 ? 's' : ''}`;
  const threshold = thresholdOf(report);
  return html`<p class="summary">${count} moment${count > 1 && 's'}${where}${threshold && `, with a score of ${threshold} or more`}</p>`;
}

function caveats({ calibrated = true, notes = [] }: Report): Markup | false {
  const items = [...(calibrated ? [] : [RANKS_ONLY]), ...notes].map(
    (note) => html`<li class="caveat">${printable(note)}</li>`,
  );
  return items.length > 0 && html`<ul class="caveats">${items}</ul>`;
}

function findings(report: Report): Markup {
  const { videos } = report;
  const isFolder = videos.length > 1;
  const timelines = videos.length > 0 && html`<h2>Timeline${isFolder && 's'}</h2>${videos.map(videoTimeline)}`;
  const ranked = videos
    .flatMap(({ name, moments }) => moments.map((moment) => ({ name, moment })))
    .sort((a, b) => a.moment.rank - b.moment.rank);
  const isFound = ranked.some(({ moment }) => !moment.closest);
  const answer = isFound ? summary(report, ranked.length) : nowhere(report, ranked.length > 0);
  const cards = ranked.map(({ name, moment }) => momentCard(moment, isFolder ? name : undefined));
  const ranking =
    cards.length > 0 && html`<h2>${isFound ? 'Moments' : 'Closest moment'}</h2><ol class="moments">${cards}</ol>`;
  // A folder's timelines would push the answer off the screen.
  return html`${answer}${caveats(report)}${isFolder ? [ranking, timelines] : [timelines, ranking]}`;
}

/** A search as one self-contained HTML page, which makes no request. */
export function reportPage(report: Report): string {
  const { query } = report;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${{ source: POLICY }}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${printable(query)} · vtg find</title>
<link rel="icon" href="data:,">
<style>${{ source: STYLE }}</style>
</head>
<body>
<main>
<p class="note">vtg find</p>
<h1 class="query${query.length > LONG_QUERY && ' long'}" dir="auto">${query}</h1>
${findings(report)}
</main>
<script>${{ source: SCRIPT }}</script>
</body>
</html>
`.source;
}
