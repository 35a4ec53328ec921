import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { catalogOf } from '../api/catalog.mjs';
import { entryPage, referencePage } from './entries.mjs';
import { guidePage, readGuides } from './guides.mjs';
import { itemPage } from './item.mjs';
import { layOut } from './layout.mjs';
import { COMMANDS_URL, nameFinders } from './names.mjs';
import { searchRecords } from './search-records.mjs';

const folderOf = (specifier) => dirname(createRequire(import.meta.url).resolve(specifier));

/** The site asks no other server for anything, so it has its own copy of the equations' fonts and of the search. */
function copyAssets(assets) {
  cpSync(new URL('../theme', import.meta.url), assets, { recursive: true });
  const filter = (path) => !/\.(ttf|woff)$/.test(path);
  for (const name of ['katex.min.css', 'fonts'])
    cpSync(join(folderOf('katex/dist/katex.min.css'), name), join(assets, 'katex', name), { recursive: true, filter });
  cpSync(join(folderOf('minisearch'), '../umd/index.js'), join(assets, 'minisearch.js'));
}

function pagesOf(entry, site) {
  const near = { ...site, names: site.namesIn(entry.name) };
  return [entryPage(entry, near), ...entry.items.map((item) => itemPage(item, near))];
}

/**
 * Writes the guides and the reference to `out`. It gives the `pages`, by their paths in there, and their `problems`.
 *
 * @param site.guides - Markdown files, by their paths from `root`. `README.md` is the front page.
 * @param site.api - What `readApi` gave.
 * @param site.repository - What `findRepository` gave.
 */
export function writePages({ root, guides: paths, api, repository, out }) {
  const [guides, catalog] = [readGuides(root, paths), catalogOf(api)];
  const commands = guides.find(({ url }) => url === COMMANDS_URL)?.text.match(/(?<=^## `?vtg )[\w-]+/gm) ?? [];
  const namesIn = nameFinders(catalog, commands);
  const site = { root, guides, catalog, namesIn, repository, mentions: new Map(), pictures: new Set(), problems: [] };
  // The guides come first, since an item's page lists where they mention it.
  const pages = [
    ...guides.map((guide) => guidePage(guide, site)),
    referencePage({ ...site, names: namesIn('') }),
    ...catalog.entries.flatMap((entry) => pagesOf(entry, site)),
  ];

  for (const page of pages) {
    mkdirSync(dirname(join(out, page.url)), { recursive: true });
    writeFileSync(join(out, page.url), layOut(page, site));
  }
  for (const path of site.pictures) cpSync(join(root, path), join(out, 'media', path));
  copyAssets(join(out, 'assets'));
  // As a script, and not as JSON, it also loads in a page that is opened from the disk.
  writeFileSync(
    join(out, 'assets/search-records.js'),
    `window.searchRecords = ${JSON.stringify(pages.flatMap(searchRecords))};\n`,
  );
  return { pages: pages.map(({ url }) => url), problems: [...new Set(site.problems)] };
}
