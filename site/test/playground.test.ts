import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { describe, expect, test } from 'vitest';
import { makeVideo } from '../../packages/pipeline/test/make-video.js';
import { TINY_CLIP } from '../../packages/pipeline/test/tiny-clip.js';
import { TOY } from '../../packages/pipeline/test/toy-text-model.js';
import { folderWith } from '../../test/scratch.js';
import { buildPlayground } from '../playground/build.mjs';
import { browse } from './browser/chromium.js';

const outDir = folderWith();
await buildPlayground(outDir);
const { url, newPage } = await browse(outDir);

const MARKUP = '<img src=x onerror=alert(1)>';

/** The page as a phone and a desktop, in the light and the dark: no fault under axe-core, and nothing too wide. */
async function expectAccessible(page) {
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [320, 'dark'],
    [1100, 'light'],
  ]) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const { violations } = await page.evaluate(() =>
      globalThis.axe.run({ resultTypes: ['violations'], preload: false }),
    );
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
}

describe('training', async () => {
  const { page, requests, errors } = await newPage();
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
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await page.goto(url);
    await page.waitForFunction(() => /Loss \d.*Waiting/s.test(document.body.textContent));
    const result = page.getByText(/Trained in|failed/);
    const [, percent] = /On 200 queries .* ([\d.]+)%/.exec(await result.textContent({ timeout: 0 }));
    expect(Number(percent)).toBeGreaterThanOrEqual(95);
    const losses = (await page.locator('.loss').allTextContents()).map((line) => line.match(/[\d.]+/g).map(Number));
    expect(losses.map(([first, last, step, steps]) => last < first && step === steps)).toEqual([true, true, true]);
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
    await expectAccessible(page);
  });

  test('says so when a query has no known word, or is about nothing in the video', async () => {
    await page.getByLabel('Query').fill(MARKUP);
    await expect.poll(verdict).toContain('Use a word that the model knows');
    expect(await drawn('measured')).toEqual([]);
    await page.getByLabel('Query').fill('a red, BLUE thing');
    await expect.poll(verdict).toContain('That is a guess');
    expect(await drawn('truth')).toEqual([]);
  });

  test('arrow keys change the tab, the model stays, and all came from under the page', async () => {
    await page.getByRole('tab', { selected: true }).press('ArrowRight');
    await page.getByText('never leave this browser').waitFor();
    expect([await focused(), page.url()]).toEqual(['Search your own file', `${url}#search`]);
    await page.keyboard.press('Home');
    await page.getByText('That is a guess').waitFor();
    expect(requests.map((request) => request.url()).filter((other) => !other.startsWith(url))).toEqual([]);
    expect(errors).toEqual([]);
    await page.close();
  });
});

describe('searching', async () => {
  const HUB =
    /^https:\/\/huggingface\.co\/Xenova\/(clip-vit-base-patch32|all-MiniLM-L6-v2)\/resolve\/main\/([\w/]+\.(?:json|onnx))$/;
  const { page, requests, errors } = await newPage();
  let isHubDown = true;
  await page.context().route(HUB, (route) => {
    const [, model, file] = HUB.exec(route.request().url());
    const path = join(model.startsWith('clip') ? TINY_CLIP : TOY, file);
    const answer = existsSync(path) ? { body: readFileSync(path) } : { status: 404 };
    return isHubDown ? route.abort() : route.fulfill({ ...answer, headers: { 'access-control-allow-origin': '*' } });
  });

  const scenes = [
    ['red', 6],
    ['blue', 8],
    ['yellow', 6],
  ];
  const video = readFileSync(makeVideo(join(folderWith(), 'a.mp4'), scenes));
  const SRT = `1\n00:00:00,000 --> 00:00:10,000\nbook\n\n2\n00:00:10,000 --> 00:00:20,000\ndoor &lt;img src=x&gt;\n`;
  const choose = (at, name, contents) =>
    page
      .locator('[type=file]')
      .nth(at)
      .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(contents) });
  const status = () => page.getByRole('status').allTextContents().then(String);
  const best = () => page.getByRole('listitem').first().textContent();
  async function ask(query) {
    await page.getByLabel('Describe a moment').fill(query);
    await page.keyboard.press('Enter');
    await expect.poll(status).toContain(`“${query}”`);
  }

  test('downloads nothing until a file is chosen, and says what went wrong', async () => {
    await page.goto(`${url}#search`);
    await choose(0, 'secret.mp4', 'Some notes.');
    await expect.poll(status).toContain('secret.mp4: this is not a video');
    expect(requests.filter((request) => HUB.test(request.url()))).toEqual([]);
    await choose(0, 'secret.mp4', video);
    await expect.poll(status).toContain('could not be had from https://huggingface.co/');
    isHubDown = false;
  });

  test('finds a moment in a video, plays it, and says when nothing matches', async () => {
    await choose(0, `secret ${MARKUP}.mp4`, video);
    await ask('blue');
    expect(await best()).toContain('0:06–0:14');
    await page.getByRole('button', { name: 'Play from 0:06' }).press('Enter');
    const played = () => page.locator('video').evaluate(({ played }) => played.length && played.start(0));
    await expect.poll(played).toBeCloseTo(6, 0);
    await page.locator('video').evaluate((player) => player.pause());
    await ask('green');
    expect(await status()).toContain('Nothing matches');
  });

  test('searches subtitles with the video and alone, and shows names, cues and queries as text', async () => {
    await choose(1, 'secret.srt', SRT);
    await page.getByText('secret.srt').waitFor();
    await ask(`door ${MARKUP}`);
    expect(await page.getByRole('listitem').allTextContents().then(String)).toContain('door <img src=x>');
    expect(await page.getByText(`secret ${MARKUP}.mp4`).isVisible()).toBe(true);
    expect(await page.locator('img').count()).toBe(0);
    await expectAccessible(page);

    await page.getByRole('button', { name: 'Remove the video' }).click();
    await page.locator('video').waitFor({ state: 'detached' });
    await ask('book');
    expect(await best()).toContain('0:00–0:10');
  });

  test("no request carried a file, its name or a query: each only fetched one of the page's or the encoders' files", async () => {
    const sent = requests.filter((request) => !request.url().startsWith('blob:'));
    const isOwn = (address) => address.startsWith(url) && existsSync(join(outDir, address.slice(url.length)));
    expect(sent.map((request) => request.url()).filter((address) => !isOwn(address) && !HUB.test(address))).toEqual([]);
    expect(sent.filter((request) => request.method() !== 'GET' || request.postDataBuffer())).toEqual([]);
    expect(JSON.stringify(sent.map((request) => request.headers()))).not.toContain('secret');
    // The worker's requests are among them.
    for (const file of [/ort-wasm.*\.wasm$/, /vision_model\.onnx$/])
      expect(sent.map((request) => request.url())).toContainEqual(expect.stringMatching(file));
    expect(errors).toEqual([]);
  });
});
