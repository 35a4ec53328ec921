import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { SECTIONS } from '../navigation.mjs';
import { fromRoot, html, link, raw } from './html.mjs';
import { renderMarkdown } from './markdown.mjs';

const PICTURE = /\.(svg|png|jpe?g|gif|webp)$/;
const UNLISTED = 'More';

/** Reads the guides. It gives `{ path, name, url, title, section, text }` for each, in the order of the sidebar. */
export function readGuides(root, paths) {
  const order = Object.values(SECTIONS).flat();
  const place = ({ name }) => (order.includes(name) ? order.indexOf(name) : order.length);
  const guides = paths.map((path) => {
    const name = posix.basename(path, '.md').toLowerCase();
    const text = readFileSync(join(root, path), 'utf8');
    const title = /^# (.*)/m.exec(text)?.[1].replaceAll('`', '') ?? name;
    if (path === 'README.md') return { path, name, url: 'index.html', title: 'Overview', section: 'Start', text };
    const section = Object.keys(SECTIONS).find((key) => SECTIONS[key].includes(name)) ?? UNLISTED;
    return { path, name, url: `guides/${name}.html`, title, section, text };
  });
  return guides.sort((a, b) => (b.path === 'README.md') - (a.path === 'README.md') || place(a) - place(b));
}

/** Names the guides that have no place in the sidebar. Until they get one, they are listed last. */
export function unlistedGuides(root, paths) {
  const unlisted = readGuides(root, paths).filter(({ section }) => section === UNLISTED);
  return unlisted.map(({ path, name }) => `${path} is not in the sidebar. Add '${name}' to site/navigation.mjs.`);
}

/** A link leads to another guide, to a picture, or into the repository. With no repository it is only a path. */
function resolverOf(guide, { root, guides, repository, pictures }) {
  return (href) => {
    if (/^([a-z]+:|\/\/|#)/.test(href)) return { url: href };
    const [file, anchor] = href.split('#');
    const path = posix.join(posix.dirname(guide.path), decodeURIComponent(file)).replace(/\/$/, '');
    const hash = anchor ? `#${anchor}` : '';
    const other = guides.find((each) => each.path === path);
    if (other) return { url: fromRoot(other.url + hash) };
    if (!PICTURE.test(path)) return { url: repository && repository.files + path + hash, path };
    if (existsSync(join(root, path))) pictures.add(path);
    return { url: fromRoot(`media/${path}`) };
  };
}

function neighbours(guide, guides) {
  const at = guides.indexOf(guide);
  const step = (other, rel, label) =>
    other && html`<a rel="${rel}" href="${fromRoot(other.url)}"><small>${label}</small>${other.title}</a>`;
  return html`<nav class="neighbours" aria-label="Other guides">${step(guides[at - 1], 'prev', 'Previous')}${step(guides[at + 1], 'next', 'Next')}</nav>`;
}

/** The README, with the ways in after its first paragraph. */
function frontPage(body, { guides }) {
  const ways = [
    guides[1] && link(guides[1].url, guides[1].title),
    link('playground/index.html', 'Try it in your browser'),
    link('reference/index.html', 'API reference'),
  ];
  return raw(String(body).replace('</p>', () => String(html`</p><p class="actions" data-unsearched>${ways}</p>`)));
}

/** A guide's page. It notes in `site.mentions` where each export is mentioned, by its page's address. */
export function guidePage(guide, site) {
  const { problems, repository, mentions, guides } = site;
  const names = site.namesIn(guide.text);
  const onMention = ({ url }, place) => mentions.set(url, [...(mentions.get(url) ?? []), { guide, ...place }]);
  const text = repository ? guide.text.replace(/\bREPO\b/g, `${repository.url}.git`) : guide.text;
  const body = renderMarkdown(text, { url: guide.url, names, problems, onMention, resolve: resolverOf(guide, site) });
  const source =
    repository &&
    html`<p class="source" data-unsearched><a href="${repository.files}${guide.path}">This page's source</a></p>`;
  const isFront = guide.url === 'index.html';
  return {
    url: guide.url,
    title: guide.title,
    kind: isFront ? 'front' : 'guide',
    context: guide.section,
    body: html`${isFront ? frontPage(body, site) : body}${source}${neighbours(guide, guides)}`,
  };
}
