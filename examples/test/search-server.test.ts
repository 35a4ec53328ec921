import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { ffmpeg, makeVideo, tone } from '../../packages/pipeline/test/make-video.js';
import { CALIBRATION, clipJson, clipWith } from '../../packages/pipeline/test/tiny-clip.js';
import { isFirefox, launchBrowser } from '../../test/browsers.js';
import { colourInPlayer, expectSoundPage } from '../../test/look.js';
import { folderWith } from '../../test/scratch.js';
import { example, runExample } from './run.js';

const SERVER = 'search-server/server.mjs';
const MARKUP = '<img src=x onerror=document.body.remove()>';

const folder = folderWith({ 'late.srt': '1\n00:00:30,000 --> 00:00:31,000\nToo late.\n' });
const SCENES = [
  ['red', 6],
  ['blue', 5],
  ['green', 7],
];
const plain = makeVideo(join(folder, 'colours.mp4'), SCENES, [...tone(18), '-g', '10']);
const video = readFileSync(plain);
const converted = (name, ...args) => readFileSync(ffmpeg(join(folder, name), ['-i', plain, ...args]));

// By these two words, its vocabulary is taken for an English one.
const tokenizer = clipJson('tokenizer.json');
Object.assign(tokenizer.model.vocab, { world: 2088, people: 2111 });
const clip = clipWith({ 'tokenizer.json': JSON.stringify(tokenizer) });

const flags = ['--port', '0', '--megabytes', '1', '--clip', clip, '--calibration', JSON.stringify(CALIBRATION)];
const servers = [];
afterAll(() => {
  for (const server of servers) server.kill();
});

/** Starts a server that has no model in its cache and may download none, and gives its address. */
async function start(flags) {
  const env = { ...process.env, VTG_CACHE: folder, HF_HUB_CACHE: folder, HF_HUB_OFFLINE: '1' };
  servers.push(spawn(process.execPath, [example(SERVER), ...flags], { env, stdio: ['ignore', 'pipe', 'ignore'] }));
  return /http\S+/.exec(String(await once(servers.at(-1).stdout, 'data')))[0];
}
const address = await start(flags);
const page = await (await launchBrowser()).newPage();

/** The status line, once the page has its answer. */
async function status() {
  await page.getByRole('status').filter({ hasNotText: '…' }).waitFor({ timeout: 120_000 });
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

const listed = (name) => page.getByRole('list', { name }).getByRole('listitem').allTextContents();

describe('the page', () => {
  beforeEach(() => page.goto(address).then(() => {}));

  test('an upload is searched, and the player goes to the moment', async () => {
    const position = () => page.locator('video').evaluate((player) => player.currentTime);
    expect(await search('blue')).toBe('Choose a video first.');
    await expectSoundPage(page, 'server-empty');
    expect(await upload('colours.mp4', video)).toBe('Found: blue');
    await expect.poll(position).toBeCloseTo(6, 0);
    await expectSoundPage(page, 'server-found');
    expect(await search('green')).toBe('Found: green');
    await expect.poll(position).toBeCloseTo(11, 0);
    expect(await search('yellow')).toBe('Nowhere: yellow');
    expect(await listed('Moments')).toEqual([expect.stringMatching(/^Closest: /)]);
    expect(await listed('Warnings')).toEqual([expect.stringContaining('Speech was not searched')]);
  });

  test.each(['piece.mp4', 'piece.mkv'])(
    'the player shows the right scene of %s, whose clock starts late',
    async (name) => {
      const piece = ffmpeg(join(folder, name), ['-ss', '3', '-i', plain, '-copyts', '-an', '-c', 'copy']);
      await upload(name, readFileSync(piece));
      expect(await search('blue')).toBe('Found: blue');
      await expect.poll(() => colourInPlayer(page)).toBe('b');
    },
  );

  test('a file that cannot be played is searched, and what was left out of it is said', async () => {
    await upload('late-words.mkv', converted('late-words.mkv', '-i', join(folder, 'late.srt'), '-c:v', 'ffv1'));
    expect(await search('yellow')).toBe('Nowhere: yellow');
    expect(await listed('Warnings')).toContainEqual(expect.stringContaining('Cues left out'));
    await page.getByText('This browser cannot show the video').waitFor();
    expect(await page.locator('video').isVisible()).toBe(false);
    await expectSoundPage(page, 'server-unplayable');
  });

  test('Find keeps the focus, and the same file can be chosen again', async () => {
    await page.getByLabel('Video').setInputFiles(plain);
    await status();
    await page.getByRole('searchbox').fill('red');
    await page.getByRole('button', { name: 'Find' }).press('Enter');
    expect([await status(), await page.evaluate(() => document.activeElement.textContent)]).toEqual([
      'Found: red',
      'Find',
    ]);
    // A browser reports a choice only if it differs from the input's value.
    expect(await page.getByLabel('Video').inputValue()).toBe('');
    expect(await page.getByText('colours.mp4').isVisible()).toBe(true);
  });

  test("a file's name and a query stay text", async () => {
    expect(await upload(MARKUP, video)).toBe(`${MARKUP} is ready.`);
    expect(await search(MARKUP)).toContain(MARKUP);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('a file that is too large or is no video is refused, and the next one is taken', async () => {
    expect(await upload('large.webm', Buffer.alloc(3e6))).toBe('Send a file of at most 1 MB.');
    expect(await upload('notes.webm', Buffer.from('This is no video.'))).toContain('this is not a video');
    expect(await upload('colours.mp4', video)).toBe('colours.mp4 is ready.');
  });

  test('a server that does not answer is named, and Retry goes on', async () => {
    await page.route('**/videos', (route) => route.abort(), { times: 1 });
    expect(await upload('colours.mp4', video)).toBe('The server does not answer. Check that it is still running.');
    await expectSoundPage(page, 'server-failed');
    await page.getByRole('button', { name: 'Retry' }).click();
    expect(await status()).toBe('colours.mp4 is ready.');
  });
});

describe.skipIf(isFirefox)('the server', () => {
  test('listens on this machine only', () => {
    expect(new URL(address).hostname).toBe('127.0.0.1');
  });

  test('--help lists the flags', async () => {
    expect(await runExample(SERVER, '--help')).toMatch(/--port.*--megabytes.*--clip/s);
  });

  test.each([
    [['--port', new URL(address).port], 'is in use. Choose another with --port.'],
    [['--port', 'eighty'], 'Give a whole number from 0 to 65535.'],
    [['--calibration', '{"frames":{}}'], 'needs a midpoint and a slope.'],
  ])('%j is refused in one line', async (args, reason) => {
    const { code, stderr } = await runExample(SERVER, args).catch((error) => error);
    expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(reason)]]);
  });

  test('a model that cannot be downloaded is named as the cause, with Retry', async () => {
    await page.goto(await start(['--port', '0']));
    expect(await upload('colours.mp4', video)).toContain('could not download or load its model. Check its network.');
    expect(await page.getByRole('button', { name: 'Retry' }).isVisible()).toBe(true);
  });

  test("a query in another language is refused without the command's flags", async () => {
    const { id } = await (await fetch(`${address}videos`, { method: 'PUT', body: video })).json();
    const { error } = await (await fetch(`${address}moments?video=${id}&query=красная машина едет по дороге`)).json();
    expect(error).toMatch(/Ask in English\.$/);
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
});
