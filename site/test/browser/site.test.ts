// The built site in a browser, under a sub-path: its search, and its pages on a phone.
import axe from 'axe-core';
import { describe, expect, test } from 'vitest';
import { isFirefox } from '../../../test/browsers.js';
import { DIST } from '../../entries.mjs';
import { pageOf } from '../built-site.js';
import { browse } from './browse.js';

const { url, newPage, foreign } = await browse(DIST);
const { page, requests, errors } = await newPage({ viewport: { width: 390, height: 844 } });

const PAGE_KINDS = [
  'index.html',
  'guides/hero.html',
  'reference/hero/index.html',
  pageOf('MultiheadAttention'),
  pageOf('recall'),
];

describe('search', () => {
  const field = page.getByRole('combobox');

  /** The results as `{ path, text }`. */
  async function search(query) {
    if (!(await field.isVisible())) await page.getByRole('button', { name: 'Search' }).click();
    await field.fill(query);
    await page.getByRole('status').filter({ hasNotText: 'Loading' }).waitFor();
    const results = await page
      .getByRole('option')
      .evaluateAll((links) => links.map(({ href, textContent }) => ({ href, textContent })));
    return results.map(({ href, textContent }) => ({ path: href.slice(url.length), text: textContent }));
  }

  test('loads nothing until it is opened, and then Enter opens the first result, even before it is shown', async () => {
    await page.goto(url + pageOf('Linear'));
    expect(requests.filter((request) => /search-records|minisearch/.test(request.url()))).toEqual([]);
    await page.keyboard.press('/');
    await page.keyboard.type('SGVF');
    await page.keyboard.press('Enter');
    await page.waitForURL(url + pageOf('SemanticGuidedVisualFilter'));
  });

  test.each([
    ['@vtg/hero', 'reference/hero/index.html'],
    ['sgvf', pageOf('SemanticGuidedVisualFilter')],
    ['HEM', pageOf('HierarchicalEmbedding')],
    ['recall', pageOf('recall')],
    ['Linear', pageOf('Linear')],
    ['linear', pageOf('linear')],
    ['createFin', pageOf('createFinder')],
    ['span evidence encoder', pageOf('SpanEvidenceEncoder')],
    ['R1@0.5', 'guides/glossary.html#r105'],
    ['command not found', 'guides/troubleshooting.html#vtg-command-not-found'],
    ['vtg train', 'guides/commands.html#vtg-train'],
    ['how do I train on my own videos', 'guides/find.html#train-it-on-your-own-videos'],
  ])('%s is first answered by %s', async (query, path) => {
    expect((await search(query))[0].path).toBe(path);
  });

  test.each([
    ['QVHighlights', 'QVHighlights'],
    ['ffmpeg', 'ffmpeg'],
    ['R1@0.7', 'R1@0.7'],
    ['--min-score', 'min-score'],
    ['trainer.rate', 'trainer.rate'],
    ['subtitels', 'subtitle'],
  ])('%s finds the text of a guide, and shows it', async (query, shown) => {
    const results = await search(query);
    expect(results.filter(({ path, text }) => path.startsWith('guides/') && text.includes(shown))).not.toEqual([]);
  });

  test('any text is a query, and stays text', async () => {
    for (const query of ['a:b', '*', '(', '\\', '+x^', '~2', 'constructor', '__proto__', '視頻']) await search(query);
    expect(await search('<img src=zzqq onerror=zzqq>')).toEqual([]);
    expect(await page.getByRole('status').textContent()).toBe('Nothing matches “<img src=zzqq onerror=zzqq>”.');
    expect(errors).toEqual([]);
  });

  test('the arrow keys choose another result', async () => {
    const [, second] = await search('ffmpeg');
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
    await page.waitForURL(url + second.path);
  });
});

describe('on a phone', () => {
  test.each(PAGE_KINDS)('%s fits', async (path) => {
    await page.goto(url + path);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  });

  test.each(['guides/hero.html', pageOf('Hero')])(
    "%s shows an option's name, default and meaning at once",
    async (path) => {
      await page.goto(url + path);
      const cells = page.locator('#options ~ .table tr', { hasText: 'maskRate' }).first().locator('td');
      const boxes = await cells.evaluateAll((list) => list.map((cell) => cell.getBoundingClientRect().toJSON()));
      expect(boxes.map(({ left, right, width }) => left >= 0 && right <= 390 && width > 200)).toEqual([
        true,
        true,
        true,
      ]);
      expect(boxes[2].bottom - boxes[0].top).toBeLessThan(150);
    },
  );

  test('Copy shows without a tap, and copies the code alone', async () => {
    const block = page.locator('.code').first();
    const button = block.getByRole('button');
    expect(
      await button.evaluate((each) => each.checkVisibility({ opacityProperty: true, visibilityProperty: true })),
    ).toBe(true);
    await page.evaluate(() => {
      navigator.clipboard.writeText = async (text) => Object.assign(globalThis, { copied: text });
    });
    await button.click();
    await expect.poll(() => button.textContent()).toBe('Copied');
    expect(await page.evaluate(() => globalThis.copied)).toMatch(/^import .*new Hero\(.*\]$/s);
  });

  test("the menu lists the page's sections, closes when one is chosen, and then marks it", async () => {
    const section = page.locator('#sidebar a[href="#methods"]');
    await page.getByRole('button', { name: 'Menu' }).click();
    await section.click();
    await expect.poll(() => section.getAttribute('aria-current')).toBe('location');
    expect(await section.isVisible()).toBe(false);
    const scrolled = await page.evaluate(() => scrollY);
    await page.getByRole('button', { name: 'Search' }).focus();
    expect(await page.evaluate(() => scrollY)).toBe(scrolled);
  });

  test('the menu leads to the playground, and a chosen theme is kept from page to page', async () => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const before = await background();
    await page.getByRole('button', { name: /theme/ }).click();
    await page.getByRole('button', { name: 'Menu' }).click();
    expect(await page.getByRole('link', { name: 'Playground' }).evaluate(({ href }) => href)).toBe(
      `${url}playground/index.html`,
    );
    await page.getByRole('link', { name: 'All modules' }).click();
    await page.waitForURL(`${url}reference/index.html`);
    expect(await background()).not.toBe(before);
  });
});

// The rules are the same in any browser.
test.skipIf(isFirefox).each([
  [390, 'dark'],
  [1280, 'light'],
])('at %d pixels in the %s theme, axe-core finds no fault on any kind of page', async (width, theme) => {
  await page.setViewportSize({ width, height: 844 });
  await page.evaluate((value) => localStorage.setItem('vtg-theme', value), theme);
  const faults = async () => {
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() =>
      globalThis.axe.run({ resultTypes: ['violations'], preload: false }),
    );
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  };
  for (const path of ['index.html', 'reference/hero/index.html', pageOf('MultiheadAttention')]) {
    await page.goto(url + path);
    expect(await faults(), path).toEqual([]);
  }
  await page.keyboard.press('/');
  await page.keyboard.type('ffmpeg');
  await page.getByRole('option').first().waitFor();
  expect(await faults()).toEqual([]);
});

test('no page asks another server for anything, or throws', () => {
  expect([foreign(requests), errors]).toEqual([[], []]);
});
