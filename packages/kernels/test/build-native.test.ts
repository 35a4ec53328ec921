import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isNativeExpected } from '../../../test/native-expected.js';
import { folderWith } from '../../../test/scratch.js';

/** Runs a copy of the script on C that does not compile, beside an older addon. */
function buildBroken(env = {}) {
  const folder = folderWith();
  cpSync(join(import.meta.dirname, '../scripts'), join(folder, 'scripts'), { recursive: true });
  symlinkSync(join(import.meta.dirname, '../../../node_modules'), join(folder, 'node_modules'));
  for (const [name, file] of [
    ['native', 'linux-x64.node'],
    ['c', 'kernels.c'],
  ]) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, file), 'this is not C');
  }
  const options = { encoding: 'utf8', env: { ...process.env, ...env } };
  const { status, stderr } = spawnSync(process.execPath, [join(folder, 'scripts/build-native.mjs')], options);
  return { status, stderr, hasAddon: existsSync(join(folder, 'native/linux-x64.node')) };
}

test.runIf(isNativeExpected())('C that does not compile fails the build, and leaves no older addon', () => {
  expect(buildBroken()).toEqual({ status: 1, stderr: expect.stringContaining('kernels.c:1'), hasAddon: false });
});

test('a machine with no compiler, or one that cannot build a plain program, still installs', () => {
  for (const CC of ['no-such-compiler', 'false']) {
    expect(buildBroken({ CC })).toMatchObject({ status: 0, stderr: expect.stringContaining('its wasm kernels') });
  }
});
