import { printable } from '../printable.js';
import type { ScoreFormat } from '../scores.js';
import { html, type Markup } from './html.js';
import type { ReportedFolder } from './report.js';
import { clock } from './times.js';

/** A longer list starts folded. */
const MOST_OPEN_FILES = 12;

const files = (count: number): string => `${count} file${count === 1 ? '' : 's'}`;

/** One sentence on what was searched, and what was not. */
export function folderLine({ name, searched, skipped }: ReportedFolder): Markup {
  const seconds = searched.reduce((sum, { duration }) => sum + duration, 0);
  const rest = skipped.length > 0 && html` <a href="#searched">${files(skipped.length)} could not be searched</a>.`;
  return html`<p class="summary">Searched ${files(searched.length)} in <bdi>${printable(name)}</bdi>, ${clock(seconds)} in all.${rest}</p>`;
}

/** Every file of the folder, with its best score or the reason why it has none. */
export function folderTable({ searched, skipped }: ReportedFolder, format: ScoreFormat): Markup {
  const rows = searched.map(
    ({ name, duration, best }) =>
      html`<tr><td dir="auto">${printable(name)}</td><td>${clock(duration)}</td><td>${best === undefined ? 'none' : format.score(best)}</td></tr>`,
  );
  const reasons = skipped.map((reason) => html`<li class="caveat">Not searched: <bdi>${printable(reason)}</bdi></li>`);
  return html`<h2 id="searched">What was searched</h2>
<details${searched.length <= MOST_OPEN_FILES && ' open'}><summary>${files(searched.length)}</summary>
<table><thead><tr><th>File</th><th>Length</th><th>Best score</th></tr></thead><tbody>${rows}</tbody></table></details>
${reasons.length > 0 && html`<ul class="caveats">${reasons}</ul>`}`;
}
