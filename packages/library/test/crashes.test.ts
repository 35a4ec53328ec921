// Killed processes, and a server that crashes. The children run the built package.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, renameSync, utimesSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Rng } from '@vtg/core';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { makeVideo } from '../../pipeline/test/make-video.js';
import { idsIn, newFolder, newServerDatabase, open, server } from './databases.js';
import { rgbEncoder } from './rgb.mjs';

const folder = folderWith();
const paths = ['red', 'blue', 'lime', 'yellow'].map((colour, at) => {
  const scenes = [
    ['black', 100 + 70 * at],
    [colour, 9],
    ['white', 170],
  ];
  return makeVideo(join(folder, `${at}.mp4`), scenes, ['-vf', 'fps=1']);
});
const QUERIES = ['255 0 0', '0 0 255', '0 255 0', '255 255 0', '255 255 255'];

const openRgb = (db, onFrames?, options = {}) => open(db, { clip: rgbEncoder(onFrames), ...options });
const answersOf = (library) => Promise.all(QUERIES.map((query) => library.find(query, { top: 10 })));

async function expected() {
  const library = await openRgb(await newServerDatabase());
  await library.add(folder);
  return answersOf(library);
}

function start(...args) {
  const child = fork(join(import.meta.dirname, 'child.mjs'), args, { execArgv: [] });
  onTestFinished(() => void child.kill('SIGKILL'));
  return Object.assign(child, { ended: once(child, 'exit').then(([code, signal]) => signal ?? code) });
}

test('workers are killed 20 times and the server crashes, and every video is there once', async () => {
  const { stop, start: restart, query } = await server();
  const db = await newServerDatabase();
  const library = await openRgb(db);
  const rng = new Rng(0);
  const copies = folderWith();
  let kills = 0;

  /** Kills each worker after a random number of batches. A part has up to 64, so some kills come as one is stored. */
  async function killWorkers() {
    while (kills < 20) {
      const worker = start(db);
      let left = rng.integer(1, 70);
      worker.on('message', () => --left === 0 && setTimeout(rng.uniform(0, 20)).then(() => worker.kill('SIGKILL')));
      const ending = await worker.ended;
      if (ending === 'SIGKILL') kills++;
      // If the queue has run dry, there is more to do.
      else {
        expect(ending).toBe(0);
        const path = join(copies, `${kills}-${rng.integer(0, 1e9)}.mp4`);
        cpSync(paths[3], path);
        extra.push(...(await library.add(path, { queue: true })).queued);
      }
    }
  }
  const extra = [];
  await library.add(folder, { queue: true });
  // This one lives through the crash.
  let hasCrashed = false;
  const crash = async () => {
    if (hasCrashed) return;
    hasCrashed = true;
    stop('immediate');
    await setTimeout(300);
    restart();
  };
  const survivor = await openRgb(db, crash);
  const stopSurvivor = new AbortController();
  await survivor
    .work({ lease: 1, signal: stopSurvivor.signal, onVideo: () => stopSurvivor.abort('done') })
    .catch((reason) => expect(reason).toBe('done'));
  await Promise.all([killWorkers(), killWorkers()]);
  stop('immediate');
  restart();
  expect(await Promise.all([start(db).ended, start(db).ended])).toEqual([0, 0]);

  expect(await idsIn(library)).toEqual([...paths, ...extra].sort());
  expect(await library.status()).toMatchObject({ queued: 0, unfinished: 0, failed: [] });
  for (const id of extra) await library.remove(id);
  expect(await answersOf(library)).toEqual(await expected());
  expect(await query(db, 'SELECT sum(steps)::integer AS steps FROM vtg.places')).toEqual([{ steps: 4 * 279 + 420 }]);
}, 300_000);

test('an embedded library that is killed opens with every finished video, and goes on', async () => {
  const db = await newFolder();
  const adding = start(db, folder);
  let finished = 0;
  adding.on('message', ({ done }) => {
    finished = done ?? finished;
    if (finished === 2 && done === undefined) adding.kill('SIGKILL');
  });
  expect(await adding.ended).toBe('SIGKILL');
  const library = await openRgb(db);
  expect(await idsIn(library)).toEqual(paths.slice(0, 2));
  await library.close();
  expect(await start(db, folder).ended).toBe(0);
  expect(await answersOf(await openRgb(db))).toEqual(await expected());
});

test("two workers that end a video's last parts at once publish it once", async () => {
  const db = await newServerDatabase();
  await (await openRgb(db)).add(paths[3], { queue: true });
  const published = [];
  const workers = await Promise.all([0, 1, 2].map(() => openRgb(db)));
  await Promise.all(workers.map((one) => one.work({ untilEmpty: true, onVideo: (video) => published.push(video) })));
  expect(published).toEqual([{ video: paths[3] }]);
});

test('a slow worker keeps its job, and one that is stopped or broken hands it back', async () => {
  const { query } = await server();
  const db = await newServerDatabase();
  const short = makeVideo(join(folderWith(), 'short.mp4'), [['red', 3]]);
  const stop = new AbortController();
  const stopped = await openRgb(db, async () => stop.abort(new Error('Enough.')));
  await stopped.add(short, { queue: true });
  await expect(stopped.work({ signal: stop.signal })).rejects.toThrow('Enough.');
  const broken = await openRgb(db, () => Promise.reject(new Error('No GPU.')));
  await expect(broken.work()).rejects.toMatchObject({ code: 'MODEL_UNAVAILABLE' });
  expect(await query(db, "SELECT FROM vtg_queue.job WHERE state = 'active'")).toEqual([]);

  let batches = 0;
  const slowly = () => setTimeout(4500, batches++);
  const workers = await Promise.all([0, 1].map(() => openRgb(db, slowly)));
  await Promise.all(workers.map((one) => one.work({ untilEmpty: true, lease: 3 })));
  expect([batches, await idsIn(stopped)]).toEqual([1, [short]]);
});

