import { html, type Markup } from '../page/html.js';
import { printable } from '../printable.js';
import { initsOf, settingsOf } from './experiment.js';
import { seriesName } from './score-table.js';
import type { Series } from './twins.js';

/** The settings in which the experiments differ, and folded away below them, the rest. */
export function settingsTables(all: readonly Series[]): Markup {
  const settings = all.map(({ experiment }) =>
    settingsOf(experiment.runs[0]).set('--init', initsOf(experiment).join(', ')),
  );
  const keys = [...new Set(settings.flatMap((own) => [...own.keys()]))];
  // Models have options of their own, and to lack another model's is no difference.
  const differing = keys.filter((key) => new Set(settings.flatMap((own) => own.get(key) ?? [])).size > 1);
  const headings = all.map((shown) => html`<th>${seriesName(shown)}</th>`);
  const row = (key: string): Markup =>
    html`<tr><th>${printable(key)}</th>${settings.map((own) => html`<td>${printable(own.get(key) ?? '')}</td>`)}</tr>`;
  const table = (shown: readonly string[]): Markup =>
    html`<div class="sheet"><table class="settings"><thead><tr><th>Setting</th>${headings}</tr></thead>
<tbody>${shown.map(row)}</tbody></table></div>`;
  const rest = table(keys.filter((key) => !differing.includes(key)));
  return differing.length > 0
    ? html`${table(differing)}<details><summary>The other settings</summary>${rest}</details>`
    : html`<details><summary>All settings</summary>${rest}</details>`;
}
