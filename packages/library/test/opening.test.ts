import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { openLibrary } from '@vtg/library';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, PASSWORD } from '../../../test/postgres.mjs';
import { folderWith } from '../../../test/scratch.js';
import { openDatabase } from '../src/database/open.js';
import { MIGRATIONS, migrate } from '../src/database/schema.js';
import { idsIn, newServerDatabase, open, server } from './databases.js';
import { rgbEncoder } from './rgb.mjs';
import { randomVideo, writeSubtitles } from './toys.js';

const errorOf = (options) =>
  openLibrary(options).then(
    () => expect.unreachable(),
    (error) => error,
  );

test('an embedded library is open once at a time, and what a kill left of its making is made again', async () => {
  const db = folderWith({ 'vtg-pglite.unfinished': '', 'vtg-pglite/PG_VERSION': '1', 'mine.txt': 'kept' });
  expect((await errorOf({ db, create: false })).code).toBe('NOT_FOUND');
  const first = await open(db);
  await first.add(randomVideo(0, 9), { id: 'a' });
  expect(await errorOf({ db })).toMatchObject({
    code: 'BUSY',
    message: expect.stringContaining(`Process ${process.pid}`),
  });
  const working = first.work().catch((error) => error.message);
  await first.close();
  expect([await working, process.exitCode]).toEqual(['the library was closed.', undefined]);
  await expect(first.list()).rejects.toThrow('has been disposed');
  expect(readdirSync(db)).toEqual(['mine.txt', 'vtg-pglite']);

  for (const lost of ['global/pg_control', 'PG_VERSION']) {
    rmSync(join(db, 'vtg-pglite', lost));
    expect((await errorOf({ db })).code).toBe('DAMAGED');
  }
});

test('a place with no library is left alone unless one is to be made', async () => {
  const folder = join(folderWith(), 'mistyped');
  for (const db of [folder, await newServerDatabase()])
    expect((await errorOf({ db, create: false })).message).toContain('there is no library here');
  expect(existsSync(folder)).toBe(false);
});

test('no error shows a password, and no folder is named after one', async () => {
  const { urlOf } = await server();
  const { host } = new URL(urlOf('postgres'));
  const closed = urlOf('postgres').replace(host, `127.0.0.1:${await freePort()}`);
  for (const [db, message] of [
    [urlOf('absent'), 'database "absent" does not exist'],
    [closed, 'no connection to the database'],
    [`postgres://vtg:s3cret@${host}/postgres`, 'password authentication failed'],
    [`postgres://vtg@${host}/postgres?password=s3cret`, 'password authentication failed'],
    [`postgres://vtg@${host}/postgres`, 'needs a password'],
    [`postgres://vtg:${PASSWORD}@${host}/postgres`, 'percent-encoded'],
    [`postgres://vtg:1/s3cret@${host}/postgres`, 'percent-encoded'],
    [`postgres://vtg:s3cret@${host}x/postgres`, 'cannot be read'],
    [`postgress://vtg:s3cret@${host}/postgres`, 'db must be a folder, or a URL'],
    [`postgres:/vtg:s3cret@${host}/postgres`, 'db must be a folder, or a URL'],
    [`v:s3cret@${host}/postgres`, 'db must be a folder, or a URL'],
    ['user=vtg password=s3cret', 'db must be a folder, or a URL'],
    [undefined, 'db must be a folder, or a URL'],
  ]) {
    const error = await errorOf({ db });
    expect(error.message).toContain(message);
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain('s3cret');
  }
});

test('a server without pgvector, and a role that may not enable it, are told what to do', async () => {
  const { query, folder, newDatabase } = await server();
  const db = await newDatabase('bare');
  await query(db, "CREATE ROLE guest LOGIN PASSWORD 'guest'");
  expect((await errorOf({ db: db.replace(/vtg:.*@/, 'guest:guest@') })).message).toContain('CREATE EXTENSION vector;');
  // This database sees only the extensions in this folder.
  await query(db, `ALTER DATABASE bare SET extension_control_path = '${folder}'`);
  mkdirSync(join(folder, 'extension'));
  const control = join(folder, 'extension/vector.control');
  writeFileSync(control, "default_version = '0.7.4'");
  expect((await errorOf({ db })).message).toContain('pgvector is 0.7.4. Install pgvector 0.8 or later');
  rmSync(control);
  expect(await errorOf({ db })).toMatchObject({
    code: 'SETUP',
    message: expect.stringContaining('no pgvector. Install'),
  });
});

