// `vtg library`, with models in folders.
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFinder } from '@vtg/pipeline';
import { afterEach, expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { createProgram } from '../../pipeline/src/cli.js';
import { makeVideo } from '../../pipeline/test/make-video.js';
import { spawnVtg } from '../../pipeline/test/run-vtg.js';
import { CALIBRATION, TINY_CLIP } from '../../pipeline/test/tiny-clip.js';
import { TOY } from '../../pipeline/test/toy-text-model.js';
import { newServerDatabase, server } from './databases.js';
import { writeSubtitles } from './toys.js';

vi.stubEnv('VTG_CACHE', folderWith());
vi.stubEnv('HF_HUB_OFFLINE', '1');
afterEach(() => {
  process.exitCode = undefined;
});

/** Runs a command in this process, and gives what it printed. */
async function vtg(...args) {
  const printed = { stdout: '', stderr: '' };
  const record = (stream, end) => (text) => {
    printed[stream] += text + end;
    return true;
  };
  const spies = [
    vi.spyOn(console, 'log').mockImplementation(record('stdout', '\n')),
    vi.spyOn(process.stderr, 'write').mockImplementation(record('stderr', '')),
  ];
  await createProgram()
    .parseAsync(args.flat(), { from: 'user' })
    .finally(() => spies.map((spy) => spy.mockRestore()));
  return printed;
}

const SCENES = [
  ['red', 7],
  ['green', 5],
  ['blue', 9],
];
const MODELS = ['--clip', TINY_CLIP, '--text', TOY];
const CALIBRATED = ['--calibration', JSON.stringify({ ...CALIBRATION, words: { midpoint: 0.95, slope: 100 } })];

test('videos are queued, worked on, found, listed and removed, and the models are named once', async () => {
  const db = await newServerDatabase();
  const library = (...args) => vtg('library', args, '--db', db);
  const folder = folderWith({ 'broken.mp4': 'This is no video.' });
  const video = makeVideo(join(folder, 'a\u001b[2J.mp4'), SCENES);
  const notes = writeSubtitles(join(folder, 'notes.srt'), ['door', 'book']);
  const shown = video.replace('\u001b', '\\u001b');

  const queued = await library(
    'add',
    folder,
    '--queue',
    ...MODELS,
    '--metadata',
    'course=a=b',
    '--metadata',
    '{"year":1}',
  );
  expect(queued.stdout).toBe('Videos added: 0; queued: 3.\n');
  const worked = await library('work', '--until-empty');
  expect([worked.stdout.split('\n').sort(), process.exitCode]).toEqual([['', `Added ${shown}`, `Added ${notes}`], 1]);
  expect((await library('status')).stdout).toMatch(
    /^Videos: 2, of 33 s in all\..*Failed: 1\.\n.*broken.mp4: .*not a video/s,
  );

  const found = await library('find', 'green', '--json', '--top', '1', '--where', 'course=a=b', ...CALIBRATED);
  expect(JSON.parse(found.stdout)).toEqual({
    moments: [{ video, start: 7, end: 12, score: expect.any(Number), matched: ['frames'] }],
  });
  expect((await library('find', 'book', '--no-frames', ...CALIBRATED)).stdout).toMatch(
    /^0:00:06.0 – 0:00:12.0 .*notes.srt {2}book\n/,
  );
  for (const command of [['find', 'book'], ['list']])
    expect((await library(...command, '--where', 'year=1')).stdout).toMatch(/--where keeps no video.*is text/);
  expect((await library('find', 'green', '--no-frames', ...CALIBRATED)).stdout).toMatch(
    /^Nowhere.*Closest.*--min-score 0/s,
  );
  expect((await library('list')).stdout).toContain(`${shown}  21 s  frames  {"year":1,"course":"a=b"}`);

  rmSync(join(folder, 'broken.mp4'));
  const again = await library('add', folder, join(folder, 'none.mp4'), '--prune');
  expect(again.stdout).toBe('Videos added: 0; unchanged: 2; failed: 1; removed: 1.\n');
  expect(await library('remove', notes, 'other')).toEqual({
    stdout: 'Videos removed: 1.\n',
    stderr: 'Not removed: the library has no video other.\n',
  });
  expect(JSON.parse((await library('list', '--json')).stdout)).toMatchObject({ videos: [{ id: video }] });

  const { query } = await server();
  const [{ dump }] = await query(db, "SELECT database_to_xml(true, false, '')::text AS dump");
  expect([dump.includes('a=b'), dump.includes('s3cret')]).toEqual([true, false]);
});

test('a trained model measures the moments', async () => {
  const folder = folderWith();
  const videos = folderWith();
  const paths = [SCENES, SCENES.toReversed()].map((scenes, at) => makeVideo(join(videos, `${at}.mp4`), scenes));
  const label = (vid, qid) => JSON.stringify({ qid, vid, query: 'green', duration: 21, relevant_windows: [[8, 13]] });
  const [labels, features, run] = ['labels.jsonl', 'features', 'run'].map((name) => join(folder, name));
  writeFileSync(labels, ['0', '1'].map(label).join('\n'));
  await vtg('extract', videos, '--clip', TINY_CLIP, '--out', features);
  const data = ['--train', labels, '--val', labels, '--features', features, '--text', TINY_CLIP];
  await vtg('train', '--model', 'vslnet', data, '--out', run, '--epochs', '1', '--set', 'model.dim=16');

  const db = ['--db', await newServerDatabase()];
  writeSubtitles(join(videos, '0.srt'), ['door']);
  await vtg('library', 'add', videos, db, MODELS);
  const { moments, notes } = JSON.parse((await vtg('library', 'find', 'green', db, '--model', run, '--json')).stdout);
  const finder = await createFinder({ model: run });
  const expected = [];
  for (const video of paths)
    for (const { start, end, score } of await (await finder.index(video)).find('green'))
      expected.push({ video, start, end, score });
  expect(moments).toMatchObject(expected.sort((a, b) => b.score - a.score).slice(0, 5));
  expect([moments.length, notes]).toEqual([5, [expect.stringContaining('The words were not searched')]]);
});

test('the built command prints no password, wherever the URL is put', async () => {
  const db = await newServerDatabase();
  const cases = [
    ['library', 'status', `--bd=${db}`, '--db', db],
    ['library', 'add', db, '--db', db],
    ['library', 'list', '--where', db, '--db', db],
    ['library', db],
    [`--db=${db}`, 'library', 'status'],
    ['find', 'a.mp4', 'red', `--db=${db}`],
    ['find', db, 'red'],
  ];
  for (const { code, stdout, stderr } of await Promise.all(cases.map((args) => spawnVtg(args))))
    expect([code, stdout, stderr.includes('***'), stderr.includes('s3cret')]).toEqual([1, '', true, false]);
});

test('a worker says that its library is empty, and ends on SIGTERM', async () => {
  const worker = spawnVtg(['library', 'work', '--db', await newServerDatabase()]);
  await once(worker.child.stderr, 'data');
  worker.child.kill('SIGTERM');
  expect(await worker).toEqual({
    code: 'SIGTERM',
    stdout: '',
    stderr: expect.stringMatching(/^The library is empty.*\nTaking jobs until Ctrl-C.\n$/),
  });
});
