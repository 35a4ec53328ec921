import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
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

const kept = folderWith();
const flags = [
  '--folder',
  kept,
  '--no-speech',
  '--megabytes',
  '1',
  '--clip',
  clip,
  '--calibration',
  JSON.stringify(CALIBRATION),
];
const servers = [];

async function stop() {
  const server = servers.pop();
  server.kill();
  await once(server, 'exit');
}
afterAll(async () => {
  while (servers.length > 0) await stop();
});

/** Starts a server that has no model in its cache and may download none, and gives its address. */
async function start(flags) {
  const env = { ...process.env, VTG_CACHE: folder, HF_HUB_CACHE: folder, HF_HUB_OFFLINE: '1' };
  servers.push(
    spawn(process.execPath, [example(SERVER), '--port', '0', ...flags], { env, stdio: ['ignore', 'pipe', 'ignore'] }),
  );
  return /http\S+/.exec(String(await once(servers.at(-1).stdout, 'data')))[0];
}
let address = await start(flags);
const page = await (await launchBrowser()).newPage();

/** The status line, once the page has its answer. */
async function status() {
  await page.getByRole('status').filter({ hasNotText: '…' }).waitFor({ timeout: 120_000 });
  return page.getByRole('status').textContent();
}

async function upload(name, buffer) {
  await page.getByLabel('Add videos').setInputFiles({ name, mimeType: 'video/webm', buffer });
  return status();
}

async function search(query) {
  await page.getByRole('searchbox').fill(query);
  await page.keyboard.press('Enter');
  return status();
}

const listed = (name) => page.getByRole('list', { name }).getByRole('listitem').allTextContents();

const ask = async (path, options) => (await fetch(address + path, options)).json();

beforeEach(async () => {
  for (const { id } of (await ask('videos')).videos) await ask(`videos/${id}`, { method: 'DELETE' });
  await page.goto(address);
});

describe('the page', () => {
  test('several uploads are searched, and the player goes to the moment in the right one', async () => {
    const position = () => page.locator('video').evaluate((player) => player.currentTime);
    expect(await search('blue')).toBe('Add a video first.');
    await expectSoundPage(page, 'server-empty');
    const other = makeVideo(join(folder, 'other.mp4'), [
      ['black', 4],
      ['yellow', 5],
    ]);
    await page.getByLabel('Add videos').setInputFiles([plain, other]);
    expect(await status()).toBe('Found: blue');
    await expect.poll(position).toBeCloseTo(6, 0);
    expect(await listed('Library')).toEqual(['colours.mp4, 18 sRemove', 'other.mp4, 9 sRemove']);
    await expectSoundPage(page, 'server-found');
    expect(await search('yellow')).toBe('Found: yellow');
    await expect.poll(() => colourInPlayer(page)).toBe('y');
    await page.getByRole('button', { name: '#1: other.mp4' }).click();
    await expect.poll(position).toBeGreaterThan(4.2);

    await page.getByRole('button', { name: 'Remove other.mp4' }).click();
    await page.getByText('other.mp4 is removed.').waitFor();
    expect([await search('yellow'), readdirSync(join(kept, 'videos')).length]).toEqual(['Nowhere: yellow', 1]);
    expect(await listed('Moments')).toEqual([expect.stringMatching(/^Closest: colours.mp4/)]);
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
    expect(await listed('Warnings')).toContainEqual(expect.stringMatching(/^late-words.mkv: Cues left out/));
    expect(await search('blue')).toBe('Found: blue');
    await page.getByText('This browser cannot show the video').waitFor();
    expect(await page.locator('video').isVisible()).toBe(false);
    await expectSoundPage(page, 'server-unplayable');
  });

  test('Find keeps the focus, and the same file can be chosen again', async () => {
    await page.getByLabel('Add videos').setInputFiles(plain);
    await status();
    await page.getByRole('searchbox').fill('red');
    await page.getByRole('button', { name: 'Find' }).press('Enter');
    expect([await status(), await page.evaluate(() => document.activeElement.textContent)]).toEqual([
      'Found: red',
      'Find',
    ]);
    // A browser reports a choice only if it differs from the input's value.
    expect(await page.getByLabel('Add videos').inputValue()).toBe('');
  });

  test("a file's name and a query stay text", async () => {
    expect(await upload(MARKUP, video)).toBe(`${MARKUP} is ready.`);
    expect(await search(MARKUP)).toContain(MARKUP);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('a file that is too large or is no video is refused, and the next one is taken', async () => {
    expect(await upload('large.webm', Buffer.alloc(3e6))).toBe('large.webm: Send a file of at most 1 MB.');
    expect(await upload('notes.webm', Buffer.from('This is no video.'))).toMatch(/^notes.webm: this is not a video/);
    expect(readdirSync(join(kept, 'videos'))).toEqual([]);
    expect(await upload('colours.mp4', video)).toBe('colours.mp4 is ready.');
  });

  test('a server that does not answer is named, and Retry goes on', async () => {
    await page.route('**/videos?*', (route) => route.abort(), { times: 1 });
    expect(await upload('colours.mp4', video)).toMatch(/^colours.mp4: The server does not answer/);
    await expectSoundPage(page, 'server-failed');
    await page.getByRole('button', { name: 'Retry' }).click();
    expect(await status()).toBe('colours.mp4 is ready.');
  });
});

describe.skipIf(isFirefox)('the server', () => {
  test('listens on this machine only, and answers to no name of another site', async () => {
    expect(new URL(address).hostname).toBe('127.0.0.1');
    const [response] = await once(get(`${address}videos`, { headers: { host: 'videos.example' } }), 'response');
    expect(response.resume().statusCode).toBe(403);
  });

  test('keeps its videos when it is started again, and sends parts of them', async () => {
    const { id } = await ask('videos?name=kept', { method: 'PUT', body: video });
    await stop();
    address = await start(flags);
    expect((await ask('moments?query=blue')).moments).toMatchObject([{ video: id, start: 6 }]);
    const part = await fetch(`${address}videos/${id}`, { headers: { range: 'bytes=4-11' } });
    expect([part.status, Buffer.from(await part.arrayBuffer())]).toEqual([206, video.subarray(4, 12)]);
  });

  test('--help lists the flags', async () => {
    expect(await runExample(SERVER, '--help')).toMatch(/--port.*--megabytes.*--clip/s);
  });

  test.each([
    [['--folder', kept], 'an embedded library is open only once at a time'],
    [['--bd=postgres://vtg:s3cret@localhost/videos'], 'postgres://vtg:***@localhost/videos'],
    [['--port', 'eighty'], 'Give a whole number from 0 to 65535.'],
    [['--calibration', '{"frames":{}}'], 'needs a midpoint and a slope.'],
  ])('%j is refused in one line', async (args, reason) => {
    const { code, stderr } = await runExample(SERVER, args).catch((error) => error);
    expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(reason)]]);
  });

  test('a model that cannot be downloaded is named as the cause, with Retry', async () => {
    const other = folderWith();
    await page.goto(await start(['--folder', other]));
    expect(await upload('colours.mp4', video)).toContain('could not download or load its model. Check its network.');
    expect(await page.getByRole('button', { name: 'Retry' }).isVisible()).toBe(true);
    await stop();
    const { stderr } = await runExample(SERVER, '--folder', other, '--port', new URL(address).port).catch(
      (error) => error,
    );
    expect(stderr).toMatch(/^error: port \d+ is in use. Choose another with --port.\n$/);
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