test('many may start a library at once, and a role that only reads can search it', async () => {
  const { query } = await server();
  const db = await newServerDatabase();
  const libraries = await Promise.all([0, 1, 2, 3].map(() => open(db)));
  await Promise.all(libraries.map((library) => library.work({ untilEmpty: true })));
  await Promise.all(libraries.map((library, at) => library.add(randomVideo(at, 9), { id: `${at % 2}` })));
  await query(db, "CREATE ROLE reader LOGIN PASSWORD 'reader' IN ROLE pg_read_all_data");
  const reader = await open(db.replace(/vtg:.*@/, 'reader:reader@'));
  expect([await idsIn(reader), (await reader.find('topic 1', { top: 1, minScore: 0 })).length]).toEqual([
    ['0', '1'],
    1,
  ]);
  await expect(reader.remove('0')).rejects.toThrow('permission denied');
});

test('a migration keeps the videos, one that fails changes nothing, and a newer library is refused', async () => {
  const db = await newServerDatabase();
  const library = await open(db);
  await library.add(randomVideo(0, 9), { id: 'a' });
  const database = await openDatabase(db, false);
  onTestFinished(() => database.close());
  const next = [...MIGRATIONS, 'ALTER TABLE vtg.videos ADD later integer'];
  await expect(migrate(database, false, undefined, [...next, 'SELECT 1 / 0'])).rejects.toThrow('division by zero');
  await migrate(database, false, undefined, next);
  expect(await idsIn(library)).toEqual(['a']);
  expect(await errorOf({ db })).toMatchObject({ code: 'UNSUPPORTED', message: expect.stringContaining('Upgrade vtg') });
});

test('a library of version 1 is searched and added to', async () => {
  const { query } = await server();
  const db = await newServerDatabase();
  await query(db, readFileSync(join(import.meta.dirname, 'version-1.sql'), 'utf8'));
  const library = await open(db, {
    clip: rgbEncoder(),
    text: { ...rgbEncoder(), id: 'rgb-words', encodeFrames: undefined },
  });
  expect(await library.list()).toEqual([
    { id: 'talk', duration: 12, metadata: { year: 2024 }, reads: ['frames', 'words'] },
  ]);
  expect([await library.find('0 0 255'), await library.find('0 255 0', { where: { year: 2024 } })]).toMatchObject([
    [{ video: 'talk', start: 7, end: 12, matched: ['frames'] }],
    [{ video: 'talk', start: 0, end: 6, matched: ['words'], text: '0 255 0' }],
  ]);
  await library.add(writeSubtitles(join(folderWith(), 'new.srt'), ['255 255 0']), { id: 'new' });
  expect(await library.find('255 255 0')).toMatchObject([{ video: 'new' }]);
});

test('the vector index is built as the library doubles, is used, and outlives a build that was killed', async () => {
  const { query } = await server();
  const db = await newServerDatabase();
  const library = await open(db);
  const add = (id) => library.add(randomVideo(id, 4500, { topics: 400, longest: 1 }), { id: `${id}` });
  const indexes = async () =>
    (await query(db, "SELECT indexname FROM pg_indexes WHERE indexdef ~ 'ivfflat'")).map(({ indexname }) => indexname);
  await add(0);
  expect(await indexes()).toEqual(['places_1_1']);
  // It fails on its first duplicate, and stays as an invalid index.
  await expect(query(db, 'CREATE UNIQUE INDEX CONCURRENTLY places_1_2 ON vtg.places (space)')).rejects.toThrow();
  await add(1);
  await add(2);
  await add(3);
  expect((await indexes()).length).toBe(1);
  const [{ lists, places_indexed }] = await query(db, 'SELECT * FROM vtg.spaces');
  expect([lists, places_indexed > 8192]).toEqual([Math.round(Math.sqrt(places_indexed)), true]);

  await library.find('topic 1');
  await library.find('topic 1', { where: {}, videos: ['0', '1', '2'] });
  await library.close();
  const scans = "SELECT idx_scan::integer FROM pg_stat_user_indexes WHERE indexrelname ~ '^places_1_'";
  await expect.poll(() => query(db, scans), { timeout: 30_000 }).toEqual([{ idx_scan: 2 }]);
});
