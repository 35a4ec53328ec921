// What is around each page's body: the top bar, the sidebar, the list of its sections, and the search dialog.
import { isType, summaryOf } from '../api/catalog.mjs';
import { REFERENCE_URL } from './entries.mjs';
import { breakable, fromRoot, html, link, raw } from './html.mjs';

const ICONS = {
  menu: 'M4 7h16M4 12h16M4 17h16',
  search: 'M16 16l5 5M18 10.5a7.5 7.5 0 1 1-15 0 7.5 7.5 0 0 1 15 0',
  theme: 'M20 14.5A8.5 8.5 0 0 1 9.5 4a8.5 8.5 0 1 0 10.5 10.5z',
};

const icon = (name) => html`<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;

const isReference = ({ url }) => url.startsWith('reference/');

/** The links to a page's sections, if it has several. */
function sectionList({ body }) {
  const headings = [...String(body).matchAll(/<h([23]) id="([^"]*)">(.*?)<a class="permalink"/gs)];
  const items = headings.map(
    ([, level, id, content]) =>
      html`<li class="level-${level}"><a href="#${raw(id)}">${raw(content.replace(/<[^>]*>/g, ''))}</a></li>`,
  );
  return headings.length > 1 && html`<ul class="sections">${items}</ul>`;
}

/** A line of the sidebar. A screen that is too narrow for the outline shows the page's sections under its own line. */
function item(page, url, content) {
  if (url !== page.url) return html`<li>${link(url, content)}</li>`;
  return html`<li><a href="${fromRoot(url)}" aria-current="page">${content}</a>${page.kind !== 'module' && sectionList(page)}</li>`;
}

function guideMenu(page, { guides }) {
  return [...new Set(guides.map(({ section }) => section))].map(
    (section) =>
      html`<p>${section}</p><ul>${guides.filter((guide) => guide.section === section).map(({ url, title }) => item(page, url, title))}</ul>`,
  );
}

/** Every entry, with the page's own opened. Of the types, only the page's own is listed. */
function referenceMenu(page, { catalog }) {
  function group({ title, items }, _, { length }) {
    const listed = items.filter((each) => !isType(each) || each.url === page.url);
    const list = html`<ul>${listed.map(({ url, name }) => item(page, url, breakable(name)))}</ul>`;
    const isOpen = length <= 2 || title === page.item?.group;
    return listed.length > 0 && html`<details${isOpen && raw(' open')}><summary>${title}</summary>${list}</details>`;
  }
  const entry = ({ name, url, groups }) => [
    item(page, url, html`<code>${name}</code>`),
    name === page.context && html`<li>${groups.map(group)}</li>`,
  ];
  return html`<p>API reference</p><ul>${item(page, REFERENCE_URL, 'All modules')}${catalog.entries.map(entry)}</ul>`;
}

function outline(page) {
  const list = sectionList(page);
  return list && html`<nav class="outline" aria-label="On this page"><p>On this page</p>${list}</nav>`;
}

function parts(page, { repository }) {
  const part = (url, title, isCurrent) =>
    html`<a href="${fromRoot(url)}"${isCurrent && raw(' aria-current="true"')}>${title}</a>`;
  return html`<div class="parts">${[
    part('index.html', 'Guides', !isReference(page)),
    part(REFERENCE_URL, 'Reference', isReference(page)),
    part('playground/index.html', 'Playground'),
    repository && html`<a href="${repository.url}" title="${repository.name}">GitHub</a>`,
  ]}</div>`;
}

const SEARCH_DIALOG = html`<dialog class="search" aria-label="Search">
<form method="dialog">${icon('search')}<input type="text" role="combobox" aria-label="Search the documentation" aria-controls="search-results" aria-expanded="false" placeholder="A name, a flag or a few words" autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="go"><button>Close</button></form>
<div id="search-results" role="listbox" aria-label="Results"></div><p role="status"></p>
</dialog>`;

/** The whole document of a page, with its addresses made relative. */
export function layOut(page, site) {
  const description = page.item
    ? summaryOf(page.item.text).replace(/[`[]|\]\(api:.*?\)/g, '')
    : `${page.title}, in the documentation of vtg.`;
  const document = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="description" content="${description}">
<title>${page.kind === 'front' ? 'vtg: video temporal grounding in TypeScript' : `${page.title} · vtg`}</title>
<link rel="icon" href="@/assets/logo.svg">
<link rel="stylesheet" href="@/assets/katex/katex.min.css">
<link rel="stylesheet" href="@/assets/frame.css">
<link rel="stylesheet" href="@/assets/content.css">
<script src="@/assets/page.js"></script>
<script src="@/assets/search.js" defer></script>
</head>
<body>
<header class="top">
<a class="skip" href="#content">Skip to the content</a>
<button type="button" class="menu" popovertarget="sidebar" aria-label="Menu">${icon('menu')}</button>
<a class="logo" href="@/index.html"><img src="@/assets/logo.svg" alt="" width="26" height="26">vtg</a>
<nav aria-label="Site">${parts(page, site)}</nav>
<button type="button" class="open-search">${icon('search')}<span>Search</span><kbd aria-hidden="true">/</kbd></button>
<button type="button" class="theme" aria-label="Switch between the light and the dark theme">${icon('theme')}</button>
</header>
<div class="columns">
<nav id="sidebar" popover aria-label="Pages">${parts(page, site)}${(isReference(page) ? referenceMenu : guideMenu)(page, site)}</nav>
<main id="content" class="${page.kind}-page">${page.body}</main>
${outline(page)}
</div>
<footer>${site.repository ? html`<a href="${site.repository.url}">${site.repository.name}</a>` : link('index.html', 'vtg')} · MIT licence</footer>
${SEARCH_DIALOG}
</body>
</html>
`;
  return String(document).replace(/(?<= (?:href|src)=")@\//g, '../'.repeat(page.url.split('/').length - 1));
}
