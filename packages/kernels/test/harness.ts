import * as tf from '@tensorflow/tfjs';
import { gradients, Mask, Rng } from '@vtg/core';
import fc from 'fast-check';
import { expect } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { isNativeExpected } from '../../../test/native-expected.js';
import { install } from '../src/install.js';
import { findAddon } from '../src/node/addon.js';
import { loadNativeHosts } from '../src/node/native-host.js';
import { nodePlatform } from '../src/node/node-platform.js';
import { hasRelaxedSimd } from '../src/runtime/relaxed-simd.js';
import { WasmHost } from '../src/runtime/wasm-host.js';
import { armHosts } from './emulated/runner-host.js';
import { watchLaunches, withLaunches } from './launches.js';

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
watchLaunches();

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

export function random(shape, rng, scale = 1) {
  return tf.tensor(
    new Float32Array(tf.util.sizeFromShape(shape)).map(() => scale * rng.normal()),
    shape,
  );
}

/** The shape and values of `op`'s result and of its gradients, for inputs that depend on the seed alone. */
function observe({ shapes, op, seed, scale, differentiate = true }) {
  const counts = () => [tf.memory().numTensors, tf.backend().numDataIds()];
  const before = counts();
  const seen = tf.tidy(() => {
    const rng = new Rng(seed);
    const inputs = shapes.map((shape) => shape && random(shape, rng, scale));
    const run = () => op(inputs, { training: true, rng: new Rng(seed), progress: 0 });
    const results = [run()].flat();
    if (differentiate) {
      const loss = () => tf.addN([run()].flat().map((y) => tf.sum(tf.mul(y, random(y.shape, rng)))));
      const sources = Object.fromEntries([...inputs.entries()].filter(([, input]) => input));
      results.push(...Object.values(gradients(loss, sources).gradients));
    }
    return results.map((result) => ({ shape: result.shape, values: Array.from(result.dataSync()) }));
  });
  expect(counts(), 'tensors and buffers').toEqual(before);
  return seen;
}

/** The kernels that `runs` names, and the backward pass of each fused one if gradients are taken. */
function launchesOf({ runs, differentiate = true }) {
  if (!runs) throw new Error('An example must list in `runs` the kernels that it tests.');
  return runs.flatMap((name) => (differentiate && name.startsWith('Vtg') ? [name, `${name} backward`] : name));
}

/**
 * Expects every build to agree with the cpu backend, and to give the same bits in any number of parts.
 * The portable form would agree too, so the kernels in `example.runs` must be seen to launch our C.
 */
export async function expectAgreement(example) {
  await tf.setBackend('cpu');
  const expected = observe({ ...example, op: example.oracle ?? example.op });
  for (const host of hosts) {
    await install({}, inParts(host, 1));
    const { label } = host;
    const tolerance = typeof example.tolerance === 'function' ? example.tolerance(host) : example.tolerance;
    const { result: actual, launched } = withLaunches(() => observe(example));
    for (const name of launchesOf(example)) expect(launched, `what ran on ${label}`).toContain(name);
    expect(actual.map(({ shape }) => shape)).toEqual(expected.map(({ shape }) => shape));
    actual.forEach(({ values }, at) => {
      expectClose(values, expected[at].values, tolerance, `${label} result ${at}`);
    });
    await install({}, inParts(host, 2 + (example.seed % 4)));
    expect(JSON.stringify(observe(example)) === JSON.stringify(actual), `${label} in parts`).toBe(true);
  }
}

/** Checks `expectAgreement` on the example that `build` makes from each random record. */
export function forAll(fields, build, numRuns = 25) {
  const property = fc.asyncProperty(fc.record({ ...fields, seed: fc.nat() }), (drawn) =>
    expectAgreement({ seed: drawn.seed, ...build(drawn) }),
  );
  return fc.assert(property, { numRuns });
}

/** Sizes without fast-check's lean towards the ends of the range. */
export const upTo = (max, min = 1) => fc.noBias(fc.integer({ min, max }));

export const maskKind = fc.constantFrom('full', 'lengths', 'holes');

/** A mask whose rows may be empty. */
export function maskOf(kind, batch, steps, seed) {
  const rng = new Rng(seed).fork('mask');
  const rows = Array.from({ length: batch }, () => {
    const length = kind === 'full' ? steps : rng.integer(0, steps);
    return Array.from({ length: steps }, (_, step) => (kind === 'holes' ? rng.uniform() * steps : step) < length);
  });
  return Mask.from(rows);
}
