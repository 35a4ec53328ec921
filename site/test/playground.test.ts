import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openModelFiles } from '@vtg/models/node';
import axe from 'axe-core';
import { afterAll, describe, expect, test } from 'vitest';
import { ffmpeg } from '../../packages/pipeline/test/make-video.js';
import { startHub } from '../../test/mock-hub.js';
import { folderWith } from '../../test/scratch.js';
import { ISOLATION_HEADERS } from '../isolation.mjs';
import { buildPlayground } from '../playground/build.mjs';
import { browse } from './browser/browse.js';
import { CLIP, SAMPLE, TEXT } from './browser/real-models.js';

const outDir = folderWith();
await buildPlayground(outDir);
const { url, newPage, foreign, setHeaders } = await browse(outDir);
setHeaders(ISOLATION_HEADERS);

/** The files with an encoder's settings. Each model has some of them. */
const SETTINGS = [
  'preprocessor_config.json',
  'modules.json',
  'sentence_bert_config.json',
  'config_sentence_transformers.json',
  '1_Pooling/config.json',
];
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
    const cores = await page.evaluate(() => navigator.hardwareConcurrency);
    expect(await result.textContent()).toContain(`on ${Math.min(cores, 8)} thread`);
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
    expect(foreign(requests)).toEqual([]);
    expect(errors).toEqual([]);
    await page.close();
  });
});

describe('searching', async () => {
  const HUB = /^https:\/\/huggingface\.co\//;
  // The page's requests to the hub are led to a mock, which has the real default models.
  const hub = await startHub({}, { kind: 'mirror' });
  afterAll(hub.stop);
  for (const model of [CLIP, TEXT]) {
    const files = await openModelFiles(model);
    const paths = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];
    for (const path of SETTINGS) if (await files.has(path)) paths.push(path);
    await files.download(paths);
    const [name, revision] = model.split('@');
    hub.publish(name, Object.fromEntries(paths.map((path) => [path, readFileSync(files.locate(path))])), { revision });
  }
  const { page, requests, errors } = await newPage();
  let isHubDown = true;
  await page.context().route(HUB, (route) => {
    const headers = { location: route.request().url().replace(HUB, `${hub.url}/`), 'access-control-allow-origin': '*' };
    return isHubDown ? route.abort() : route.fulfill({ status: 307, headers });
  });

  // Four seconds of cars, and four of a rabbit.
  const path = join(folderWith(), 'a.mp4');
  ffmpeg(path, ['-ss', '12', '-t', '8', '-i', SAMPLE]);
  const video = readFileSync(path);
  const SRT = `1\n00:00:00,000 --> 00:00:04,000\nKnead the dough, and bake the loaf.\n\n2\n00:00:04,000 --> 00:00:08,000\nPlease open the door &lt;img src=x&gt;\n`;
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
    await expect.poll(status).toContain('the connection to https://huggingface.co failed');
    isHubDown = false;
  });

  test('finds a moment in a video, plays it, and says when nothing matches', async () => {
    await choose(0, `secret ${MARKUP}.mp4`, video);
    await ask('a cartoon rabbit');
    expect(await best()).toContain('0:04–0:08');
    await page.getByRole('button', { name: 'Play from 0:04' }).press('Enter');
    const played = () => page.locator('video').evaluate(({ played }) => played.length && played.start(0));
    await expect.poll(played).toBeCloseTo(4, 0);
    await page.locator('video').evaluate((player) => player.pause());
    await ask('a man plays the piano');
    expect(await status()).toMatch(/Nothing matches.*This comes closest/);
  });

  test('searches subtitles with the video and alone, and shows names, cues and queries as text', async () => {
    await choose(1, 'secret.srt', SRT);
    await page.getByText('secret.srt').waitFor();
    await ask(`open the door ${MARKUP}`);
    expect(await page.getByRole('listitem').allTextContents().then(String)).toContain('door <img src=x>');
    expect(await page.getByText(`secret ${MARKUP}.mp4`).isVisible()).toBe(true);
    expect(await page.locator('img').count()).toBe(0);
    await expectAccessible(page);

    await page.getByRole('button', { name: 'Remove the video' }).click();
    await page.locator('video').waitFor({ state: 'detached' });
    await ask('baking bread');
    expect(await best()).toContain('0:00–0:04');
  });

  test("no request carried a file, its name or a query: each only fetched one of the page's or the encoders' files", async () => {
    const sent = requests.filter((request) => !request.url().startsWith('blob:'));
    const isOfModel = (address) => HUB.test(address) || address.startsWith(hub.url);
    const isOwn = (address) => address.startsWith(url) && existsSync(join(outDir, address.slice(url.length)));
    expect(sent.map((request) => request.url()).filter((address) => !isOwn(address) && !isOfModel(address))).toEqual(
      [],
    );
    expect(sent.filter((request) => !['GET', 'HEAD'].includes(request.method()) || request.postDataBuffer())).toEqual(
      [],
    );
    expect(JSON.stringify(sent.map((request) => [request.url(), request.headers()]))).not.toMatch(/secret|rabbit/);
    // The worker's requests are among them, and none is for code.
    const fromHub = sent.map((request) => request.url()).filter(isOfModel);
    expect(fromHub).toContainEqual(expect.stringMatching(/model\.safetensors$/));
    expect(fromHub.filter((address) => !/\/tree\/|\.(json|safetensors)$/.test(address))).toEqual([]);
    expect(errors).toEqual([]);
  });
});
