import { constants } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { install } from '../src/install.js';
import { findAddon, loadAddon } from '../src/node/addon.js';
import { loadNativeHost, loadNativeHosts } from '../src/node/native-host.js';
import { mapFile } from '../src/node/native-memory.js';
import { KERNELS } from '../src/runtime/kernel-names.js';
import { addonPath, nativeHosts } from './harness.js';

const bytesOf = (...floats) => new Uint8Array(Float32Array.from(floats).buffer);

/** A call that adds the square of one float to the float at byte 4 of the heap. */
const addSquare = (offset, bytes) => Float64Array.of(KERNELS.indexOf('add_squares'), 1, 2, 1, 4, 4, offset, bytes, 1);

describe.each(nativeHosts)('a buffer outside the heap ($label)', (host) => {
  test('is read by its place in the list', () => {
    const heap = new Float32Array(2);
    const outside = [bytesOf(2), bytesOf(5, 3).subarray(4)];
    expect(host.run(new Uint8Array(heap.buffer), addSquare(-2, 4), outside)).toBe(true);
    expect(heap[1]).toBe(9);
  });

  test.each([
    ['shorter than stated', addSquare(-1, 8), [bytesOf(2)]],
    ['not in the list', addSquare(-2, 4), [bytesOf(2)]],
    ['with no list', addSquare(-1, 4), undefined],
    ['misaligned', addSquare(-1, 4), [bytesOf(2, 3).subarray(2)]],
  ])('is refused if it is %s', (_, call, outside) => {
    expect(() => host.run(new Uint8Array(8), call, outside)).toThrow(/malformed/);
  });
});

test('the loader takes the addon of this system and processor, and no other', () => {
  const folder = folderWith();
  const entry = pathToFileURL(join(folder, 'dist/index.js')).href;
  const add = (target) => {
    mkdirSync(join(folder, 'native/prebuilds', target), { recursive: true });
    writeFileSync(join(folder, 'native/prebuilds', target, 'vtg.napi.node'), '');
    return join(folder, 'native/prebuilds', target, 'vtg.napi.node');
  };
  add(`aix-${process.arch}`);
  add(`${process.platform}-mips`);
  expect(findAddon(entry)).toBeUndefined();
  const own = add(`${process.platform}-${process.arch}`);
  expect(findAddon(entry)).toBe(own);
  expect(findAddon(undefined), 'in a bundle with no import.meta').toBeUndefined();
});

const hosts = loadNativeHosts(addonPath, 1);

describe.skipIf(typeof hosts === 'string')('the addon', () => {
  const [host] = hosts;
  const tooLarge = expect.objectContaining({ code: 'TOO_LARGE' });

  test('gives the best build of a family, and the description names it', async () => {
    expect(loadNativeHost(addonPath, {}).label).toBe(hosts.at(-1).label);
    for (const { kernels } of hosts) {
      const { label } = hosts.findLast((other) => other.kernels === kernels);
      const options = { kernels, threads: 2 };
      expect(await install(options, loadNativeHost(addonPath, options))).toEqual({
        ...options,
        description: `native ${label} kernels on 2 threads`,
      });
    }
    const [kernels, name] = process.arch === 'x64' ? ['neon', 'NEON'] : ['avx2', 'AVX2'];
    expect(loadNativeHost(addonPath, { kernels })).toBe(`this processor has no ${name}`);
  });

  test('is refused if it has other kernels than the TypeScript', () => {
    KERNELS.push('newer');
    onTestFinished(() => void KERNELS.pop());
    expect(loadAddon(addonPath)).toMatch(/another version/);
  });

  test('refuses a list that is no list of bytes', () => {
    for (const outside of [null, bytesOf(1), [Float32Array.of(1)], [undefined], Array(17).fill(bytesOf(1))]) {
      expect(() => host.run(new Uint8Array(8), addSquare(-1, 4), outside)).toThrow(/malformed/);
    }
  });

  test('survives the end of the workers that loaded it, and unmaps a file that nobody holds', () => {
    const args = ['--expose-gc', join(import.meta.dirname, 'addon-lifetime.mjs'), addonPath];
    expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).toContain(hosts.at(-1).label);
  });

  test('allocates aligned zeros, or says that it cannot', () => {
    for (const length of [1, 3, 64, 1000, 2 ** 20 + 1]) {
      const bytes = host.allocate(length);
      expect([bytes.length, loadAddon(addonPath).misalignment(bytes), bytes.some(Boolean)]).toEqual([length, 0, false]);
    }
    expect(loadAddon(addonPath).misalignment(host.allocate(9).subarray(5))).toBe(5);
    expect(() => host.allocate(2 ** 52)).toThrow(tooLarge);
  });

  test('maps a file, and never writes to it', () => {
    const path = join(folderWith(), 'poids é 重み.bin');
    writeFileSync(path, bytesOf(3, 4));
    expect(loadAddon(addonPath).map(Buffer.from(`${path}\0`), 8)).toBeInstanceOf(ArrayBuffer);
    expect(loadAddon(addonPath).map(Buffer.from(`${path}\0`), 9), 'past its end').toBeUndefined();
    const mapped = host.map(path);
    expect(mapped).toEqual(bytesOf(3, 4));
    mapped.fill(0);
    expect(new Uint8Array(readFileSync(path))).toEqual(bytesOf(3, 4));
  });

  test('reads a file that cannot be mapped', () => {
    const path = join(folderWith(), 'weights');
    writeFileSync(path, bytesOf(3, 4));
    expect([...mapFile({ ...loadAddon(addonPath), map: () => undefined }, path)]).toEqual([...bytesOf(3, 4)]);
    writeFileSync(path, '');
    expect(host.map(path)).toHaveLength(0);
    expect(() => host.map(`${path}-missing`)).toThrow(/ENOENT/);
  });

  // The file is sparse, which it would not be on Windows.
  test.runIf(constants.MAX_LENGTH <= 2 ** 32 && process.platform !== 'win32')(
    'refuses a file that no array holds',
    () => {
      const path = join(folderWith(), 'weights');
      writeFileSync(path, '');
      truncateSync(path, 2 ** 32 + 1);
      expect(() => host.map(path)).toThrow(tooLarge);
    },
  );
});
