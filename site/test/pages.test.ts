// What the built pages hold. browser/site.test.ts has what they do.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { createProgram } from '../../packages/pipeline/dist/cli.js';
import { folderWith } from '../../test/scratch.js';
import { API_FILE, DIST, MARKDOWN_PAGES, ROOT } from '../entries.mjs';
import { writePages } from '../pages/write.mjs';
import { findRepository } from '../repository.mjs';
import { widePages } from '../widths.mjs';
import { all, filesOf, mainOf, optionsOn, PAGES, pageOf, targetOf, textOf } from './built-site.js';

const api = JSON.parse(readFileSync(API_FILE, 'utf8'));
const items = api.flatMap((entry) => entry.items);
const layers = items.filter(({ isLayer }) => isLayer);
const guides = PAGES.filter((path) => !path.startsWith('reference/'));
const isInside = (node, names) => node && (names.includes(node.name) || isInside(node.parent, names));

describe('the guides and the reference lead to each other', () => {
  test('each name of a class, a type or a function of several words is a link to its page', () => {
    const names = new Set(items.map(({ name }) => name).filter((name) => /[A-Z]/.test(name)));
    const mentions = guides.flatMap((path) =>
      all(mainOf(path), 'code')
        .filter((code) => names.has(textOf(code)) && !isInside(code, ['pre', 'h1', 'h2', 'h3', 'h4']))
        .map((code) => ({
          path,
          name: textOf(code),
          link: code.parent.name === 'a' && targetOf(path, code.parent),
          code,
        })),
    );
    expect(mentions.filter(({ name, link }) => link === pageOf(name)).length).toBeGreaterThan(200);
    // An author's own link stays.
    expect(mentions.filter(({ code }) => !isInside(code, ['a'])).map(({ path, name }) => `${path} ${name}`)).toEqual(
      [],
    );
  });

  test.each(['f2g', 'hero'])('each layer of %s leads to a row of equations that names it', (name) => {
    const rows = all(mainOf(`guides/${name}.html`), 'tr');
    const own = layers.filter((layer) => pageOf(layer.name).startsWith(`reference/${name}/`));
    const isTied = (layer) => {
      const path = pageOf(layer.name);
      const targets = all(mainOf(path), '.paper')
        .flatMap((line) => all(line, 'a'))
        .map((link) => targetOf(path, link));
      return rows.some(
        (row) => targets.includes(`guides/${name}.html#${row.attribs.id}`) && textOf(row).includes(layer.name),
      );
    };
    expect(own.length).toBeGreaterThan(5);
    expect(own.filter((layer) => !isTied(layer)).map((layer) => layer.name)).toEqual([]);
  });

  test('the list of layers leads to every layer, which shows its equation', () => {
    const targets = all(mainOf('guides/layers.html'), 'a').map((link) => targetOf('guides/layers.html', link));
    expect(targets).toEqual(expect.arrayContaining(layers.map(({ name }) => pageOf(name))));
    expect(layers.filter(({ name }) => all(mainOf(pageOf(name)), '.equation').length === 0)).toEqual([]);
  });

  test('the command reference has every flag under its command, and guides lead to it', () => {
    const sections = readFileSync(join(DIST, 'guides/commands.html'), 'utf8').split('<h2 ');
    for (const command of createProgram().commands) {
      const section = sections.find((each) => each.startsWith(`id="vtg-${command.name()}"`));
      for (const { long } of command.options.filter(({ hidden }) => !hidden)) expect(section).toContain(long);
    }
    expect(readFileSync(join(DIST, 'guides/find.html'), 'utf8')).toContain('guides/commands.html#vtg-');
  });
});

describe('the reference', () => {
  test('a class that takes options shows them first, and what it inherits after its own methods', () => {
    const takers = items.filter(
      ({ kind, signatures }) => kind === 'class' && signatures[0]?.parameters.some(({ type }) => /Options/.test(type)),
    );
    expect(takers.length).toBeGreaterThan(30);
    for (const { name } of takers) {
      const headings = all(mainOf(pageOf(name)), 'h2').map(textOf);
      expect(headings[0], name).toBe('Options');
      expect(Object.keys(optionsOn(pageOf(name))), name).not.toEqual([]);
    }
    const hero = mainOf(pageOf('Hero'));
    expect(all(hero, 'h2').map(textOf)).toEqual([
      'Options',
      'Example',
      'Methods',
      'Properties',
      'Inherited',
      'In the guides',
    ]);
    expect(all(hero, 'h3').map(textOf)[0]).toBe('forward');
    expect(all(hero, 'h3').map(textOf)).not.toContain('dispose');
    expect(optionsOn(pageOf('Hero'))).toMatchObject({ videoDim: { shown: 'required' }, heads: { type: 'number' } });
  });

  test('a module has a summary, and lists each of its names in a group, with a summary', () => {
    for (const entry of api) {
      const main = mainOf(pageOf(entry.items[0].name).replace(/\w+\/\w+\.html$/, 'index.html'));
      expect(all(main, 'dt').map(textOf).sort()).toEqual(entry.items.map(({ name }) => name).sort());
      expect([all(main, 'p')[0], ...all(main, 'h2'), ...all(main, 'dd')].map(textOf)).not.toContain('');
    }
    expect(all(mainOf('reference/core/index.html'), 'h2').map(textOf)).toEqual(
      expect.arrayContaining(['Standard layers', 'Ops', 'Training']),
    );
  });

  test('a parameter with no comment shows the summary of its type', () => {
    const [source] = all(mainOf(pageOf('Finder')), 'tr').filter((row) => textOf(row).startsWith('source Source'));
    const { text } = items.find(({ name }) => name === 'Source');
    expect(textOf(all(source, 'td').at(-1)).slice(0, 15)).toBe(text.slice(0, 15));
  });

  test('a score has a signature and its options', () => {
    const [signature] = all(mainOf(pageOf('recall')), '.declaration').map(textOf);
    expect(signature).toBe('function recall(items: Iterable<Retrieval>, options?: RecallOptions): number');
    expect(optionsOn(pageOf('recall'))['options.threshold']).toEqual({ type: 'number', shown: '0.5' });
    expect(textOf(all(mainOf(pageOf('meanIou')), '.declaration')[0])).toBe(
      'function meanIou(items: Iterable<Retrieval>): number',
    );
  });
});