test('a file that kills every worker is given up', async () => {
  const { query } = await server();
  const db = await newServerDatabase();
  const library = await openRgb(db);
  await library.add(paths[0], { queue: true });
  await query(db, "UPDATE vtg_queue.job SET retry_count = 24, state = 'active', started_on = now() - interval '1 day'");
  await library.work({ untilEmpty: true });
  expect((await library.status()).failed).toEqual([
    { video: paths[0], cause: expect.stringContaining('25 workers died') },
  ]);
});

test('a video that ends every worker is named, and then given up', async () => {
  const { query } = await server();
  const db = await newServerDatabase();
  const broken = await openRgb(db, () => Promise.reject(new Error('No GPU.')));
  await broken.add(paths[0], { queue: true });
  for (const _ of [1, 2, 3, 4]) {
    await expect(broken.work({ untilEmpty: true })).rejects.toThrow(/0\.mp4: .*No GPU.*add it again/);
    await query(db, 'UPDATE vtg_queue.job SET start_after = now()');
  }
  await broken.work({ untilEmpty: true });
  expect((await broken.status()).failed).toEqual([{ video: paths[0], cause: expect.stringContaining('No GPU') }]);
});

test('a file that is out of reach is tried a lease later, and its stored parts outlast its failure', async () => {
  const { query } = await server();
  const db = await newServerDatabase();
  const path = join(folderWith(), 'shared.mp4');
  cpSync(paths[0], path);
  const keysOfParts = () => query(db, "SELECT video FROM vtg.parts WHERE reads = 'frames'");
  // The drive goes while the second part is read.
  let isAway = false;
  const library = await openRgb(db, async () => {
    if (isAway || (await keysOfParts()).length === 0) return;
    isAway = true;
    renameSync(path, `${path}.away`);
  });
  await library.add(path, { queue: true });
  const stop = new AbortController();
  const working = library.work({ lease: 1000, signal: stop.signal }).catch(() => undefined);
  const waiting = "SELECT FROM vtg_queue.job WHERE start_after > now() + interval '900 s'";
  await expect.poll(() => query(db, waiting), { timeout: 30_000 }).not.toEqual([]);
  stop.abort();
  await working;
  await query(db, `UPDATE vtg_queue.job SET start_after = now(), data = data || '{"failures":2}'`);
  await library.work({ untilEmpty: true });
  expect([(await library.status()).failed, await keysOfParts()]).toMatchObject([[{ video: path }], [{ video: 1 }]]);

  renameSync(`${path}.away`, path);
  await library.add(path, { queue: true });
  await library.work({ untilEmpty: true });
  expect([await idsIn(library), await keysOfParts()]).toEqual([[path], [{ video: 1 }, { video: 1 }]]);
});

test('parts that disagree are all read again', async () => {
  const { query } = await server();
  const db = await newServerDatabase();
  const library = await openRgb(db);
  await library.add(paths[0], { queue: true });
  await query(db, 'UPDATE vtg.videos SET duration = 5, step = 1');
  await expect(library.add(paths[0])).rejects.toThrow('the same ffmpeg');
  expect((await library.add(paths[0])).added).toEqual([paths[0]]);
});

test('a queued video that a stopped add has begun anew is still finished', async () => {
  const db = await newServerDatabase();
  const path = makeVideo(join(folderWith(), 'short.mp4'), [['red', 3]]);
  const stop = new AbortController();
  let batches = 0;
  const library = await openRgb(db, async () => (batches++ === 0 ? utimesSync(path, 1, 1) : stop.abort('Enough.')));
  await library.add(path, { queue: true });
  await expect(library.add(path, { signal: stop.signal })).rejects.toBe('Enough.');
  await library.work({ untilEmpty: true });
  expect(await idsIn(library)).toEqual([path]);
});

test('a signal stops a worker whose server has gone silent', async () => {
  const url = new URL(await newServerDatabase());
  const [port, sockets] = [Number(url.port), []];
  let onRequest = (bytes, forward) => forward(bytes);
  const proxy = createServer((client) => {
    const database = connect(port, '127.0.0.1');
    for (const socket of [client, database]) sockets.push(socket.on('error', () => {}));
    client.on('data', (bytes) => onRequest(bytes, () => database.write(bytes)));
    database.pipe(client);
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = `${proxy.address().port}`;
  const library = await openRgb(url.href);
  // The opening of the queue, the expiry of jobs, and the start of a new connection.
  for (const unanswered of ['vtg_queue.version', 'deleted_jobs', 'application_name']) {
    const stop = new AbortController();
    onRequest = (bytes, forward) => (bytes.includes(unanswered) ? stop.abort(unanswered) : forward());
    await expect(library.work({ signal: stop.signal })).rejects.toBe(unanswered);
  }
  for (const socket of sockets) socket.destroy();
});
