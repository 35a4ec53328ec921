import * as tf from '@tensorflow/tfjs';
import type { Module } from '../nn/module.js';
import type { Context } from '../ops/context.js';
import { Mask } from '../ops/mask.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';

/** A sequence for a pattern of the form `'B T 8'`, and a plain tensor for any other. */
export type Input<Pattern extends string> = Pattern extends `B ${infer Steps} ${string}`
  ? Steps extends `${number}`
    ? tf.Tensor
    : Sequence
  : tf.Tensor;

/** A module under test, and how to call it. */
export interface Subject<M extends Module = Module, Patterns extends Record<string, string> = Record<string, string>> {
  /** A new module. Keep it small: every parameter is checked. */
  create(seed: number): M;
  /**
   * The shape of each input. `'B T 8'` is a padded sequence of width 8, and inputs that use the same letter share
   * their mask. `'B 8'` or `'B 4 8'` is a plain tensor.
   */
  readonly inputs: Patterns;
  /** Gives a tensor or a sequence, or an object or array of them. The first axis of each must be the batch. */
  forward(module: M, inputs: { [Name in keyof Patterns]: Input<Patterns[Name]> }, ctx?: Context): unknown;
  /** What the module does on purpose that a law forbids. The report names each law so waived. */
  readonly declares?: { readonly batchStatistics?: boolean; readonly stoppedGradients?: boolean };
}

export type Inputs = Record<string, tf.Tensor | Sequence>;

export const BATCH = 3;

/** The lengths of the rows, for each letter in turn. They differ, so that swapped axes fail. */
const LENGTHS = [
  [7, 4, 1],
  [2, 5, 3],
  [6, 1, 11],
];

/** Padding holds loud values, so that any that gets through is seen. */
const PADDING_SCALE = 10;

/**
 * Random inputs for some rows of the batch, padded to the longest of them. A row's real values are always the same.
 *
 * @param padding - Seeds the values of the padding.
 */
export function makeInputs(patterns: Subject['inputs'], rows: readonly number[], padding = 0): Inputs {
  const letters: string[] = [];
  const entries = Object.entries(patterns).map(([name, pattern]) => {
    const [, letter, sizes] = /^B(?: ([A-Za-z]\w*)(?= \d+$))?((?: [1-9]\d*)+)$/.exec(pattern) ?? [];
    if (!sizes)
      throw new RangeError(`checkModule: the input ${name} must look like 'B T 8' or 'B 8', but is '${pattern}'.`);
    if (letter && !letters.includes(letter)) letters.push(letter);
    const shape = sizes.trim().split(' ').map(Number);
    const size = tf.util.sizeFromShape(shape);
    const lengths = rows.map((row) => (letter ? LENGTHS[letters.indexOf(letter) % LENGTHS.length][row] : 1));
    const steps = Math.max(...lengths);
    const noise = new Rng(`padding ${padding}`);
    const values = rows.flatMap((row, at) => {
      const real = new Rng(`${name} ${row}`);
      return Array.from({ length: steps * size }, (_, i) =>
        i < lengths[at] * size ? real.normal() : PADDING_SCALE * noise.normal(),
      );
    });
    if (!letter) return [name, tf.tensor(values, [rows.length, ...shape])];
    return [name, { values: tf.tensor3d(values, [rows.length, steps, size]), mask: Mask.fromLengths(lengths) }];
  });
  return Object.fromEntries(entries);
}

/** Every tensor in a nest, by dotted path. */
export function tensorsIn(nest: unknown, path: string): [string, tf.Tensor][] {
  if (nest instanceof tf.Tensor) return [[path, nest]];
  if (typeof nest !== 'object' || nest === null || ArrayBuffer.isView(nest)) return [];
  return Object.entries(nest).flatMap(([key, inner]) => tensorsIn(inner, `${path}.${key}`));
}

/** Where each element of a block of shape `part`, at the start of row `row`, lies in a batch of shape `whole`. */
export function placesOf(part: readonly number[], whole: readonly number[], row: number): number[] {
  let places = [row];
  for (let axis = 1; axis < whole.length; axis++) {
    places = places.flatMap((place) => Array.from({ length: part[axis] }, (_, i) => place * whole[axis] + i));
  }
  return places;
}
