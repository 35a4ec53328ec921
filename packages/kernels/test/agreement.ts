// Holds a backend's kernels to the portable forms on tfjs's cpu backend. It also runs in a browser.
import * as tf from '@tensorflow/tfjs';
import { gradients, Mask, Rng } from '@vtg/core';
import fc from 'fast-check';
import { expect } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { withLaunches } from './launches.js';

export function random(shape, rng, scale = 1) {
  return tf.tensor(
    new Float32Array(tf.util.sizeFromShape(shape)).map(() => scale * rng.normal()),
    shape,
  );
}

/** The shape and values of `op`'s result and of its gradients, for inputs that depend on the seed alone. */
export async function observe({ shapes, op, seed, scale, differentiate = true }) {
  const counts = () => [tf.memory().numTensors, tf.backend().numDataIds()];
  const before = counts();
  const results = tf.tidy(() => {
    const rng = new Rng(seed);
    const inputs = shapes.map((shape) => shape && random(shape, rng, scale));
    const run = () => [op(inputs, { training: true, rng: new Rng(seed), progress: 0 })].flat();
    if (!differentiate) return run();
    const loss = () => tf.addN(run().map((y) => tf.sum(tf.mul(y, random(y.shape, rng)))));
    const sources = Object.fromEntries([...inputs.entries()].filter(([, input]) => input));
    return [...run(), ...Object.values(gradients(loss, sources).gradients)];
  });
  const seen = await Promise.all(
    results.map(async (one) => ({ shape: one.shape, values: Array.from(await one.data()) })),
  );
  tf.dispose(results);
  expect(counts(), 'tensors and buffers').toEqual(before);
  return seen;
}

/** The kernels that `runs` names, and the gradient kernel of each fused one if gradients are taken. */
function launchesOf({ runs, differentiate = true }) {
  if (!runs) throw new Error('An example must list in `runs` the kernels that it tests.');
  return runs.flatMap((name) => (differentiate && name.startsWith('Vtg') ? [name, `${name}Gradient`] : name));
}

/** What the cpu backend makes of an example. */
export async function expectedOf(example) {
  await tf.setBackend('cpu');
  return observe({ ...example, op: example.oracle ?? example.op });
}

/**
 * Expects the active backend, which `host.label` names, to give `expected`, and gives what it found.
 * The portable form would agree too, so the kernels in `example.runs` must be seen to run our own code.
 */
export async function expectResults(example, expected, host) {
  const { label } = host;
  const tolerance = typeof example.tolerance === 'function' ? example.tolerance(host) : example.tolerance;
  const { result: actual, launched } = await withLaunches(() => observe(example));
  for (const name of launchesOf(example)) expect(launched, `what ran on ${label}`).toContain(name);
  expect(actual.map(({ shape }) => shape)).toEqual(expected.map(({ shape }) => shape));
  actual.forEach(({ values }, at) => {
    expectClose(values, expected[at].values, tolerance, `${label} result ${at}`);
  });
  return actual;
}

/** A `forAll`, which checks the example that `build` makes from each random record. It makes a `share` of the runs. */
export const propertiesOf =
  (expectAgreement, share = 1) =>
  (fields, build, numRuns = 25) => {
    const property = fc.asyncProperty(fc.record({ ...fields, seed: fc.nat() }), (drawn) =>
      expectAgreement({ seed: drawn.seed, ...build(drawn) }),
    );
    return fc.assert(property, { numRuns: Math.ceil(share * numRuns) });
  };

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
