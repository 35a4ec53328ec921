import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The built site. */
export const DIST = join(ROOT, 'site/dist');

/** The API as the last build read it. The tests write further sites from it. */
export const API_FILE = join(ROOT, '.cache/site/api.json');

const EXPORTED = readdirSync(join(ROOT, 'packages')).flatMap((folder) => {
  const manifest = JSON.parse(readFileSync(join(ROOT, 'packages', folder, 'package.json'), 'utf8'));
  return Object.entries(manifest.exports)
    .filter(([, target]) => target.import)
    .map(([path, target]) => ({
      name: manifest.name + path.slice(1),
      source: join(ROOT, 'packages', folder, 'src', `${basename(target.import.default, '.js')}.ts`),
    }));
});

/** What an app can import, by each package's `exports`: a `name` such as `@vtg/core/node`, and its `source` file. */
export const ENTRIES = EXPORTED.filter(({ name }) => !name.endsWith('/internal'));

/** The guides, by their paths from the root. */
export const GUIDES = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

/** The Markdown files that are pages of the site. */
export const MARKDOWN_PAGES = ['README.md', ...GUIDES, 'CHANGELOG.md'];

/** Compiler paths that lead each entry's name to its source. */
export const PATHS = Object.fromEntries(EXPORTED.map(({ name, source }) => [name, [source]]));
