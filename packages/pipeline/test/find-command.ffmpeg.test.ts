import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { intersection, iou } from '@vtg/metrics';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { ffmpeg, makeVideo, tone } from './make-video.js';
import { spawnVtg } from './run-vtg.js';
import { CALIBRATION, TINY_CLIP } from './tiny-clip.js';
import { TOY } from './toy-text-model.js';

const ENCODERS = ['--clip', TINY_CLIP, '--text', TOY, '--cache', 'cache', '--threads', '1'];
const NAME = `-it's "é": 1.mp4`;
const folder = folderWith({
  'talk.vtt': '\ufeffWEBVTT\r\n\r\n00:04.000 --> 00:20.000\r\nbook\r\n\r\n00:00.000 --> 00:04.000\r\n<i>door</i>\r\n',
  'many/broken.mp4': 'no video',
});
const at = (name) => join(folder, name);
const find = (...args) =>
  spawnVtg(['find', ...ENCODERS, '--calibration', JSON.stringify(CALIBRATION), ...args], folder);
makeVideo(at(NAME), [
  ['red', 6],
  ['green', 4],
]);
makeVideo(at('many/a.mp4'), [
  ['red', 6],
  ['blue', 4],
]);
makeVideo(at('many/b.webm'), [
  ['green', 3],
  ['red', 3],
]);

test('--json gives the duration and the moments, for any name', async () => {
  const { code, stdout, stderr } = await find('--json', '--', NAME, 'green');
  expect([code, JSON.parse(stdout), stderr]).toEqual([
    0,
    { duration: 10, moments: [{ start: 6, end: 10, score: expect.any(Number), matched: ['frames'] }] },
    '',
  ]);
  expect(JSON.parse((await find('--json', `./${NAME}`, 'blue')).stdout)).toMatchObject({
    moments: [],
    closest: { score: expect.any(Number) },
  });
});

test('subtitles are shown with their words, or "Nowhere"', async () => {
  expect((await find('talk.vtt', 'door', '--top', '1')).stdout).toMatch(
    /^0:00:00.0 – 0:00:04.0 {2}[\d.]{4} {2}door\n$/,
  );
  expect(await find('talk.vtt', 'zebra', '--min-score', '1')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Nowhere.*\nClosest: 0:00:/),
  });
});

test('with no calibration there is no threshold, and the answer says that its scores only rank', async () => {
  const ask = async (...more) => (await spawnVtg(['find', 'talk.vtt', 'zebra', ...ENCODERS, ...more], folder)).stdout;
  expect(await ask()).toMatch(/^0:00:.*scores only rank/s);
  expect(JSON.parse(await ask('--json', '--top', '1'))).toMatchObject({ moments: [{}], calibrated: false });
});

test('"Nowhere" says that speech was not searched, and the page shows the closest moment and no path', async () => {
  makeVideo(at('many-words.mp4'), [['red', 4]], tone(4));
  const { stdout } = await find(at('many-words.mp4'), 'blue', '--no-speech', '--html', 'nowhere.html');
  expect(stdout).toMatch(/^Nowhere.*\nClosest: .*\nSpeech was not searched/);
  const page = readFileSync(at('nowhere.html'), 'utf8');
  expect([/closest/i.test(page), page.includes('Speech was not'), page.includes(folder)]).toEqual([true, true, false]);
});

test("a folder's moments name their files, and a broken one is listed once", async () => {
  const { code, stdout, stderr } = await find('many', 'green', '--json', '--html', 'many.html');
  expect(readFileSync(at('many.html'), 'utf8')).toMatch(/Searched 2 files in.*a\.mp4.*Not searched: <bdi>broken.mp4/s);
  expect(JSON.parse(stdout)).toMatchObject({ duration: 16, moments: [{ file: 'many/b.webm', start: 0, end: 3 }] });
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^Not searched: many\/broken.mp4: [^/]*not a video.*\nWrote many.html.\n$/),
  ]);
});

test('--html writes one page that holds its pictures and clips, and the query as text', async () => {
  expect((await find('many/a.mp4', 'blue <script>', '--min-score', '0', '--html', 'out/page.html')).code).toBe(0);
  const page = readFileSync(at('out/page.html'), 'utf8');
  for (const part of ['data:image/jpeg', 'data:video/', 'blue &lt;script&gt;']) expect(page).toContain(part);
});

test('--html plays sound that has a transcript', async () => {
  ffmpeg(at('talk.wav'), tone(20));
  await find('talk.wav', 'door', '--top', '1', '--html', 'sound.html');
  expect(readFileSync(at('sound.html'), 'utf8')).toContain('data:audio/');
});

test.each([
  [['talk.vtt', ' '], 'the query is empty'],
  [['gone.mp4', 'a'], 'gone.mp4: no such file or folder'],
  [['talk.vtt', 'a', '--html', 'talk.vtt'], 'must end in .html'],
  [['talk.vtt', 'a', '--capture', 'evidence'], 'needs --model and --html'],
  [['talk.vtt', 'a', '--min-score', '2'], 'from 0 to 1'],
])('%j is refused', async (args, message) =>
  expect(await find(...args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(message) }),
);

test("the guide's commands go from videos and a CSV to a search with the trained model", async () => {
  const own = folderWith();
  mkdirSync(join(own, 'videos'));
  const rows = Array.from({ length: 20 }, (_, video) => {
    const [colour, start, length] = [['red', 'green'][video % 2], 1 + ((video * 3) % 7), 3 + (video % 3)];
    makeVideo(join(own, `videos/v${video}.mp4`), [
      ['black', start],
      [colour, length],
      ['white', 14 - start - length],
    ]);
    return `v${video}.mp4,${colour},${start},${start + length}\n`;
  });
  writeFileSync(join(own, 'labels.csv'), `video,query,start,end\n${rows.join('')}`);
  makeVideo(join(own, 'new.mp4'), [
    ['black', 33],
    ['green', 4],
    ['white', 20],
  ]);
  const guide = readFileSync(join(import.meta.dirname, '../../../docs/find.md'), 'utf8');
  const [extract, train, search] = /## Train it on your own videos.*?```sh\n(.*?)\n```/s
    .exec(guide)[1]
    .split('\n')
    .map((line) => line.match(/"[^"]*"|\S+/g).slice(1))
    .map((words) =>
      words.map((word) => (word.startsWith('google/siglip') ? TINY_CLIP : word.startsWith('"') ? 'green' : word)),
    );
  const run = (words, ...more) => spawnVtg([...words, '--cache', 'cache', '--threads', '1', ...more], own);

  writeFileSync(join(own, 'videos/cut.mp4'), readFileSync(join(own, 'new.mp4')).subarray(0, 999));
  expect(await run(extract)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Not extracted: videos/cut.mp4: '),
  });
  expect(readdirSync(join(own, 'features'))).toHaveLength(rows.length + 1);
  expect((await run(extract)).stdout).toContain(': 0; already there: 20');
  expect(await run(train, '--set', 'dim=16', '--set', 'batchSize=4')).toMatchObject({ code: 0 });
  const [best] = JSON.parse(
    (await run(search, '--json', '--html', 'page.html', '--capture', 'evidence')).stdout,
  ).moments;
  for (const span of [best, best.citation]) expect(intersection(span, { start: 33, end: 37 })).toBeGreaterThan(0);
  expect(iou(best, { start: 33, end: 37 })).toBeGreaterThan(0.7);
  expect(readFileSync(join(own, 'page.html'), 'utf8')).toMatch(
    /cited.*evidence\.layers\.0.*a row for each span.*<path /s,
  );
}, 300_000);
