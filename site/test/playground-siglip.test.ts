import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeSafetensors } from '@vtg/core';
import { expect, test } from 'vitest';
import { ffmpeg } from '../../packages/pipeline/test/make-video.js';
import { expectSoundPage } from '../../test/look.js';
import { folderWith } from '../../test/scratch.js';
import { encodeSample, SUGGESTIONS } from '../playground/sample/encode.mjs';
import { openPlayground } from './browser/open-playground.js';
import { CLIP, SAMPLE, TEXT } from './browser/real-models.js';
import { cosinesOf } from './browser/start-app.js';

const stored = (name) =>
  decodeSafetensors(readFileSync(join(import.meta.dirname, `../playground/sample/${name}.safetensors`)));
const [index, queries] = ['index', 'queries'].map(stored);
const [{ model }] = JSON.parse(index.metadata['vtg.index']).tracks;

const { page, url, outDir, hub, requests, errors, publish, shows, text, press, moments, choose, send, ask } =
  await openPlayground();

test("the sample's stored vectors are those of the default model", async () => {
  const made = await encodeSample();
  const fresh = { index: decodeSafetensors(made.index), queries: decodeSafetensors(made.queries) };
  expect(model.split('@')[0]).toBe(CLIP);
  // The model's repository may have a newer commit, with the same weights.
  const facts = ({ metadata }) => JSON.stringify(metadata).replace(/@[\da-f]{40}/, '');
  expect([index, queries].map(facts)).toEqual([fresh.index, fresh.queries].map(facts));
  // Processors round 8-bit products differently.
  expect(Math.min(...cosinesOf(index.arrays.frames, fresh.index.arrays.frames))).toBeGreaterThan(0.995);
  expect(Object.keys(queries.arrays)).toEqual(SUGGESTIONS);
  for (const query of SUGGESTIONS) {
    const [a, b] = [queries, fresh.queries].map(({ arrays }) => ({
      ...arrays[query],
      shape: [1, ...arrays[query].shape],
    }));
    expect(cosinesOf(a, b)[0]).toBeGreaterThan(0.995);
  }
});

test('a query of your own searches the sample after a download, which can be tried again', async () => {
  await page.goto(url);
  hub.intercept = (_, response) => response.destroy();
  await send('a cartoon rabbit');
  await press('Download 813 MB');
  await shows('Check that you are online');
  await expectSoundPage(page, 'sample-failed');
  hub.intercept = undefined;
  for (const one of [model, TEXT]) await publish(one);
  await press('Retry');
  await shows('“a cartoon rabbit”');
  expect((await moments())[0]).toContain('0:16–0:22');
});

test('a query in another language is refused in words that a visitor can act on', async () => {
  await send('ein Kaninchen kommt aus seinem Bau');
  await shows('Ask in English.');
  expect(await text()).not.toContain('--');
  await press('It is English');
  await shows('“ein Kaninchen kommt aus seinem Bau”');
});

test('with the model here, the pictures of a video are searched without asking, and its words too', async () => {
  // Four seconds of cars, and four of a rabbit, on a clock that starts at 12 s.
  const video = ffmpeg(join(folderWith(), 'a.mp4'), ['-ss', '12', '-t', '8', '-i', SAMPLE, '-output_ts_offset', '12']);
  // A private profile may not keep 813 MB, so an empty entry stands for the kept model.
  const kept = `${url}siglip-base-patch16-224/kept/model.safetensors`;
  await page.evaluate(async (address) => (await caches.open('vtg-models')).put(address, new Response('')), kept);
  await page.getByRole('tab', { name: 'Your own file' }).click();
  await choose('video', 'secret.mp4', readFileSync(video));
  await ask('a cartoon rabbit');
  expect((await moments())[0]).toContain('0:04–0:08');
  await expect.poll(() => page.locator('video:visible').evaluate(({ currentTime }) => currentTime)).toBeCloseTo(16, 1);
  await ask('a man plays the piano');
  expect(await text()).toMatch(/Nothing matches.*The closest moment/);

  await choose(
    'subtitles',
    'secret.srt',
    '00:00:00,000 --> 00:00:04,000\nKnead the dough, and bake the loaf.\n\n00:00:04,000 --> 00:00:08,000\nPlease open the door.\n',
  );
  await shows('Ready to search the pictures and the words.');
  await ask('baking bread');
  expect((await moments())[0]).toContain('0:00–0:04');
  await expectSoundPage(page, 'files-both');
});

test("no request carried a file, its name or a query: each only fetched one of the page's or the encoders' files", () => {
  const sent = requests.filter((request) => !request.url().startsWith('blob:'));
  const addresses = sent.map((request) => request.url());
  const isOfModel = (address) => address.startsWith(hub.url);
  const isOwn = (address) => address.startsWith(url) && existsSync(join(outDir, address.slice(url.length)));
  expect(addresses.filter((address) => !isOwn(address) && !isOfModel(address))).toEqual([]);
  expect(sent.filter((request) => !['GET', 'HEAD'].includes(request.method()) || request.postDataBuffer())).toEqual([]);
  expect(JSON.stringify(sent.map((request) => [request.url(), request.headers()]))).not.toMatch(/secret|rabbit/);
  // The worker's requests are among them, and none is for code.
  const fromHub = addresses.filter(isOfModel);
  expect(fromHub).toContainEqual(expect.stringMatching(/model\.safetensors$/));
  expect(fromHub.filter((address) => !/\/(tree|revision)\/|\.(json|safetensors)$/.test(address))).toEqual([]);
  expect(errors).toEqual([]);
});
