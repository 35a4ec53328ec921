import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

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

/** Compiler paths that lead each entry's name to its source. */
export const PATHS = Object.fromEntries(EXPORTED.map(({ name, source }) => [name, [source]]));
