import { join } from 'node:path';
import axe from 'axe-core';
import { expect } from 'vitest';
import { isFirefox } from './browsers.js';

async function show(page, width, colorScheme) {
  await page.setViewportSize({ width, height: 900 });
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
}

/**
 * Checks one state of a page as a phone and a desktop, in the dark and the light: nothing is too wide, and axe-core finds
 * no fault. If `VTG_SCREENSHOTS` names a folder, pictures of it are saved there.
 */
export async function expectSoundPage(page, name) {
  const { VTG_SCREENSHOTS } = process.env;
  if (!isFirefox) await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [320, 'dark'],
    [1280, 'light'],
  ]) {
    await show(page, width, colorScheme);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    if (isFirefox) continue;
    const { violations } = await page.evaluate(() =>
      globalThis.axe.run({ resultTypes: ['violations'], preload: false }),
    );
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`)).toEqual([]);
  }
  for (const width of VTG_SCREENSHOTS ? [390, 1280] : []) {
    // Firefox cannot be given a theme.
    for (const theme of isFirefox ? ['firefox'] : ['dark', 'light']) {
      await show(page, width, theme === 'dark' ? 'dark' : 'light');
      await page.screenshot({ path: join(VTG_SCREENSHOTS, `${name}-${width}-${theme}.png`), fullPage: true });
    }
  }
}

/** The letter of the plain colour that the page's player shows, as `colourAt` gives it. */
export const colourInPlayer = (page) =>
  page.locator('video:visible').evaluate((player) => {
    if (player.seeking || player.readyState < player.HAVE_CURRENT_DATA) return undefined;
    const canvas = new OffscreenCanvas(1, 1).getContext('2d');
    canvas.drawImage(player, 0, 0, 1, 1);
    const [r, g, b] = canvas.getImageData(0, 0, 1, 1).data;
    return 'krgybmcw'[(r >> 7) | ((g >> 7) << 1) | ((b >> 7) << 2)];
  });
