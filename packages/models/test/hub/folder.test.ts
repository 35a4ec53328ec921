import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isModelName } from '@vtg/models';
import { cacheFolder, openModelFiles } from '@vtg/models/node';
import { expect, test, vi } from 'vitest';
import { sha256 } from '../../../../test/mock-hub.js';
import { folderWith } from '../../../../test/scratch.js';
import { expectFailure, FILES, NAME, setEnvironment, setting, WEIGHTS, weights } from './setting.js';

test('a name is owner/model, with or without a revision', () => {
  const names = ['a/b', 'Qwen/Qwen2.5-0.5B', 'a/b@v1.0', 'a/b@refs/pr/1'];
  const others = [
    'b',
    './b',
    '/a/b',
    'a/b/c',
    'a/glove.txt',
    'a/b@',
    'a/b@../c',
    'a/b@c/../d',
    'a/b@c@d',
    'http://a/b',
  ];
  expect([...names, ...others].filter(isModelName)).toEqual(names);
});

test('what is neither a folder nor a name is refused, with no request', async ({ onTestFinished }) => {
  const { hub, commit } = await setting();
  const [before, here] = [process.cwd(), folderWith({ 'acme/config.json': '{}' })];
  process.chdir(here);
  onTestFinished(() => process.chdir(before));
  await expectFailure(openModelFiles('tiny'), /no such folder, and a model's name has the form owner\/model/);
  await expectFailure(openModelFiles('acme/config.json'), /is a file\. Give the model's folder/);
  await expectFailure(openModelFiles(NAME), /no such folder\. For the model on the hub, write acme\/tiny@main/);
  expect(hub.requests).toEqual([]);
  expect((await openModelFiles(`${NAME}@main`)).location).toBe(`${NAME}@${commit}`);
  mkdirSync(NAME);
  expect((await openModelFiles(NAME)).location).toBe(join(process.cwd(), NAME));
});

test("a large file's hash is remembered until the file changes, even under its old size and time", async () => {
  const [folder, cache] = [folderWith(FILES), folderWith()];
  const hash = async () => (await openModelFiles(folder, { cache })).sha256(WEIGHTS);
  const path = join(folder, WEIGHTS);
  utimesSync(path, 5, 5);
  vi.setSystemTime(statSync(path).ctimeMs);
  expect([await hash(), readdirSync(cache)]).toEqual([sha256(weights), []]);

  vi.setSystemTime(Date.now() + 60_000);
  await hash();
  const note = join(cache, 'hashes-1', readdirSync(join(cache, 'hashes-1'))[0]);
  writeFileSync(note, readFileSync(note, 'utf8').replace(sha256(weights), 'a'.repeat(64)));
  expect(await hash()).toBe('a'.repeat(64));

  const [changed, { ctimeMs }] = [Buffer.from(weights).reverse(), statSync(path)];
  while (statSync(path).ctimeMs === ctimeMs) writeFileSync(path, changed);
  utimesSync(path, 5, 5);
  expect(await hash()).toBe(sha256(changed));
});

test('a cache that cannot be written only forgets hashes', async () => {
  const folder = folderWith(FILES);
  vi.setSystemTime(Date.now() + 60_000);
  const files = await openModelFiles(folder, { cache: join(folder, 'README.md') });
  expect(await files.sha256(WEIGHTS)).toBe(sha256(weights));
});

test('a folder says what it lacks, and knows a clone made without Git LFS', async () => {
  const pointer = 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n';
  const files = await openModelFiles(folderWith({ ...FILES, [WEIGHTS]: pointer }));
  expect([await files.has('config.json'), await files.has('1_Pooling'), await files.has('a/b')]).toEqual([
    true,
    false,
    false,
  ]);
  await expectFailure(files.download(['vocab.txt']), /has no file vocab\.txt/);
  await expectFailure(files.download([WEIGHTS]), /only a Git LFS pointer\. Run git lfs pull/);
});

test("vtg's cache folder follows the documented order", () => {
  setEnvironment({ VTG_CACHE: '', XDG_CACHE_HOME: '', HOME: '/home', USERPROFILE: '/home' });
  expect(cacheFolder()).toBe(resolve('/home/.cache/vtg'));
  setEnvironment({ XDG_CACHE_HOME: '/xdg' });
  expect(cacheFolder()).toBe(resolve('/xdg/vtg'));
  setEnvironment({ VTG_CACHE: '/own' });
  expect([cacheFolder(), cacheFolder('/given')]).toEqual([resolve('/own'), resolve('/given')]);
});