describe("the repository's address", () => {
  function build(repository) {
    const out = folderWith();
    const { pages } = writePages({ root: ROOT, guides: MARKDOWN_PAGES, api, repository, out });
    return { out, texts: new Map(pages.map((path) => [path, readFileSync(join(out, path), 'utf8')])) };
  }
  const local = build(undefined);
  const published = build(findRepository(ROOT, { GITHUB_REPOSITORY: 'owner/name', GITHUB_SHA: 'abc' }));
  const having = ({ texts }, pattern) => [...texts].filter(([, text]) => pattern.test(text)).map(([path]) => path);

  test('with or without it, no link is left as Markdown or leads to the disk', () => {
    for (const site of [local, published])
      expect(
        having(site, /\]\((file:|https?:|api:|\.\.\/|[\w/-]+\.md)|(href|src)="(file:|@|api:|\/|undefined)/),
      ).toEqual([]);
  });

  test('without it, a place in the source is text', () => {
    expect(having(local, /Defined in <a|>GitHub</)).toEqual([]);
    expect(local.texts.get(pageOf('Hero'))).toMatch(/Defined in packages\/hero\/src\/hero\.ts:\d+</);
  });

  test('with it, every page shows it, REPO is filled in, and each link into it names a line of the definition', () => {
    expect(having(published, /href="https:\/\/github.com\/owner\/name"/)).toEqual([...published.texts.keys()]);
    expect(having(published, /\bREPO\b/)).toEqual([]);
    expect(published.texts.get('guides/install.html')).toContain('git+https://github.com/owner/name.git');
    for (const { name } of items) {
      const [, file, line] = /Defined in <a href="https:\/\/github.com\/owner\/name\/blob\/abc\/(.*?)#L(\d+)"/.exec(
        published.texts.get(pageOf(name)),
      );
      expect(readFileSync(join(ROOT, file), 'utf8').split('\n')[line - 1]).toContain(name);
    }
  });

  test("no file of any build holds the builder's paths", () => {
    const paths = [
      join(ROOT, 'packages'),
      join(ROOT, 'docs'),
      join(ROOT, 'site'),
      join(ROOT, 'node_modules'),
      pathToFileURL(ROOT).href,
      join(homedir(), '.cache'),
    ];
    for (const folder of [DIST, local.out, published.out]) {
      const telling = filesOf(folder).filter((file) => {
        const bytes = readFileSync(join(folder, file));
        return paths.some((path) => bytes.includes(path));
      });
      expect(telling).toEqual([]);
    }
  });
});

describe('widths', () => {
  test('the build names a page that is wider than a phone, and a table of options that is cut off', async () => {
    const long = 'x'.repeat(200);
    const root = folderWith({
      'README.md': `# Fits\n\n\`${long}\`\n\n\`\`\`js\n${long}\n\`\`\`\n\n| a | b |\n| - | - |\n| ${long} | 1 |`,
      'wide.md': '# Wide\n\n<div style="width: 500px">Too wide</div>',
      'cut.md': '# Cut\n\n| Option | Default |\n| - | - |\n| <div style="width: 500px">a</div> | 1 |',
    });
    const out = folderWith();
    const { pages } = writePages({ root, guides: ['README.md', 'wide.md', 'cut.md'], api: [], out });
    expect(await widePages(out, pages)).toEqual([
      'guides/wide.html is 516 pixels wide on a screen of 390, at "Too wide".',
      expect.stringMatching(/^guides\/cut.html cuts off the table "Option Default/),
    ]);
  });

  test('on a desktop too, no guide is too wide or cuts off a table of prose', async () => {
    expect(await widePages(DIST, guides, [1280])).toEqual([]);
  });
});
