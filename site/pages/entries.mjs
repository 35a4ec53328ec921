// The front page of the reference, and the page of each entry.
import { slug } from 'github-slugger';
import { isType, summaryOf } from '../api/catalog.mjs';
import { breakable, heading, html, link } from './html.mjs';
import { commentEnv } from './item.mjs';
import { renderLine, renderMarkdown } from './markdown.mjs';

export const REFERENCE_URL = 'reference/index.html';

/** Names beside their summaries. Each has a page of its own, which is what a search should find. */
function listing(items, env) {
  const row = ({ name, url, text }) =>
    html`<div><dt>${link(url, html`<code>${breakable(name)}</code>`)}</dt><dd>${renderLine(summaryOf(text), env)}</dd></div>`;
  return items.length > 0 && html`<dl class="listing" data-unsearched>${items.map(row)}</dl>`;
}

function groupSection({ title, items }, env) {
  const [types, values] = [items.filter(isType), items.filter((item) => !isType(item))];
  const folded = html`<details data-unsearched><summary>${types.length} ${types.length === 1 ? 'type' : 'types'}</summary>${listing(types, env)}</details>`;
  return [
    heading(2, slug(title), title),
    listing(values, env),
    values.length > 0 && types.length > 0 ? folded : listing(types, env),
  ];
}

export function entryPage({ name, url, text, groups }, site) {
  const env = commentEnv(site, url);
  const body = html`<h1><span class="kind" data-unsearched>module</span> ${name}</h1>
${renderMarkdown(text, env)}${groups.map((group) => groupSection(group, env))}`;
  return { url, title: name, kind: 'module', context: name, body };
}

export function referencePage(site) {
  const env = commentEnv(site, REFERENCE_URL);
  const lists = site.guides.filter(({ name }) => ['layers', 'commands'].includes(name));
  const body = html`<h1>API reference</h1>
<p>Every name that an app can import, by the module that it comes from.</p>
${listing(site.catalog.entries, env)}
<p class="actions" data-unsearched>${lists.map(({ url, title }) => link(url, title))}</p>`;
  return { url: REFERENCE_URL, title: 'API reference', kind: 'module', context: 'Reference', body };
}
