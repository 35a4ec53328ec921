import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import Slugger from 'github-slugger';
import { Parser } from 'htmlparser2';
import MarkdownIt from 'markdown-it';

/** Markdown as HTML, with the anchors that GitHub gives its headings. */
function asOnGitHub(text) {
  const markdown = new MarkdownIt({ html: true });
  const tokens = markdown.parse(text, {});
  const slugger = new Slugger();
  for (const [at, token] of tokens.entries()) {
    if (token.type !== 'heading_open') continue;
    token.attrSet('id', slugger.slug(tokens[at + 1].children.map(({ content }) => content).join('')));
  }
  return markdown.renderer.render(tokens, markdown.options, {});
}

function readPage(path) {
  const page = { links: new Set(), anchors: new Set() };
  const onattribute = (name, value) => {
    if (name === 'href' || name === 'src') page.links.add(value);
    if (name === 'id') page.anchors.add(value);
  };
  const text = readFileSync(path, 'utf8');
  new Parser({ onattribute }).end(path.endsWith('.md') ? asOnGitHub(text) : text);
  return page;
}

/**
 * The links, pictures and anchors in HTML or Markdown files that lead nowhere, or out of the root. A page may link to a
 * folder only if that has an `index.html`. Other sites are not asked.
 *
 * @param files - Paths from the root.
 */
export function deadLinks(root, files) {
  const pages = new Map();
  const pageAt = (path) => pages.get(path) ?? pages.set(path, readPage(path)).get(path);

  function isAlive(link, from) {
    if (/^([a-z]+:|\/\/)/.test(link)) return true;
    const url = new URL(link, pathToFileURL(from));
    let path = fileURLToPath(url);
    if (relative(root, path).startsWith('..')) return false;
    if (from.endsWith('.html') && statSync(path, { throwIfNoEntry: false })?.isDirectory())
      path = join(path, 'index.html');
    if (!existsSync(path)) return false;
    return !url.hash || !/\.(md|html)$/.test(path) || pageAt(path).anchors.has(decodeURIComponent(url.hash.slice(1)));
  }

  return files.flatMap((file) =>
    [...pageAt(join(root, file)).links]
      .filter((link) => !isAlive(link, join(root, file)))
      .map((link) => `${file} has a dead link: ${link}`),
  );
}

/** The dead links of all the Markdown in a clone, as GitHub shows it. */
export function deadMarkdownLinks(root) {
  const listed = execFileSync('git', ['ls-files', '-zco', '--exclude-standard', '*.md'], {
    cwd: root,
    encoding: 'utf8',
  });
  return deadLinks(
    root,
    listed.split('\0').filter((path) => path && existsSync(join(root, path))),
  );
}
