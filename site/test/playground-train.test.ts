import { expect, test } from 'vitest';
import { expectSoundPage } from '../../test/look.js';
import { MARKUP, openPlayground } from './browser/open-playground.js';

const { page, url, requests, errors, foreign } = await openPlayground();
const verdict = () => page.getByRole('status').last().textContent();
const focused = () => page.evaluate(() => document.activeElement.textContent.trim());

/** The spans in seconds of some bars, by where they are drawn. */
const drawn = (kind) =>
  page.locator(`.bar.${kind}`).evaluateAll((bars) =>
    bars.map((bar) => {
      const [own, track] = [bar, bar.parentElement].map((element) => element.getBoundingClientRect());
      return [own.left, own.right].map((x) => Math.round((40 * (x - track.left)) / track.width));
    }),
  );

test('shows losses while it runs, and ends with a model that is good on held-out videos', async () => {
  await page.goto(`${url}#train`);
  await page.addStyleTag({ content: '.bar { transition: none !important }' });
  await page.waitForFunction(() => /Loss \d.*Waiting/s.test(document.body.textContent));
  await expectSoundPage(page, 'training');
  const result = page.getByText(/Trained in|failed/);
  const [, percent] = /On 200 queries .* ([\d.]+)%/.exec(await result.textContent({ timeout: 0 }));
  expect(Number(percent)).toBeGreaterThanOrEqual(95);
  const cores = await page.evaluate(() => navigator.hardwareConcurrency);
  expect(await result.textContent()).toContain(`on ${Math.min(cores, 8)} thread`);
  const losses = (await page.locator('.loss').allTextContents()).map((line) => line.match(/[\d.]+/g).map(Number));
  expect(losses.map(([first, last, step, steps]) => last < first && step === steps)).toEqual([true, true, true]);
  expect(await result.textContent()).toContain('No video-blind twin is trained here');
  expect(await page.getByText('The data are generated').isVisible()).toBe(true);
});

test("with the keyboard alone, each scene's query moves the citation and the span, and not the pool", async () => {
  await expect.poll(verdict).toContain('IoU');
  const pool = () =>
    page
      .locator('.track')
      .nth(2)
      .locator('.bar')
      .evaluateAll((bars) => bars.map((bar) => bar.style.cssText));
  const [scenes, units] = [await drawn('scene'), await pool()];
  expect([scenes.length, units.length]).toEqual([4, 6]);
  while ((await focused()) !== 'Another video') await page.keyboard.press('Tab');
  for (const [start, end] of scenes) {
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await expect.poll(verdict).toContain(`The truth is ${start}.0–${end}.0 s`);
    expect(await page.getByLabel('Query').inputValue()).toBe(await focused());
    expect(await drawn('truth')).toEqual([[start, end]]);
    const near = [start, end].map((time) => expect.toSatisfy((found) => Math.abs(found - time) <= 1));
    expect(await drawn('measured')).toEqual([near]);
    const [inPool, citation] = await drawn('cited');
    expect(inPool).toEqual(citation);
    expect(Math.min(citation[1], end)).toBeGreaterThan(Math.max(citation[0], start));
    expect(await pool()).toEqual(units);
  }
  await page.getByRole('button', { name: 'Another video' }).press('Enter');
  await expect.poll(() => drawn('scene')).not.toEqual(scenes);
  await expectSoundPage(page, 'trained');
});

test('answers no query with a word that it does not know, and says when one is about nothing in the video', async () => {
  const [, colour, shape] = (await page.locator('.chips button').first().textContent()).trim().split(' ');
  for (const [query, said] of [
    [MARKUP, 'does not know “<img”'],
    ['the', 'Use these words'],
    [`not ${colour}`, 'does not know “not”.'],
    [`a purple ${shape}`, 'does not know “purple”.'],
  ]) {
    await page.getByLabel('Query').fill(query);
    await expect.poll(verdict).toMatch(new RegExp(`^(The model )?${said}`));
    expect([await drawn('measured'), await drawn('truth')]).toEqual([[], []]);
  }
  await expectSoundPage(page, 'unknown-word');
  await page.getByLabel('Query').fill('a red, BLUE square');
  await expect.poll(verdict).toContain('this is a guess');
  expect(await drawn('truth')).toEqual([]);
});

test('a plural counts: of three shapes in one colour, only those in the video have a truth', async () => {
  const names = (await page.locator('.chips button').allTextContents()).map((name) => name.trim());
  const [scenes, [, colour]] = [await drawn('scene'), names[0].split(' ')];
  for (const shape of ['circle', 'square', 'triangle']) {
    const scene = scenes[names.indexOf(`the ${colour} ${shape}`)];
    await page.getByLabel('Query').fill('');
    await expect.poll(verdict).toContain('Use these words');
    await page.getByLabel('Query').fill(`${colour} ${shape}s`);
    await expect.poll(verdict).toContain(scene ? `The truth is ${scene[0]}.0` : 'this is a guess');
    expect(await drawn('truth')).toEqual(scene ? [scene] : []);
  }
});

test('arrow keys change the tab, the model stays, and all came from under the page', async () => {
  const before = await verdict();
  await page.getByRole('tab', { selected: true }).press('ArrowLeft');
  await page.getByText('never leave this browser').waitFor();
  expect([await focused(), page.url()]).toEqual(['Your own file', `${url}#search`]);
  await page.keyboard.press('End');
  await page.getByText(before).waitFor();
  expect(foreign(requests)).toEqual([]);
  expect(errors).toEqual([]);
});
