import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { openModelFiles } from '@vtg/models/node';
import { describe, expect, test } from 'vitest';
import { gitId, sha256, startHub } from '../../../../test/mock-hub.js';
import { folderWith } from '../../../../test/scratch.js';
import {
  expectFailure,
  FILES,
  fetchAll,
  hasTheWeights,
  NAME,
  setEnvironment,
  setting,
  textOf,
  WEIGHTS,
  weights,
} from './setting.js';

describe.each(['hub', 'mirror', 'resolve', 'static'])('from a server of the kind %s', (kind) => {
  test('files are read, whole or in part, and have their hashes', async () => {
    const { commit } = await setting(kind);
    const files = await openModelFiles(NAME);
    expect(files.location).toBe(`${NAME}@${kind === 'static' ? 'main' : commit}`);
    expect(await textOf(files, '1_Pooling/config.json')).toBe(FILES['1_Pooling/config.json']);
    expect([...(await files.read(WEIGHTS, { start: 5, end: 9 }))]).toEqual([...weights.subarray(5, 9)]);
    expect(await files.size(WEIGHTS)).toBe(weights.length);
    for (const [path, bytes] of Object.entries(FILES)) expect(await files.sha256(path)).toBe(sha256(bytes));
    expect([await files.has('README.md'), await files.has('vocab.txt'), await files.has('constructor')]).toEqual([
      true,
      false,
      false,
    ]);
    await expectFailure(files.read('vocab.txt'), /^acme\/tiny has no file vocab\.txt\.$/);
  });

  test('a cached model opens with the server gone, and offline', async () => {
    const { hub } = await setting(kind);
    const first = await fetchAll();
    await first.has('vocab.txt');
    await hub.stop();
    for (const HF_HUB_OFFLINE of ['', '1']) {
      setEnvironment({ HF_HUB_OFFLINE });
      for (const files of [await fetchAll(), await fetchAll(first.location)]) {
        expect(files.location).toBe(first.location);
        expect([await hasTheWeights(files), await files.has('vocab.txt')]).toEqual([true, false]);
      }
    }
  });

  test('a damaged file is fetched again', async () => {
    await setting(kind);
    const { folder } = await fetchAll();
    writeFileSync(join(folder, WEIGHTS), Buffer.from(weights).fill(0, 1000));
    truncateSync(join(folder, 'config.json'), 3);
    const files = await openModelFiles(NAME);
    expect([await hasTheWeights(files), await textOf(files, 'config.json')]).toEqual([true, FILES['config.json']]);
  });

  test('an unknown name or revision is refused, and leaves nothing', async () => {
    const { home } = await setting(kind);
    await expectFailure(openModelFiles('acme/none'), /^acme\/none cannot.*no such model, or it is private.*HF_TOKEN/);
    for (const revision of ['v9', 'a'.repeat(40)])
      await expectFailure(openModelFiles(`${NAME}@${revision}`), /no such (branch, tag or commit|model or revision)/);
    expect(readdirSync(home)).toEqual([]);
  });
});

describe.each(['hub', 'mirror', 'resolve'])('from a server of the kind %s, which knows commits', (kind) => {
  test('the hash of weights needs no download', async () => {
    const { hub } = await setting(kind);
    expect(await (await openModelFiles(NAME)).sha256(WEIGHTS)).toBe(sha256(weights));
    expect(hub.downloads()).toEqual([]);
  });

  test('a cached commit makes no request, and a cached branch asks only for its commit', async () => {
    const { hub, commit } = await setting(kind);
    const use = async (model) => {
      hub.requests.length = 0;
      const files = await fetchAll(model);
      await Promise.all([files.has('vocab.txt'), files.sha256(WEIGHTS), files.sha256('config.json')]);
      return hub.requests.filter(({ path }) => !path.includes('?')).map(({ method, path }) => `${method} ${path}`);
    };
    await use(NAME);
    expect(await use(`${NAME}@${commit}`)).toEqual([]);
    expect(await use(NAME)).toEqual([`HEAD /${NAME}/resolve/main/config.json`]);
  });

  test('a branch is followed, and what did not change is not fetched again', async () => {
    const { hub, commit } = await setting(kind);
    await fetchAll();
    const next = hub.publish(NAME, { ...FILES, 'config.json': '{}' });
    hub.requests.length = 0;
    const files = await fetchAll();
    expect([files.location, await textOf(files, 'config.json')]).toEqual([`${NAME}@${next}`, '{}']);
    expect(hub.downloads()).toEqual(['config.json']);
    expect(await textOf(await openModelFiles(`${NAME}@${commit}`), 'config.json')).toBe(FILES['config.json']);
  });
});

