import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { makeVideo } from '../../packages/pipeline/test/make-video.js';
import { CALIBRATION, TINY_CLIP } from '../../packages/pipeline/test/tiny-clip.js';
import { folderWith } from '../../test/scratch.js';
import { example } from './run.js';

const MARKUP = '<img src=x onerror=document.body.remove()>';

let server: ChildProcess;
let address: string;
let browser: Browser;
let page: Page;
let video: Buffer;

beforeAll(async () => {
  const folder = folderWith();
  video = readFileSync(
    makeVideo(join(folder, 'colours.webm'), [
      ['red', 6],
      ['blue', 5],
      ['green', 7],
    ]),
  );
  const flags = ['--port', '0', '--megabytes', '1', '--clip', TINY_CLIP, '--calibration', JSON.stringify(CALIBRATION)];
  server = spawn(process.execPath, [example('search-server/server.mjs'), ...flags], {
    env: { ...process.env, VTG_CACHE: folder },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  address = /http\S+/.exec(String(await once(server.stdout, 'data')))[0];
  browser = await chromium.launch({ executablePath: process.env.VTG_CHROMIUM ?? '/usr/bin/chromium' });
  page = await browser.newPage();
});

beforeEach(() => page.goto(address).then(() => {}));

afterAll(async () => {
  server?.kill();
  await browser?.close();
});

/** The status line, once the page has its answer. */
async function status() {
  await page.locator('#file:enabled').waitFor();
  return page.getByRole('status').textContent();
}

async function upload(name, buffer) {
  await page.getByLabel('Video').setInputFiles({ name, mimeType: 'video/webm', buffer });
  return status();
}

async function search(query) {
  await page.getByRole('searchbox').fill(query);
  await page.keyboard.press('Enter');
  return status();
}

const position = () => page.locator('video').evaluate((player) => player.currentTime);

test('it listens on this machine only', () => {
  expect(new URL(address).hostname).toBe('127.0.0.1');
});

test('an upload is searched, and the player goes to the moment', async () => {
  expect(await upload('colours.webm', video)).toBe('colours.webm is ready.');
  await page.waitForFunction(() => document.querySelector('video').duration > 17);
  expect(await search('blue')).toBe('Found: blue');
  expect(await position()).toBeCloseTo(6, 0);
  expect(await search('green')).toBe('Found: green');
  expect(await position()).toBeCloseTo(11, 0);
  expect(await search('yellow')).toBe('Nowhere: yellow');
  expect(await page.getByRole('listitem').allTextContents()).toEqual([expect.stringMatching(/^Closest: /)]);
});

test("a file's name and a query stay text", async () => {
  expect(await upload(MARKUP, video)).toBe(`${MARKUP} is ready.`);
  expect(await search(MARKUP)).toContain(MARKUP);
  expect(await page.locator('img').count()).toBe(0);
});

test('a file that is too large or is no video is refused, and the next one is taken', async () => {
  expect(await upload('large.webm', Buffer.alloc(3e6))).toBe('Send a file of at most 1 MB.');
  expect(await upload('notes.webm', Buffer.from('This is no video.'))).toContain('this is not a video');
  expect(await page.getByRole('button', { name: 'Find' }).isDisabled()).toBe(true);
  expect(await upload('colours.webm', video)).toBe('colours.webm is ready.');
});

test("an error's code chooses the status", async () => {
  const put = (body) => fetch(`${address}videos`, { method: 'PUT', body });
  expect((await put('This is no video.')).status).toBe(422);
  const { id } = await (await put(video)).json();
  expect((await fetch(`${address}moments?video=${id}&query=`)).status).toBe(400);
});

test('an upload of no declared length, and an unknown video, are refused', async () => {
  const body = new Blob([video]).stream();
  expect((await fetch(`${address}videos`, { method: 'PUT', body, duplex: 'half' })).status).toBe(413);
  expect((await fetch(`${address}moments?video=unknown&query=blue`)).status).toBe(404);
});
