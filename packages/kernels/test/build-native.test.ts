import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { isNativeExpected } from '../../../test/native-expected.js';
import { folderWith } from '../../../test/scratch.js';
import { findAddon } from '../src/node/addon.js';

/** Runs a copy of the script on C that does not compile, beside an older addon. */
function buildBroken(env = {}, args = []) {
  const folder = folderWith();
  cpSync(join(import.meta.dirname, '../scripts'), join(folder, 'scripts'), { recursive: true });
  symlinkSync(join(import.meta.dirname, '../../../node_modules'), join(folder, 'node_modules'), 'junction');
  const built = findAddon(import.meta.url);
  const addon = join(folder, built ? relative(join(import.meta.dirname, '..'), built) : 'native/none');
  for (const file of [addon, join(folder, 'c/kernels.c')]) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, 'this is not C');
  }
  utimesSync(addon, 0, 0);
  const options = { encoding: 'utf8', env: { ...process.env, ...env } };
  const { status, stderr } = spawnSync(process.execPath, [join(folder, 'scripts/build-native.mjs'), ...args], options);
  return { status, stderr, hasAddon: existsSync(addon) };
}

test.runIf(isNativeExpected())('C that does not compile fails the build, and leaves no older addon', () => {
  expect(buildBroken()).toEqual({ status: 1, stderr: expect.stringContaining('kernels.c:1'), hasAddon: false });
});

test('a machine with no compiler, or one that cannot build a plain program, still installs', () => {
  for (const CC of ['no-such-compiler', 'false']) {
    expect(buildBroken({ CC })).toMatchObject({ status: 0, stderr: expect.stringContaining('its wasm kernels') });
  }
});

test('a build for a named target fails if it cannot be made', () => {
  expect(buildBroken({ CC: 'no-such-compiler' }, ['--target', 'linux-arm64'])).toMatchObject({
    status: 1,
    stderr: 'There is no working C compiler named no-such-compiler for linux-arm64.\n',
  });
  expect(buildBroken({}, ['--target', 'aix-ppc64'])).toMatchObject({
    status: 1,
    stderr: 'There are no native kernels for aix-ppc64.\n',
  });
});
