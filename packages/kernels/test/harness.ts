import * as tf from '@tensorflow/tfjs';
import { expect } from 'vitest';
import { isNativeExpected } from '../../../test/native-expected.js';
import { install } from '../src/install.js';
import { findAddon } from '../src/node/addon.js';
import { loadNativeHosts } from '../src/node/native-host.js';
import { nodePlatform } from '../src/node/node-platform.js';
import { Launcher } from '../src/runtime/launch.js';
import { hasRelaxedSimd } from '../src/runtime/relaxed-simd.js';
import { WasmHost } from '../src/runtime/wasm-host.js';
import { expectedOf, expectResults, observe, propertiesOf } from './agreement.js';
import { armHosts } from './emulated/runner-host.js';
import { watchLaunches } from './launches.js';

tf.env().set('IS_TEST', true);

export const addonPath = process.env.VTG_TEST_ADDON ?? findAddon(import.meta.url);

const armRunner = process.env.VTG_TEST_ARM_RUNNER;
const loaded = armRunner ? armHosts(armRunner) : loadNativeHosts(addonPath, 1);
if (isNativeExpected() && typeof loaded === 'string') throw new Error(`No native kernels: ${loaded}.`);

/** Every native build that runs here, or the Arm builds under an emulator. There must be one where one is expected. */
export const nativeHosts = typeof loaded === 'string' ? [] : loaded;

/** Splits even the smallest call. */
export const inParts = (host, parts) => ({
  ...host,
  threads: host.threads,
  run: (heap, call, outside) => host.run(heap, call.fill(parts, 1, 2), outside),
});

await install({ threads: 1 }, 'of the test', nodePlatform());
watchLaunches('wasm', Launcher);

/** Every wasm build that runs here, each with two workers. */
export const wasmHosts = await Promise.all(
  [false, ...(hasRelaxedSimd() ? [true] : [])].map(async (relaxed) => {
    const host = await WasmHost.load(tf.backend().wasm, relaxed);
    await host.setThreads(3, nodePlatform());
    return host;
  }),
);

/** Every build that runs here, or only the Arm builds under an emulator. */
export const hosts = armRunner ? nativeHosts : [...wasmHosts, ...nativeHosts];

// New memory holds NaN, so that an element that a kernel fails to write cannot be right by chance.
const { wasm } = tf.backend();
const malloc = wasm._malloc;
wasm._malloc = (bytes) => {
  const address = malloc(bytes);
  wasm.HEAPU8.fill(0xff, address, address + bytes);
  return address;
};

/** Expects every build to agree with the cpu backend, and to give the same bits in any number of parts. */
export async function expectAgreement(example) {
  const expected = await expectedOf(example);
  for (const host of hosts) {
    await install({}, inParts(host, 1));
    const actual = await expectResults(example, expected, host);
    await install({}, inParts(host, 2 + (example.seed % 4)));
    expect(JSON.stringify(await observe(example)) === JSON.stringify(actual), `${host.label} in parts`).toBe(true);
  }
}

export const forAll = propertiesOf(expectAgreement);