test("the cache has huggingface_hub's layout", async () => {
  const { hub, home, repo, commit, blobs } = await setting();
  const files = await fetchAll();
  await files.read('1_Pooling/config.json');
  expect(files.folder).toBe(join(repo, 'snapshots', commit));
  expect(readFileSync(join(repo, 'refs/main'), 'utf8')).toBe(commit);
  expect(readlinkSync(join(files.folder, WEIGHTS))).toBe(join('../../blobs', sha256(weights)));
  expect(readlinkSync(files.locate('1_Pooling/config.json'))).toBe(
    join('../../../blobs', gitId(FILES['1_Pooling/config.json'])),
  );
  expect(blobs()).toHaveLength(4);
  expect(JSON.parse(readFileSync(join(repo, `trees/${commit}.json`), 'utf8'))).toMatchObject({
    format_version: 1,
    files: {
      'README.md': { size: 6, blob_id: gitId('# Tiny') },
      [WEIGHTS]: { lfs_sha256: sha256(weights), lfs_size: weights.length },
    },
  });
  expect(readdirSync(join(home, 'vtg'))).toEqual(['hashes-1']);

  const other = hub.publish(NAME, { 'vocab.txt': 'a' }, { revision: 'refs/pr/1' });
  expect(await textOf(await openModelFiles(`${NAME}@refs/pr/1`), 'vocab.txt')).toBe('a');
  expect(readFileSync(join(repo, 'refs/refs/pr/1'), 'utf8')).toBe(other);
});

test('without a list of files, an absent one is marked in .no_exist', async () => {
  const { repo, commit } = await setting('resolve');
  await (await openModelFiles(NAME)).has('onnx/model.onnx');
  expect(readFileSync(join(repo, '.no_exist', commit, 'onnx/model.onnx'), 'utf8')).toBe('');
});

test('a mirror that lacks the model does not get its files marked absent', async () => {
  const { hub, repo, commit } = await setting('resolve');
  await (await openModelFiles(NAME)).read('config.json');
  hub.intercept = (_, response) => response.writeHead(404).end();
  await expectFailure((await openModelFiles(`${NAME}@${commit}`)).has(WEIGHTS), /no such model/);
  expect(existsSync(join(repo, '.no_exist'))).toBe(false);
});

test('a cache with no list of files works offline, and asks the hub when it can', async () => {
  const { repo } = await setting();
  await fetchAll();
  rmSync(join(repo, 'trees'), { recursive: true });
  setEnvironment({ HF_HUB_OFFLINE: '1' });
  const files = await fetchAll();
  expect([await files.has('README.md'), await files.sha256(WEIGHTS)]).toEqual([false, sha256(weights)]);
  setEnvironment({ HF_HUB_OFFLINE: '' });
  expect(await (await openModelFiles(NAME)).has('README.md')).toBe(true);
});

test('a mirror that knows no commits uses what is cached, and cannot change it', async ({ onTestFinished }) => {
  const { commit } = await setting();
  await fetchAll();
  const mirror = await startHub({ [NAME]: { ...FILES, 'README.md': '# Else' } }, { kind: 'static' });
  onTestFinished(mirror.stop);
  const files = await fetchAll(NAME, { hub: mirror.url });
  expect([files.folder.endsWith(commit), mirror.downloads()]).toEqual([true, []]);
  await expectFailure(files.read('README.md'), /lacks the size or the hash/);
});

test('the variables choose the cache in the documented order', async () => {
  await setting();
  const [xdg, home, old, own] = [folderWith(), folderWith(), folderWith(), folderWith()];
  const steps = [
    [{ HF_HOME: '', XDG_CACHE_HOME: xdg }, join(xdg, 'huggingface/hub')],
    [{ HOME: home, USERPROFILE: home, HF_HOME: '~/hf' }, join(home, 'hf/hub')],
    [{ HUGGINGFACE_HUB_CACHE: old }, old],
    [{ DISK: own, HF_HUB_CACHE: '$DISK/models' }, join(own, 'models')],
  ];
  for (const [variables, cache] of steps) {
    setEnvironment(variables);
    expect((await openModelFiles(NAME, { cache: folderWith() })).folder).toContain(join(cache, 'models--acme--tiny'));
  }
});

