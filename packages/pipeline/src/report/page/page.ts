import { printable } from '../printable.js';
import { type ScoreFormat, scoreFormat } from '../scores.js';
import { momentCard } from './card.js';
import { folderLine, folderTable } from './folder.js';
import { html, type Markup } from './html.js';
import type { RankedVideo, ReportedVideo, SearchReport } from './report.js';
import { SCRIPT, SCRIPT_HASH } from './script.js';
import { STYLE } from './style.js';
import { videoTimeline } from './timeline.js';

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

const hasThreshold = ({ minScore = 0, calibrated = true }: SearchReport): boolean => calibrated && minScore > 0;

function nowhere(report: SearchReport, hasClosest: boolean, { threshold }: ScoreFormat): Markup {
  const next = hasClosest
    ? 'The closest one is below, and may have nothing to do with the query.'
    : hasThreshold(report) && html`To see the best ones anyway, add <code>--min-score 0</code>.`;
  const reason = hasThreshold(report)
    ? `No moment scores ${threshold} or more.`
    : report.minScore
      ? 'No moment has the score that was asked for.'
      : 'No moment was found, even with no threshold.';
  return html`<section class="nowhere"><h2>Nowhere</h2><p>${reason}${next && html` ${next}`}</p></section>`;
}

function summary(report: SearchReport, count: number, { threshold }: ScoreFormat): Markup {
  const files = report.videos.filter(({ moments }) => moments.length > 0).length;
  const where = hasSeveralFiles(report) && ` in ${files} file${files > 1 ? 's' : ''}`;
  const passing = hasThreshold(report) && `, with a score of ${threshold} or more`;
  const limited = count === report.top && html`. A higher <code>--top</code> may show more.`;
  return html`<p class="summary">${count} moment${count > 1 && 's'}${where}${passing}${limited}</p>`;
}

const hasSeveralFiles = ({ folder, videos }: SearchReport): boolean => folder !== undefined || videos.length > 1;

/** Numbers the moments of all videos by their scores. Of equals, the earlier in the report comes first. */
function withRanks(given: readonly ReportedVideo[]): RankedVideo[] {
  const videos = given.map((video) => ({ ...video, moments: video.moments.map((moment) => ({ ...moment, rank: 0 })) }));
  const ranked = videos.flatMap(({ moments }) => moments).sort((a, b) => b.score - a.score);
  for (const [at, moment] of ranked.entries()) moment.rank = at + 1;
  return videos;
}

function caveats({ calibrated = true, notes = [] }: SearchReport): Markup | false {
  const items = [...(calibrated ? [] : [RANKS_ONLY]), ...notes].map(
    (note) => html`<li class="caveat">${printable(note)}</li>`,
  );
  return items.length > 0 && html`<ul class="caveats">${items}</ul>`;
}

function findings(report: SearchReport): Markup {
  const { folder, minScore = 0 } = report;
  const videos = withRanks(report.videos);
  const isFolder = hasSeveralFiles(report);
  const timelines = videos.length > 0 && html`<h2>Timeline${videos.length > 1 && 's'}</h2>${videos.map(videoTimeline)}`;
  const ranked = videos
    .flatMap(({ name, moments }) => moments.map((moment) => ({ name, moment })))
    .sort((a, b) => a.moment.rank - b.moment.rank);
  const scores = [
    ...ranked.map(({ moment }) => moment.score),
    ...(folder?.searched.flatMap(({ best }) => best ?? []) ?? []),
  ];
  const format = scoreFormat(minScore, scores);
  const isFound = ranked.some(({ moment }) => !moment.closest);
  const answer = isFound ? summary(report, ranked.length, format) : nowhere(report, ranked.length > 0, format);
  const cards = ranked.map(({ name, moment }) => momentCard(moment, format, isFolder ? name : undefined));
  const ranking =
    cards.length > 0 && html`<h2>${isFound ? 'Moments' : 'Closest moment'}</h2><ol class="moments">${cards}</ol>`;
  // A folder's timelines would push the answer off the screen.
  const sections = isFolder ? [ranking, timelines, folder && folderTable(folder, format)] : [timelines, ranking];
  return html`${folder && folderLine(folder)}${answer}${caveats(report)}${sections}`;
}

/**
 * A search as one self-contained HTML page, which makes no request. It is the page of `vtg find --html`.
 *
 * @example
 * const traces = [{ name: 'loudness', step: 10, rows: [[0.1, 0.9, 0.4]] }];
 * const moments = [{ start: 10, end: 20, score: 0.8 }];
 * const page = reportPage({ query: 'a door slams', videos: [{ name: 'hall', duration: 30, moments, traces }] });
 */
export function reportPage(report: SearchReport): string {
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
