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

function nowhere(minScore: number): Markup {
  const reason =
    minScore > 0
      ? html`No moment scores ${minScore} or more. To see the best ones anyway, add <code>--min-score 0</code>.`
      : 'No moment was found, even with no threshold.';
  return html`<section class="nowhere"><h2>Nowhere</h2><p>${reason}</p></section>`;
}

function findings({ minScore, videos }: Report): Markup {
  const isFolder = videos.length > 1;
  const timelines = videos.length > 0 && html`<h2>Timeline${isFolder && 's'}</h2>${videos.map(videoTimeline)}`;
  const cards = videos
    .flatMap(({ name, moments }) => moments.map((moment) => ({ name, moment })))
    .sort((a, b) => a.moment.rank - b.moment.rank)
    .map(({ name, moment }) => momentCard(moment, isFolder ? name : undefined));
  if (cards.length === 0) return html`${nowhere(minScore)}${timelines}`;

  const files = videos.filter(({ moments }) => moments.length > 0).length;
  const where = isFolder && ` in ${files} file${files > 1 ? 's' : ''}`;
  const threshold = minScore > 0 && `, with a score of ${minScore} or more`;
  const summary = html`<p class="summary">${cards.length} moment${cards.length > 1 && 's'}${where}${threshold}</p>`;
  const ranking = html`<h2>Moments</h2><ol class="moments">${cards}</ol>`;
  // A folder's timelines would push the answer off the screen.
  return html`${summary}${isFolder ? [ranking, timelines] : [timelines, ranking]}`;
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
