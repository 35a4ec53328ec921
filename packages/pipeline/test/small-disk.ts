import { execFileSync, spawnSync } from 'node:child_process';
import fs, { mkdtempSync, rmdirSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { onTestFinished, vi } from 'vitest';

const mountArguments = (folder, size) => ['-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs', folder];

/** Whether this user may mount a file system. */
export const canMount = (() => {
  if (process.platform !== 'linux') return false;
  const folder = mkdtempSync(join(tmpdir(), 'vtg-disk-'));
  const mounted = spawnSync('mount', mountArguments(folder, '4k')).status === 0;
  if (mounted) execFileSync('umount', [folder]);
  rmdirSync(folder);
  return mounted;
})();

/** A file system of its own for the running test. */
export function smallDisk(size) {
  const path = mkdtempSync(join(tmpdir(), 'vtg-disk-'));
  execFileSync('mount', mountArguments(path, size));
  onTestFinished(() => {
    execFileSync('umount', ['--lazy', path]);
    rmdirSync(path);
  });
  return {
    path,
    leaveFree(bytes) {
      const { bavail, bsize } = statfsSync(path);
      writeFileSync(join(path, 'filler'), new Uint8Array(bavail * bsize - bytes));
    },
    makeReadOnly: () => execFileSync('mount', ['-o', 'remount,ro', path]),
  };
}

/** For the running test, a write takes at most `chunk` bytes, and fails as a full disk does after `room` bytes in all. */
export function injectShortWrites({ chunk = Infinity, room = Infinity }) {
  const { write } = fs;
  const [errno] = [...getSystemErrorMap()].find(([, [name]]) => name === 'ENOSPC');
  let left = room;
  const spy = vi.spyOn(fs, 'write').mockImplementation((descriptor, bytes, offset, length, position, done) => {
    if (left === 0) return done(Object.assign(new Error('ENOSPC'), { code: 'ENOSPC', errno }));
    const taken = Math.min(length, chunk, left);
    left -= taken;
    return write(descriptor, bytes, offset, taken, position, done);
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}
