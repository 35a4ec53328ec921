import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../test/scratch.js';
import { deadLinks } from '../links.mjs';
import { buildReference } from '../reference.mjs';

const EQUATION = '\n * ```math\n * y = x^2\n * ```';
const EXAMPLE = '\n * @example\n * new Good();';

const LIBRARY = `
/** The base. */
export class Module {}
/** Complete.${EQUATION}${EXAMPLE}\n */
export class Good extends Module {}
/** A layer of a layer.${EXAMPLE}\n */
export class Vague extends Good {}
/** Never shown.${EQUATION}\n */
export class Unshown extends Module {}
export function silent(): void {}
/** Options. */
export interface Options {}
export interface Heir extends Options {}
interface Hidden {}
/** Points at {@link nothing}, and is $\\nonsense$. */
export function leaky(_: Hidden): void {}
`;

test('the reference names each fault of a library, and no more', async () => {
  const root = folderWith({
    'package.json': '{ "name": "workspace" }',
    'tsconfig.json': '{ "compilerOptions": { "types": [], "lib": ["ES5"] } }',
    'README.md': '# Front\n\n[Guide](docs/guide.md), [code](toy/package.json)',
    'docs/guide.md': '# A title\n\n![A dot](images/dot.svg)',
    'docs/images/dot.svg': '<svg/>',
    'toy/package.json': '{ "name": "@vtg/toy" }',
    'toy/index.ts': LIBRARY,
  });
  const entries = [{ name: '@vtg/toy', source: join(root, 'toy/index.ts') }];
  const out = join(root, 'out');
  const repository = 'https://example.com/';
  const problems = await buildReference({ root, entries, guides: ['docs/guide.md'], out, repository });

  expect(problems).toEqual([
    'Unshown of @vtg/toy has no example.',
    'Vague of @vtg/toy has no equation.',
    'silent of @vtg/toy has no doc comment.',
    'Heir of @vtg/toy has no doc comment.',
    expect.stringMatching(/^Hidden, .* not included/),
    expect.stringMatching(/link to "nothing"/),
    expect.stringMatching(/^A broken equation: .*nonsense/),
  ]);
  const page = (path: string): string => readFileSync(join(out, path), 'utf8');
  expect(page('classes/_vtg_toy.Good.html')).toContain('class="katex-display"');
  expect(page('index.html')).toContain('href="https://example.com/toy/package.json"');
  expect(page('index.html')).toContain('href="documents/A_title.html"');
  expect(deadLinks(out, ['index.html', 'documents/A_title.html'])).toEqual([]);
});

test('dead links in Markdown', () => {
  const alive = ['b.md', 'b.md#vtg-score-v2', 'b.md#again-1', '#top', '../docs', 'https://example.com/x'];
  const dead = ['c.md', 'b.md#nowhere', '#again', '../..'];
  const root = folderWith({
    'docs/a.md': `# Top\n\n${[...alive, ...dead].map((link) => `[x](${link})`).join(' ')} <img src="x.png"> \`[x](code)\``,
    'docs/b.md': '## `vtg score`, v2\n## Again\n## Again',
  });
  expect(deadLinks(root, ['docs/a.md'])).toEqual(
    [...dead, 'x.png'].map((link) => `docs/a.md has a dead link: ${link}`),
  );
});

test('dead links in pages', () => {
  const alive = ['app/', 'app/index.html#here', '#'];
  const dead = ['bare/', 'app/#there', 'gone.html', '/app/'];
  const root = folderWith({
    'index.html': [...alive, ...dead].map((link) => `<a href="${link}"></a>`).join(''),
    'app/index.html': '<p id="here"></p>',
    'bare/file.txt': '',
  });
  expect(deadLinks(root, ['index.html'])).toEqual(dead.map((link) => `index.html has a dead link: ${link}`));
});
