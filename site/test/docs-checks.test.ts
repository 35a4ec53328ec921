// The site's build, on a toy library that has each fault that it should name.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../test/scratch.js';
import { wrongGuideDefaults } from '../api/guide-defaults.mjs';
import { readApi } from '../api/read.mjs';
import { wrongDefaults } from '../api/stated-defaults.mjs';
import { MARKDOWN_PAGES, ROOT } from '../entries.mjs';
import { commandsGuide } from '../generated/commands.mjs';
import { staleGuides } from '../generated/guides.mjs';
import { layersGuide } from '../generated/layers.mjs';
import { unlistedGuides } from '../pages/guides.mjs';
import { writePages } from '../pages/write.mjs';
import { findRepository } from '../repository.mjs';

const EQUATION = '\n * ```math\n * y = x^2\n * ```';
const EXAMPLE = '\n * @example\n * new Good();';

const LIBRARY = `
/** The base. */
export class Module {}
/** Complete. It has two sentences.${EQUATION}${EXAMPLE}\n */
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

const SIZE = 2 * 3;
/** Of a layer. */
export interface LayerOptions {
  /** Right here. Default 8. */
  heads?: number;
  /** Default 5. */
  size?: number;
  /** \`crop\`, the default, or \`stretch\`. */
  fit?: string;
  /** Default 1,000. */
  limit?: number;
  /** Default 3. */
  lost?: number;
  /** Default: \`size\`. */
  outer?: number;
  /** Default true. */
  dropout?: boolean;
  /** It states none. */
  quiet?: number;
}
/** Uses them. */
export function layer(options: LayerOptions) {
  const { heads = 8, size = SIZE, outer = heads, quiet = 7 } = options;
  return [size, outer, quiet, options.fit ?? 'stretch', { limit: 1000, dropout: false, ...options }];
}
/** Of a model, which has its own default. */
export interface ModelOptions extends Pick<LayerOptions, 'heads'> {}
const MODEL_DEFAULTS: Required<ModelOptions> = { heads: 4 };
/** A function that has the name of an option. */
export function dropout() {}
`;

const GUIDE = `# A title

![A dot](images/dot.svg) \`Good\`, \`layer()\`, \`LayerOptions.heads\`, \`@vtg/toy\`, \`dropout\`, \`Absent\` and [\`Vague\`](#a-title).

| \`model.\` | Default | Meaning |
| --- | --- | --- |
| \`size\`, \`limit\` | 6, 100 | |
| \`dropout\` | false | |

## The equations

| Eq. | Code |
| --- | --- |
| 6–7 | \`Good\`, \`dropout\` |
`;

const root = folderWith({
  'package.json': '{ "name": "workspace" }',
  'tsconfig.json': '{ "compilerOptions": { "types": [], "lib": ["ES5"] } }',
  'README.md': '# Front\n\n[Guide](docs/guide.md#a-title), [code](toy/package.json)\n\n```sh\ngit clone REPO\n```',
  'docs/guide.md': GUIDE,
  'docs/images/dot.svg': '<svg/>',
  'toy/package.json': '{ "name": "@vtg/toy" }',
  'toy/index.ts': LIBRARY,
});
const { api, problems } = await readApi(root, [{ name: '@vtg/toy', source: join(root, 'toy/index.ts') }]);

function written(repository?) {
  const out = folderWith();
  const site = writePages({ root, guides: ['README.md', 'docs/guide.md'], api, repository, out });
  return { ...site, page: (path: string): string => readFileSync(join(out, path), 'utf8') };
}

test('each fault of the doc comments is named, and no more', () => {
  expect([...problems, ...written().problems]).toEqual([
    '@vtg/toy has no @packageDocumentation comment.',
    'Vague of @vtg/toy has no equation.',
    'Unshown of @vtg/toy has no example.',
    'silent of @vtg/toy has no doc comment.',
    'Heir of @vtg/toy has no doc comment.',
    expect.stringMatching(/^Hidden, .* not included/),
    expect.stringMatching(/link to "nothing"/),
    expect.stringMatching(/^A broken equation: .*nonsense/),
  ]);
});

describe('defaults', () => {
  test('each wrong one in a comment is named, also where only its heir makes it wrong', () => {
    expect(wrongDefaults(api).map((fault) => fault.replace(/toy\/index.ts:\d+/, 'it'))).toEqual([
      'size of LayerOptions is said to default to 5, but it gives it SIZE.',
      "fit of LayerOptions is said to default to `crop`, but it gives it 'stretch'.",
      expect.stringMatching(/^lost of LayerOptions is said to default to 3, but the code has no such default/),
      'outer of LayerOptions is said to default to `size`, but it gives it heads.',
      'dropout of LayerOptions is said to default to true, but it gives it false.',
      'heads of ModelOptions is said to default to 8, but it gives it 4.',
    ]);
  });

  test("a wrong one in a guide's table is named", () => {
    expect(wrongGuideDefaults(root, ['docs/guide.md'], api)).toEqual([
      expect.stringMatching(/^docs\/guide.md says that limit defaults to 100, but toy\/index.ts:\d+ gives it 1000\.$/),
    ]);
  });

  test('one that no comment states is shown from the code', () => {
    expect(written().page('reference/toy/functions/layer.html')).toMatch(
      />quiet<.*\n<td data-label="Default"><code[^>]*>7</,
    );
  });
});

