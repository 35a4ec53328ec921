import * as tf from '@tensorflow/tfjs';
import { download, type HostArray, type Module } from '../nn/module.js';
import type { Context } from '../ops/context.js';
import { Rng } from '../ops/rng.js';
import { disposeAll, tidy } from '../ops/tidy.js';
import { BATCH, type Inputs, makeInputs, placesOf, type Subject, tensorsIn } from './subject.js';

export type Outputs = Record<string, HostArray>;

export const ALL_ROWS: readonly number[] = Array.from({ length: BATCH }, (_, row) => row);

/** A training context that draws the same each time. */
export const training = (): Context => ({ training: true, rng: new Rng('checkModule'), progress: 0.5 });

/** Adds noise to the trainable weights. Initial zeros and ones hide faults, and sit on the kinks of activations. */
export async function shake(module: Module): Promise<void> {
  const rng = new Rng('shake');
  const weights = await download(module.trainableParameters());
  for (const { values } of Object.values(weights)) values.set(values.map((value) => value + 0.1 * rng.normal()));
  module.load(weights, { strict: false });
}

/** Runs `work` on a new module, and disposes it. */
export async function withModule<T>(subject: Subject, seed: number, work: (module: Module) => Promise<T>): Promise<T> {
  const module = subject.create(seed);
  try {
    return await work(module);
  } finally {
    module.dispose();
  }
}

export function outputsOf(subject: Subject, module: Module, inputs: Inputs, ctx?: Context): [string, tf.Tensor][] {
  const outputs = tensorsIn(subject.forward(module, inputs as never, ctx), 'output');
  if (outputs.length === 0) throw new TypeError('forward gives no tensor');
  return outputs;
}

/** The module's outputs, on the host, for inputs that `make` gives. */
export async function observe(subject: Subject, module: Module, make: () => Inputs, ctx?: Context): Promise<Outputs> {
  const copy = ([name, output]: [string, tf.Tensor]): [string, tf.Tensor] => [name, tf.clone(output)];
  const tensors = tidy(() => Object.fromEntries(outputsOf(subject, module, make(), ctx).map(copy)));
  return download(tensors).finally(() => disposeAll(tensors));
}

/** Each row's outputs when it is alone, and so without padding. */
export async function observeAlone(subject: Subject, module: Module): Promise<Outputs[]> {
  const outputs: Outputs[] = [];
  for (const row of ALL_ROWS) outputs.push(await observe(subject, module, () => makeInputs(subject.inputs, [row])));
  return outputs;
}

/** For each output of the batch, and each row, the places that are not padding: those that the row has when alone. */
export function realPlaces(batch: Outputs, alone: readonly Outputs[]): Record<string, number[][]> {
  const entries = Object.entries(batch).map(([name, { shape }]) => {
    const parts = alone.map((outputs) => outputs[name]?.shape ?? []);
    const fits = (part: readonly number[]): boolean =>
      part.length === shape.length && part.every((size, axis) => size <= shape[axis]);
    if (shape[0] !== BATCH || !parts.every((part) => part[0] === 1 && fits(part))) {
      throw new RangeError(`${name} must start with the batch axis, but is [${shape.join(', ')}] for ${BATCH} rows`);
    }
    return [name, parts.map((part, row) => placesOf(part, shape, row))];
  });
  return Object.fromEntries(entries);
}

/** Throws at the first pair of values that differ by more than `tolerance`, relatively above 1. */
export function expectSame(what: string, a: ArrayLike<number>, b: ArrayLike<number>, tolerance = 0): void {
  if (a.length !== b.length) throw new Error(`${what}: ${a.length} values against ${b.length}`);
  for (let i = 0; i < a.length; i++) {
    if (a[i] !== b[i] && !(Math.abs(a[i] - b[i]) <= tolerance * Math.max(1, Math.abs(b[i])))) {
      throw new Error(`${what}: ${a[i]} against ${b[i]}`);
    }
  }
}

/** A GPU may add in another order each time. */
const ORDER_OF_SUMS = 1e-5;

export function expectSameArrays(what: string, a: Outputs, b: Outputs): void {
  for (const name of new Set([...Object.keys(a), ...Object.keys(b)])) {
    expectSame(`${name} differs ${what}`, a[name]?.values ?? [], b[name]?.values ?? [], ORDER_OF_SUMS);
  }
}
