import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'tsup';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { lockFolder } from '../src/node/lock.js';
import { newOwnerTag } from '../src/node/owner.js';
import { writeWholeFile } from '../src/node/write-file.js';
import { canMount, injectShortWrites, smallDisk } from './small-disk.js';

const [isLinux, isWindows] = ['linux', 'win32'].map((platform) => process.platform === platform);
const built = folderWith();
const newFolder = () => folderWith();
const quoted = JSON.stringify;
const text = (path) => fs.readFileSync(path, 'utf8');
const FOREIGN = '000000000000-1-1-00000000';

beforeAll(() =>
  build({
    entry: Object.fromEntries(
      ['lock', 'write-file'].map((name) => [name, join(import.meta.dirname, `../src/node/${name}.ts`)]),
    ),
    outDir: built,
    format: 'esm',
    outExtension: () => ({ js: '.mjs' }),
    noExternal: [/./],
    config: false,
    silent: true,
  }),
);

/** Runs a program that has `lockFolder`, `writeWholeFile`, `fs` and `block` in a process of its own. */
function start(program) {
  const head = `import fs from 'node:fs';
    import { lockFolder } from ${quoted(pathToFileURL(join(built, 'lock.mjs')))};
    import { writeWholeFile } from ${quoted(pathToFileURL(join(built, 'write-file.mjs')))};
    const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', head + program], { stdio: 'pipe' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const said = async () => `${(await once(child.stdout, 'data'))[0]}`.trim();
  const kill = () => Promise.all([once(child, 'exit'), child.kill('SIGKILL')]);
  return { child, said, kill };
}

describe('writeWholeFile', () => {
  it('makes the folders, and writes every byte through short writes', async () => {
    const file = join(newFolder(), 'a/b/file');
    const writes = injectShortWrites({ chunk: 3 });
    await writeWholeFile(file, new TextEncoder().encode('--ten bytes!').subarray(2));
    expect([text(file), writes.mock.calls.length]).toEqual(['ten bytes!', 4]);
  });

  async function expectOldFileKept(folder, fill) {
    const file = join(folder, 'file');
    await writeWholeFile(file, 'old');
    fill();
    await expect(writeWholeFile(file, new Uint8Array(20_000))).rejects.toMatchObject({
      code: 'WRITE_FAILED',
      message: `${file} cannot be written: no space left on device.`,
    });
    expect(text(file)).toBe('old');
    expect(fs.readdirSync(folder).filter((name) => name !== 'filler')).toEqual(['file']);
  }

  it('keeps the old file if a write is cut short', () =>
    expectOldFileKept(newFolder(), () => injectShortWrites({ room: 8192 })));

  it.runIf(canMount)('keeps the old file on a disk with 8 KB free', () => {
    const disk = smallDisk('64k');
    return expectOldFileKept(disk.path, () => disk.leaveFree(8192));
  });

  it.skipIf(isWindows)(
    "keeps a file's mode, and writes through links, even to a file that is not there yet",
    async () => {
      const folder = newFolder();
      fs.symlinkSync('real', join(folder, 'link'));
      await writeWholeFile(join(folder, 'link'), 'first');
      fs.chmodSync(join(folder, 'real'), 0o660);
      await writeWholeFile(join(folder, 'link'), 'second');
      expect(fs.readlinkSync(join(folder, 'link'))).toBe('real');
      expect([text(join(folder, 'real')), fs.statSync(join(folder, 'real')).mode & 0o777]).toEqual(['second', 0o660]);
    },
  );

  it('says what is wrong with a place', async () => {
    const folder = newFolder();
    fs.writeFileSync(join(folder, 'file'), '');
    fs.symlinkSync('loop', join(folder, 'loop'));
    await expect(writeWholeFile(folder, '')).rejects.toThrow('it is a folder');
    await expect(writeWholeFile(join(folder, 'file/under'), '')).rejects.toThrow('a file stands where a folder');
    await expect(writeWholeFile(join(folder, 'loop'), '')).rejects.toThrow('too many symbolic links');
  });

  it.skipIf(isWindows)('writes into a pipe or an open descriptor, and does not replace it', async () => {
    const [pipe, log] = ['pipe', 'log'].map((name) => join(newFolder(), name));
    execFileSync('mkfifo', [pipe]);
    const [read] = await Promise.all([fs.promises.readFile(pipe, 'utf8'), writeWholeFile(pipe, 'through')]);
    expect([read, fs.statSync(pipe).isFIFO()]).toEqual(['through', true]);

    fs.writeFileSync(log, 'before, ');
    const descriptor = fs.openSync(log, 'a');
    await writeWholeFile(`/dev/fd/${descriptor}`, 'after');
    fs.closeSync(descriptor);
    expect(text(log)).toBe('before, after');

    const { child } = start(`process.stdout; await writeWholeFile('/dev/stdout', 'x'.repeat(1e6));`);
    expect(Buffer.concat(await child.stdout.toArray())).toHaveLength(1e6);
  });

  it("removes a killed writer's temporary file, and not a live one's", async () => {
    const folder = newFolder();
    const [killed, live] = [0, 1].map(() =>
      start(
        `fs.write = () => { fs.writeSync(1, 'writing'); block(); }; await writeWholeFile(${quoted(join(folder, 'file'))}, 'x');`,
      ),
    );
    await Promise.all([killed.said(), live.said()]);
    await killed.kill();
    const [fresh, old] = [FOREIGN, FOREIGN.replace(/0$/, '1')].map((tag) => `.vtg-${tag}.tmp`);
    for (const name of [fresh, old]) fs.writeFileSync(join(folder, name), '');
    fs.utimesSync(join(folder, old), 0, 0);
    await writeWholeFile(join(folder, 'file'), 'new');
    expect(fs.readdirSync(folder).sort()).toEqual([fresh, expect.stringContaining(`-${live.child.pid}-`), 'file']);
  });
});

describe('lockFolder', () => {
  it('refuses a second taker until the first lets go, and leaves nothing behind', async () => {
    const folder = join(newFolder(), 'new');
    const first = await lockFolder(folder);
    await expect(lockFolder(folder)).rejects.toMatchObject({ code: 'BUSY', message: expect.stringContaining(folder) });
    first.expectHeld();
    first[Symbol.dispose]();
    expect(() => first.expectHeld()).toThrow('taken over');
    (await lockFolder(folder))[Symbol.dispose]();
    expect(fs.readdirSync(folder)).toEqual([]);
  });

  it('stays with an owner whose event loop is blocked, seen from any machine, and not with a dead one', async () => {
    const [folder, elsewhere] = [newFolder(), newFolder()];
    const owner = start(`await lockFolder(${quoted(folder)}); fs.writeSync(1, 'held'); block();`);
    await owner.said();
    // The same file under another machine's name, so that only its heartbeat tells.
    fs.linkSync(join(folder, fs.readdirSync(folder)[0]), join(elsewhere, `.vtg-${FOREIGN}.lock`));
    // Only Linux says when a process started, which shows that its ID has not been reused.
    const holder = isLinux ? `Process ${owner.child.pid}` : 'Another process';
    await expect(lockFolder(folder)).rejects.toThrow(`${holder} is writing`);
    await expect(lockFolder(elsewhere, { silenceMs: 60_000 })).rejects.toMatchObject({ code: 'BUSY' });
    await owner.kill();
    for (const path of [folder, elsewhere]) {
      (await lockFolder(path, { silenceMs: 50 }))[Symbol.dispose]();
      expect(fs.readdirSync(path)).toEqual([]);
    }
  });

  it.runIf(isLinux)("is not blocked by a process that has a dead owner's ID", async () => {
    const folder = newFolder();
    const [machine, pid, , random] = newOwnerTag().split('-');
    fs.writeFileSync(join(folder, `.vtg-${machine}-${pid}-1-${random}.lock`), '');
    (await lockFolder(folder))[Symbol.dispose]();
    expect(fs.readdirSync(folder)).toEqual([]);
  });

  // Elsewhere a live rival is known only by its heartbeat, for which these racers do not wait.
  it.runIf(isLinux)('goes to one of several processes that race for a stale lock', async () => {
    const folders = Array.from({ length: 20 }, newFolder);
    for (const folder of folders) fs.writeFileSync(join(folder, `.vtg-${FOREIGN}.lock`), '');
    const racers = [0, 1, 2].map(() =>
      start(`process.stdin.on('data', (folder) =>
        lockFolder(String(folder), { silenceMs: 0 }).then(() => 'won', ({ code }) => code).then(console.log));
        console.log('ready');`),
    );
    await Promise.all(racers.map(({ said }) => said()));
    for (const folder of folders) {
      for (const { child } of racers) child.stdin.write(folder);
      expect((await Promise.all(racers.map(({ said }) => said()))).sort()).toEqual(['BUSY', 'BUSY', 'won']);
    }
  });
});