describe('links', () => {
  const { page } = written();
  const linksOf = (html) => [...html.matchAll(/<a href="\.\.\/reference\/toy\/([^"]*)"><code/g)].map(([, url]) => url);

  test('public names lead to the reference, but not an option that only shares a name with one', () => {
    expect(linksOf(page('guides/guide.html'))).toEqual([
      'classes/Good.html',
      'functions/layer.html',
      'types/LayerOptions.html#member-heads',
      'index.html',
      'classes/Good.html',
      'functions/dropout.html',
    ]);
  });

  test("a layer shows its equation, and leads back to the guide's", () => {
    expect(page('reference/toy/classes/Good.html')).toContain('class="katex-display"');
    expect(page('reference/toy/classes/Good.html')).toContain('guides/guide.html#eq-6-7">A title: Eq. 6–7</a>');
    expect(page('guides/guide.html')).toContain('<tr id="eq-6-7">');
  });

  test('a name that two packages export leads to the one that the page is about, and only that one leads back', () => {
    const twins = [api[0], { ...api[0], name: '@vtg/other' }];
    const folder = folderWith({
      'a.md': '# A\n\n`@vtg/toy` has `Good`.',
      'b.md': "# B\n\n```js\nimport { Good } from '@vtg/other';\n```",
    });
    const out = folderWith();
    writePages({ root: folder, guides: ['a.md', 'b.md'], api: twins, out });
    const bodyOf = (path) => /<main.*<\/main>/s.exec(readFileSync(join(out, path), 'utf8'))[0];
    for (const [guide, entry] of [
      ['a', 'toy'],
      ['b', 'other'],
    ]) {
      const good = `reference/${entry}/classes/Good.html`;
      expect(bodyOf(`guides/${guide}.html`)).toContain(good);
      expect(bodyOf(`reference/${entry}/classes/Vague.html`)).toContain(good);
      expect(bodyOf(good).match(/guides\/\w+\.html/g)).toEqual([`guides/${guide}.html`]);
    }
  });

  test('a guide that the navigation lacks is named, and is listed last, with its picture', () => {
    expect(unlistedGuides(root, ['README.md', 'docs/guide.md'])).toEqual([
      "docs/guide.md is not in the sidebar. Add 'guide' to site/navigation.mjs.",
    ]);
    expect(page('index.html')).toContain('<p>More</p><ul><li><a href="guides/guide.html">A title</a>');
    expect(page('media/docs/images/dot.svg')).toBe('<svg/>');
  });

  test('a file of the repository is a link if its address is known, and a path if not', () => {
    expect(page('index.html')).toMatch(
      /<a href="guides\/guide.html#a-title">Guide<\/a>, code \(<code>toy\/package.json<\/code>\)/,
    );
    const known = written(findRepository(root, { GITHUB_REPOSITORY: 'a/b', GITHUB_SHA: 'c' })).page('index.html');
    expect(known).toContain('<a href="https://github.com/a/b/blob/c/toy/package.json">code</a>');
    expect(known).toContain('<a href="https://github.com/a/b/blob/c/README.md">');
  });
});

test.each([
  ['https://user:secret@github.com/owner/name.git', 'https://github.com/owner/name'],
  ['git@github.com:owner/name.js.git', 'https://github.com/owner/name.js'],
  ['https://github.com/owner/name', 'https://github.com/owner/name'],
  ['/home/someone/vtg', undefined],
  ['/home/someone/github.com/owner/name', undefined],
  ['https://notgithub.com/owner/name', undefined],
])('the address of a clone of %s', (origin, url) => {
  const clone = folderWith();
  for (const args of [
    ['init', '-q'],
    ['remote', 'add', 'origin', origin],
  ])
    execFileSync('git', args, { cwd: clone });
  expect(findRepository(clone, {})?.url).toBe(url);
});

test.each(MARKDOWN_PAGES)('%s shows no block of code twice', (path) => {
  const blocks = readFileSync(join(ROOT, path), 'utf8').match(/^```.*?^```$/gms) ?? [];
  expect(blocks).toEqual([...new Set(blocks)]);
});

describe('generated guides', () => {
  test('the commands have their usage, and each flag its default', () => {
    const program = new Command('vtg');
    program
      .command('cut')
      .description('cut a <video>')
      .argument('<files...>', 'what to cut')
      .option('--top <n>', 'the most', '5')
      .option('--step <s|ms>', 'as --top does (default: that of the file)')
      .addOption(new Option('--fit <how>', 'the shape').choices(['a', 'b']).conflicts('top'))
      .option('--n <n>', 'short for --set a.b=1e-3, as in "vtg cut --json"')
      .addOption(new Option('--secret').hideHelp())
      .requiredOption('--out <folder>', 'where');
    expect(commandsGuide(program).split('## `vtg cut`')[1].split('\n').filter(Boolean)).toEqual([
      'Cut a \\<video>.',
      '```sh',
      'vtg cut <files...> --out <folder> [flags]',
      '```',
      '| Flag | Default | Meaning |',
      '| --- | --- | --- |',
      '| `<files...>` | required | What to cut. |',
      '| `--out <folder>` | required | Where. |',
      '| `--top <n>` | `5` | The most. |',
      '| `--step <s\\|ms>` | that of the file | As `--top` does. |',
      '| `--fit <how>` |  | The shape. One of `a`, `b`. Not with `--top`. |',
      '| `--n <n>` |  | Short for `--set a.b=1e-3`, as in `vtg cut --json`. |',
    ]);
  });

  test('the layers are the heirs of Module, each with its first sentence', () => {
    expect(layersGuide(api).match(/^\| `.*/gm)).toEqual([
      '| `Good` | Complete. |',
      '| `Unshown` | Never shown. |',
      '| `Vague` | A layer of a layer. |',
    ]);
  });

  test('one that differs from its file, or has none, is out of date', () => {
    const stale = staleGuides(root, { 'docs/guide.md': GUIDE, 'README.md': 'new', 'docs/gone.md': '' });
    expect(stale.map((problem) => problem.split(' ')[0])).toEqual(['README.md', 'docs/gone.md']);
  });
});
