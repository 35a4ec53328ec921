import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { DomUtils, parseDocument } from 'htmlparser2';
import { DIST } from '../entries.mjs';

if (!existsSync(join(DIST, 'index.html')))
  throw new Error('These tests read the built site. Run `pnpm docs:build` first.');

export const filesOf = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) =>
      join(entry.parentPath, entry.name)
        .slice(folder.length + 1)
        .replaceAll(sep, '/'),
    );

/** The pages of the guides and the reference, by their paths in the site. */
export const PAGES = filesOf(DIST).filter((path) => path.endsWith('.html') && !path.startsWith('playground/'));

export const textOf = (node): string => DomUtils.textContent(node).trim();

/** The elements inside `node` that have a tag's name, or a class that is given with a dot. */
export const all = (node, wanted: string) =>
  DomUtils.findAll(
    ({ name, attribs }) => name === wanted || attribs.class?.split(' ').includes(wanted.slice(1)),
    node.children,
  );

/** A page's `main` element. */
export const mainOf = (path: string, folder = DIST) =>
  parseDocument(/<main.*<\/main>/s.exec(readFileSync(join(folder, path), 'utf8'))[0]).firstChild;

/** Where a link on a page leads, from the site's root. */
export const targetOf = (path: string, link): string => posix.join(posix.dirname(path), link.attribs.href);

/** The page of a class, function or type. */
export const pageOf = (name: string) =>
  PAGES.find((path) => path.startsWith('reference/') && path.endsWith(`/${name}.html`));

/** The rows of a page's first table, as `{ name: { type, shown } }`. `shown` is the text of the default. */
export function optionsOn(path: string): Record<string, { type: string; shown?: string }> {
  const [table] = all(mainOf(path), '.fields');
  const rowOf = (row) => {
    const cell = all(row, 'td').find(
      (each) => each.attribs['data-label'] === 'Default' || all(each, '.note').length > 0,
    );
    const name = textOf(all(row, '.name')[0]);
    const shown = cell ? textOf(cell) : name.endsWith('?') ? 'optional' : 'required';
    return [name.replace('?', ''), { type: textOf(all(row, '.type')[0]), shown }];
  };
  return Object.fromEntries(table ? all(all(table, 'tbody')[0], 'tr').map(rowOf) : []);
}
