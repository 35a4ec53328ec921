import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ffmpeg, makeVideo, tone } from '../../packages/pipeline/test/make-video.js';
import { saying, WHISPER } from '../../packages/pipeline/test/speak.js';
import { colourInPlayer, expectSoundPage } from '../../test/look.js';
import { folderWith } from '../../test/scratch.js';
import { MARKUP, openPlayground } from './browser/open-playground.js';
import { SPEECH, TEXT } from './browser/real-models.js';

const playground = await openPlayground();
const { page, url, hub, requests, errors, foreign, shows, text, press, moments, choose, send, ask } = playground;
await playground.publish(TEXT);
const player = page.locator('video:visible');
const position = () => player.evaluate(({ currentTime }) => currentTime);

describe('the sample', () => {
  test('has a result when the page opens, with the player at it, and with no request to another site', async () => {
    await page.goto(url);
    await shows('One moment matches “a rabbit comes out of its hole”');
    expect(await moments()).toEqual([expect.stringContaining('0:16–0:22')]);
    await expect.poll(position).toBeCloseTo(16, 1);
    await shows('no measure of accuracy');
    expect([foreign(requests), hub.requests]).toEqual([[], []]);
    // About 2 s at 10 Mbit/s, even uncompressed. `bench/playground.mjs` times it.
    const fetched = new Set(requests.map((request) => request.url().slice(url.length) || 'index.html'));
    const sizes = [...fetched].map(
      (path) => statSync(join(playground.outDir, path), { throwIfNoEntry: false })?.size ?? 0,
    );
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(2.5e6);
    await expectSoundPage(page, 'sample');
  });

  test.each([
    ['a red car', 10, 16],
    ['a hand picks up a bottle', 0, 10],
    ['a woman in an empty room', 22, 32],
  ])('the suggestion "%s" finds its scene', async (query, start, end) => {
    await press(query);
    await shows(`“${query}”`);
    expect(await text()).not.toContain('Nothing matches');
    const times = /0:(\d+)–0:(\d+)/
      .exec((await moments())[0])
      .slice(1)
      .map(Number);
    expect(times[0]).toBeGreaterThanOrEqual(start);
    expect(times[1]).toBeLessThanOrEqual(end);
  });

  test('a suggestion that is typed, with a capital, needs no download either', async () => {
    await send('A red car');
    await shows('“a red car”');
  });

  test('one suggestion is nowhere, and a query of your own asks before it downloads', async () => {
    await press('a piano');
    await shows('Nothing matches “a piano”');
    await expectSoundPage(page, 'sample-nowhere');
    await send('a white car');
    await shows('Download 813 MB and search');
    expect([await moments(), hub.requests]).toEqual([[], []]);
    await expectSoundPage(page, 'sample-asks');
  });

  test('a download can be cancelled, and the suggestions still work', async () => {
    hub.intercept = () => true;
    await press('Download 813 MB');
    await expect.poll(() => hub.requests.length).toBeGreaterThan(0);
    await press('Cancel');
    await shows('Download 813 MB and search');
    await press('a red car');
    await shows('“a red car”');
  });

  test('the theme that was chosen in the documentation holds here', async () => {
    await page.evaluate(() => localStorage.setItem('vtg-theme', 'dark'));
    await page.reload();
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(18, 20, 24)');
    await page.evaluate(() => {
      localStorage.clear();
      document.documentElement.style.colorScheme = '';
    });
  });
});