test('without links a snapshot holds the bytes, and damage is still found', async () => {
  const { blobs } = await setting();
  setEnvironment({ HF_HUB_DISABLE_SYMLINKS: '1' });
  const path = (await fetchAll()).locate(WEIGHTS);
  expect([lstatSync(path).isFile(), blobs()]).toEqual([true, []]);
  truncateSync(path, 10);
  expect(await hasTheWeights(await openModelFiles(NAME))).toBe(true);
});

test('a link whose blob was deleted is fetched again', async () => {
  const { repo } = await setting();
  await fetchAll();
  rmSync(join(repo, 'blobs'), { recursive: true });
  expect(await hasTheWeights(await openModelFiles(NAME))).toBe(true);
});

test('a damaged file that cannot be fetched again is named', async () => {
  await setting();
  truncateSync((await fetchAll()).locate(WEIGHTS), 10);
  setEnvironment({ HF_HUB_OFFLINE: '1' });
  await expectFailure(fetchAll(), /model\.safetensors is damaged.*Unset HF_HUB_OFFLINE/, 'DAMAGED');
});

test('offline, what is not cached is refused with no request', async () => {
  const { hub } = await setting();
  setEnvironment({ HF_HUB_OFFLINE: 'True' });
  await expectFailure(openModelFiles(NAME), /HF_HUB_OFFLINE is set, and the cache .* lacks files of it/);
  expect(hub.requests).toEqual([]);
  setEnvironment({ HF_HUB_OFFLINE: '0' });
  await (await openModelFiles(NAME)).read('config.json');
  setEnvironment({ HF_HUB_OFFLINE: '1' });
  await expectFailure(fetchAll(), /HF_HUB_OFFLINE is set/);
});

test('a cache that cannot be written is named', async () => {
  await setting();
  setEnvironment({ HF_HOME: join(folderWith({ file: '' }), 'file') });
  await expectFailure(fetchAll(), /the cache .*file.hub cannot be written \(ENOTDIR\).*HF_HOME/);
});

test.skipIf(process.platform === 'win32')('a read-only cache works, even when the branch has moved', async () => {
  const { hub, home, commit } = await setting();
  await fetchAll();
  rmSync(join(home, 'vtg'), { recursive: true });
  hub.publish(NAME, { ...FILES, 'config.json': '{}' });
  const folders = ['', ...readdirSync(home, { recursive: true })]
    .map((path) => join(home, path))
    .filter((path) => lstatSync(path).isDirectory());
  // Root may write anywhere, so it becomes another user meanwhile.
  const isRoot = process.geteuid() === 0;
  chmodSync(join(home, '..'), 0o755);
  for (const folder of folders) chmodSync(folder, 0o555);
  if (isRoot) process.seteuid(65534);
  try {
    const files = await fetchAll();
    expect([files.location, await hasTheWeights(files)]).toEqual([`${NAME}@${commit}`, true]);
    await expectFailure(files.read('README.md'), /cannot be written \(EACCES\)/);
  } finally {
    if (isRoot) process.seteuid(0);
    for (const folder of folders) chmodSync(folder, 0o755);
  }
});

test('no name from a server leads out of the cache', async () => {
  const { hub, home } = await setting('mirror');
  const paths = ['../../../../out', '/out', 'a/../../out', '..\\out', 'C:out', ''];
  hub.publish(NAME, { ...FILES, ...Object.fromEntries(paths.map((path) => [path, 'x'])) });
  for (const files of [await openModelFiles(NAME), await openModelFiles(folderWith(FILES))]) {
    for (const path of paths)
      for (const use of [files.read, files.has, files.sha256, files.size])
        await expectFailure(use(path), /not the path of a file inside a model/);
  }
  hub.intercept = (request, response) =>
    request.url.startsWith('/api')
      ? response.end('{"sha":"../../../out"}')
      : response.writeHead(200, { 'x-repo-commit': '../../../out', etag: '"../../../out"' }).end('{}');
  expect(await textOf(await openModelFiles('acme/other'), 'config.json')).toBe('{}');
  expect(readdirSync(home, { recursive: true }).filter((path) => path.includes('out'))).toEqual([]);
});
