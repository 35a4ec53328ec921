import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright';

/** The width of a common phone, in pixels. */
const PHONE = 390;

/** Those of a phone and a laptop. */
export const BOTH_WIDTHS = [PHONE, 1280];

/** Runs in the browser. It shows each page's `main` in place of the last, which is far quicker than loading each page. */
async function measure(pages) {
  const base = document.head.appendChild(document.createElement('base'));
  const quote = (element) => `"${element.textContent.trim().replace(/\s+/g, ' ').slice(0, 50)}"`;
  const overflows = (element) => element.scrollWidth > element.clientWidth;
  const problems = [];
  for (const { name, url, content } of pages) {
    base.href = url;
    document.querySelector('main').outerHTML = content;
    for (const details of document.querySelectorAll('main details')) details.open = true;
    await Promise.allSettled([...document.querySelectorAll('main img')].map((image) => image.decode()));
    // Only a layout asks for fonts.
    document.body.getBoundingClientRect();
    await document.fonts.ready;

    const { scrollWidth, clientWidth } = document.documentElement;
    if (scrollWidth > clientWidth) {
      const parts = [...document.querySelectorAll('main > :not(.table, .equation)')];
      const culprit = parts.find((part) => overflows(part) || part.getBoundingClientRect().right > clientWidth);
      problems.push(
        `${name} is ${scrollWidth} pixels wide on a screen of ${clientWidth}${culprit ? `, at ${quote(culprit)}` : ''}.`,
      );
    }
    const cut = [...document.querySelectorAll('.stacked')].find((table) => overflows(table.parentElement));
    if (cut) problems.push(`${name} cuts off the table ${quote(cut)} on a screen of ${clientWidth}.`);
  }
  return problems;
}

/**
 * The pages that are wider than a phone in Chromium. Code, equations and tables of figures may scroll by themselves,
 * and a table of options may not.
 *
 * @param pages - Paths from `out`. They share their style sheets, and all that a phone shows outside `main`.
 */
export async function widePages(out, pages, widths = [PHONE]) {
  const executablePath = process.env.VTG_CHROMIUM ?? '/usr/bin/chromium';
  if (!existsSync(executablePath))
    return [
      `The pages' widths were not checked: ${executablePath} is missing. Set VTG_CHROMIUM to Chromium or Chrome.`,
    ];
  const browser = await chromium.launch({ executablePath });
  try {
    const contentOf = (name) => /<main.*<\/main>/s.exec(readFileSync(join(out, name), 'utf8'))[0];
    const loaded = pages.map((name) => ({ name, url: pathToFileURL(join(out, name)).href, content: contentOf(name) }));
    const tab = await browser.newPage();
    const problems = [];
    for (const width of widths) {
      await tab.setViewportSize({ width, height: 844 });
      await tab.goto(loaded[0].url);
      problems.push(...(await tab.evaluate(measure, loaded)));
    }
    return problems;
  } finally {
    await browser.close();
  }
}