describe('your own files', () => {
  const folder = folderWith();
  const at = (name) => join(folder, name);
  const clock = (seconds) => `${new Date(1000 * seconds).toISOString().slice(11, 19)},000`;
  const srt = (...cues) =>
    cues.map(([start, end, words], at) => `${at + 1}\n${clock(start)} --> ${clock(end)}\n${words}\n\n`).join('');
  const CUES = [
    [0, 4, 'Knead the dough, and bake the loaf.'],
    [4, 8, 'Please open the door &lt;img src=x&gt;'],
    [8, 12, 'Keep the receipt for your tax return.'],
  ];
  const SCENES = [
    ['lime', 3.5],
    ['blue', 4],
    ['yellow', 4.5],
  ];
  const plain = makeVideo(at('plain.mp4'), SCENES, [...tone(12), '-g', '10']);
  const converted = (name, ...args) => readFileSync(ffmpeg(at(name), ['-i', plain, ...args]));
  const chooseVideo = async (name, contents) => {
    await choose('video', name, contents);
    await shows(name);
  };

  test('nothing is downloaded for what is no video, or for a video until that is asked for', async () => {
    await page.getByRole('tab', { name: 'Your own file' }).click();
    hub.requests.length = 0;
    await expectSoundPage(page, 'files-empty');
    await chooseVideo('notes.mp4', 'Some notes.');
    await shows('notes.mp4: this is not a video');
    await shows('There is nothing to search');
    await expectSoundPage(page, 'files-no-video');
    await chooseVideo(`${MARKUP}.mp4`, readFileSync(plain));
    await shows('Search the pictures (downloads 813 MB)');
    await send('a door');
    await shows('Your query is answered as soon as');
    expect([await player.count(), hub.requests]).toEqual([1, []]);
  });

  test('subtitles inside a video are not left out in silence', async () => {
    const subtitles = join(folderWith({ 'a.srt': srt(...CUES) }), 'a.srt');
    await chooseVideo('inside.mkv', converted('inside.mkv', '-i', subtitles, '-c', 'copy'));
    await shows('inside.mkv: its subtitle track is not searched');
    await expectSoundPage(page, 'files-offer');
  });

  test('a download that hangs is given up, and one that fails gives advice, and can be tried again or cancelled', async () => {
    hub.intercept = () => true;
    await choose('subtitles', 'a.srt', srt(...CUES));
    await expect.poll(() => playground.skipWaits().then(text)).toContain('no answer for 10 s');
    expect(await text()).toContain('Check that you are online');
    await expectSoundPage(page, 'files-failed');

    hub.intercept = (_, response) => response.writeHead(403).end();
    await press('Retry');
    await shows('refused the request (status 403). Check that no firewall');

    let [breaks, isSending] = [true, false];
    hub.intercept = ({ url, method, headers }, response) => {
      if (!breaks || method !== 'GET' || !url.endsWith('model.safetensors')) return false;
      if (headers.range) return response.destroy();
      isSending = true;
      response.on('close', () => {
        isSending = false;
      });
      response.writeHead(200, { 'content-length': 90e6 }).write(Buffer.alloc(2e6));
      return true;
    };
    await press('Retry');
    await shows(': 2 of 91 MB');
    await expectSoundPage(page, 'files-downloading');
    await expect.poll(() => playground.skipWaits().then(text)).toContain('Retry');

    await press('Retry');
    await expect.poll(() => isSending).toBe(true);
    await press('Cancel');
    await shows('Choose what to search.');
    // No worker that could go on with the download is left.
    await expect.poll(() => isSending).toBe(false);
    breaks = false;
    const asked = hub.requests.length;
    await playground.skipWaits();
    await expectSoundPage(page, 'files-cancelled');
    expect(hub.requests.slice(asked)).toEqual([]);
    await press('Search the words alone');
    await shows('Ready to search the words.');
  });

  test('words alone are searched, with the player, and names, cues and queries stay text', async () => {
    await ask(`open the door ${MARKUP}`);
    expect((await moments())[0]).toMatch(/0:04–0:08.*door <img src=x>/s);
    expect(await text()).toContain('The pictures were not searched.');
    expect(await page.locator('img').count()).toBe(0);
    expect(hub.requests.filter(({ path }) => path.includes('siglip'))).toEqual([]);
    await expectSoundPage(page, 'files-words');
  });

  // The clock starts after the file's length, where Chromium lets no seek go at first.
  const LATE = ['-output_ts_offset', '30'];
  test.each([
    // Firefox reads an MP4's delay in each track's own unit of time. Unless these agree, it plays the tracks out of step.
    ['late.mp4', ['-c', 'copy', '-video_track_timescale', '16000', ...LATE]],
    ['late.mkv', ['-c', 'copy', ...LATE]],
    ['late-silent.mp4', ['-an', '-c', 'copy', ...LATE]],
    ['late-silent.mkv', ['-an', '-c', 'copy', ...LATE]],
    ['late-silent.webm', ['-an', '-g', '10', ...LATE]],
    // Its sound starts at 0, and its picture only at 3.5 s. If that were taken for the start, 4 s would be yellow.
    ['late-picture.mkv', ['-vf', 'trim=start=3.5', '-vsync', 'passthrough', '-g', '10', '-c:a', 'copy']],
  ])('the query outlasts the file, and the right scene of %s is played', async (name, args) => {
    await ask('open the door');
    await chooseVideo(name, converted(name, ...args));
    await shows('“open the door”');
    expect(await page.locator('#query').inputValue()).toBe('open the door');
    await expect.poll(() => colourInPlayer(page)).toBe('b');
    await ask('a tax receipt');
    expect((await moments())[0]).toContain('0:08–0:12');
    await expect.poll(() => colourInPlayer(page)).toBe('y');
  });

  async function clickScore() {
    const lane = page.locator('.track.playable:visible');
    await lane.click({ position: { x: (await lane.boundingBox()).width / 3, y: 5 } });
  }

  test.each([
    ['its button', () => press('Play from 0:04')],
    ['its mark', () => press(/^Moment 1,/)],
    ['the score at its start', clickScore],
    ['its words', () => page.locator('.words').first().click()],
  ])('a moment is played by %s', async (_, click) => {
    if (!(await text()).includes('plain.mp4')) await chooseVideo('plain.mp4', readFileSync(plain));
    await ask('open the door');
    await expect.poll(position).toBeCloseTo(4, 1);
    await player.evaluate((player) => Object.assign(player, { currentTime: 1, playbackRate: 0 }).pause());
    await click();
    await expect
      .poll(() => player.evaluate(({ paused, currentTime }) => [paused, Math.round(currentTime)]))
      .toEqual([false, 4]);
  });

  test.each([
    ['lossless.mkv', ['-c:v', 'ffv1', '-an'], 'cannot decode its video'],
    ['old.avi', [], 'not a video that can be read in a browser'],
    ['broadcast.ts', ['-c', 'copy'], 'Search the pictures too'],
  ])('%s cannot be played, which is said, and its words are searched', async (name, args, said) => {
    await chooseVideo(name, converted(name, ...args));
    await shows(`This browser cannot play ${name}`);
    await shows('“open the door”');
    expect(await text()).toContain(said);
    expect([await player.count(), (await moments())[0]]).toEqual([0, expect.not.stringContaining('Play')]);
    if (name === 'old.avi') await expectSoundPage(page, 'files-unplayable');
  });

  test('a sound file is played, and its words are searched', async () => {
    await chooseVideo('talk.wav', converted('talk.wav'));
    await shows('plays only the sound');
    await shows('“open the door”');
    expect(await text()).toContain('talk.wav has only sound.');
  });

  test('"Nothing matches" comes with a warning for cues past the end, and for flawed ones', async () => {
    await chooseVideo('plain.mp4', readFileSync(plain));
    await choose(
      'subtitles',
      'b.srt',
      `${srt(...CUES, [20, 24, 'A volcano erupts.'])}5\n00:00:xx,000 --> 00:00:yy,000\nLost\n`,
    );
    await shows('Cues left out, as they start after the end at 12 s: 1.');
    await ask('a volcano erupts');
    expect(await text()).toMatch(/b\.srt: line \d+.*Cues left out.*Nothing matches/s);
    await expectSoundPage(page, 'files-warnings');
  });

  test('subtitles that all start after the end are not taken for words to search', async () => {
    await choose('subtitles', 'other.srt', srt([20, 24, 'A volcano erupts.'], [24, 28, 'Lava flows.']));
    await shows('Cues left out, as they start after the end at 12 s: 2.');
    await shows('add subtitles to search its words');
    expect(await text()).not.toContain('Nothing matches');
  });

  test('on a long file, marks can be read and do not overlap, and a long passage opens', async () => {
    const bread =
      'Knead the dough for the bread, let it rise, and bake the loaf in a hot oven until the crust is brown.';
    const baking = (from) =>
      [0, 1, 2, 3, 4, 5, 6].map((at) => [from + 5 * at, from + 5 * at + 5, `${at + 1}. ${bread}`]);
    const others = Array.from({ length: 60 }, (_, at) => [120 * at + 60, 120 * at + 70, CUES[2][2]]);
    await press('Remove the video');
    await choose('subtitles', 'long.srt', srt(...others, ...baking(0), ...baking(3600), ...baking(3840)));
    await shows('long.srt');
    await ask('baking bread');
    await expectSoundPage(page, 'files-long');
    await page.setViewportSize({ width: 320, height: 900 });
    const marks = () =>
      page.locator('.mark:visible').evaluateAll((marks) => marks.map((mark) => mark.getBoundingClientRect().toJSON()));
    const isApart = (a, b) =>
      a === b || a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
    const isReadable = (mark, _, all) =>
      mark.width >= 24 && mark.left >= 0 && all.every((other) => isApart(mark, other));
    await expect.poll(async () => (await marks()).map(isReadable)).toEqual([true, true, true]);

    const hidden = () =>
      page
        .locator('.words')
        .first()
        .evaluate((words) => words.scrollHeight - words.clientHeight);
    expect(await hidden()).toBeGreaterThan(0);
    await page.getByRole('button', { name: 'Show all' }).first().click();
    await expect.poll(hidden).toBe(0);
    expect(errors).toEqual([]);
  });

  test('speech is transcribed only when that is asked for, also after a failure', async () => {
    await page.reload();
    await page.getByRole('tab', { name: 'Your own file' }).click();
    const lines = [
      [1, 'Zebras run by.'],
      [6.1, 'The door opens.'],
    ];
    await chooseVideo('podcast.wav', readFileSync(ffmpeg(at('podcast.wav'), saying(lines, 9))));
    await shows('Search the speech');
    expect(hub.requests.filter(({ path }) => path.includes('whisper'))).toEqual([]);
    await press(/^Search the speech/);
    await shows('Retry');
    hub.publish(SPEECH, WHISPER);
    await press('Retry');
    await shows('Ready to search the words.');
    await ask('someone opens a door');
    expect((await moments())[0]).toMatch(/0:06–0:08.*The door opens/s);
  });
});
