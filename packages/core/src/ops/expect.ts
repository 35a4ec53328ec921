import type { Sequence } from './sequence.js';

/** @inline */
type Shaped = { readonly shape: readonly number[] } | Sequence;

interface Pattern {
  /** Whether any axes may come first. */
  readonly open: boolean;
  readonly axes: readonly (string | number)[];
}

/** Every op checks its shapes, so a pattern is parsed only once. */
const parsedPatterns = new Map<string, Pattern>();

function parse(text: string): Pattern {
  let pattern = parsedPatterns.get(text);
  if (!pattern) {
    const words = text.split(' ').filter((word) => word !== '' && word !== '...');
    pattern = { open: text.startsWith('...'), axes: words.map((word) => (/^\d+$/.test(word) ? Number(word) : word)) };
    parsedPatterns.set(text, pattern);
  }
  return pattern;
}

const show = (shape: readonly (number | string)[]): string => `[${shape.join(', ')}]`;

function shapeOf(caller: string, name: string, value: Shaped): readonly number[] {
  const { shape, values, mask } = (value ?? {}) as Partial<Sequence & { shape: number[] }>;
  if (shape) return shape;
  if (!values?.shape || !mask?.shape) throw new TypeError(`${caller}: ${name} must be a tensor or { values, mask }.`);
  if (values.shape[0] !== mask.shape[0] || values.shape[1] !== mask.shape[1]) {
    throw new RangeError(`${caller}: ${name} has values ${show(values.shape)} under a mask ${show(mask.shape)}.`);
  }
  return values.shape;
}

/**
 * Checks tensors, masks and sequences against patterns such as `'B T D'`. A name must have the same size wherever it
 * occurs, a number stands for itself, and a leading `...` for any axes. An `undefined` value is an absent option.
 *
 * @param known - Sizes that are fixed beforehand, such as a layer's width.
 * @returns The size of each named axis.
 */
export function expectShapes(
  caller: string,
  inputs: Readonly<Record<string, readonly [Shaped | undefined, string]>>,
  known: Readonly<Record<string, number>> = {},
): Record<string, number> {
  const sizes = { ...known };
  for (const name in inputs) {
    const [value, pattern] = inputs[name];
    if (value === undefined) continue;
    const { open, axes } = parse(pattern);
    const shape = shapeOf(caller, name, value);
    const skipped = shape.length - axes.length;
    let fits = open ? skipped >= 0 : skipped === 0;
    for (let i = 0; fits && i < axes.length; i++) {
      const expected = typeof axes[i] === 'number' ? axes[i] : sizes[axes[i]];
      fits = expected === undefined || expected === shape[skipped + i];
    }
    if (!fits) {
      const bound = axes.filter((axis) => axis in sizes).map((axis) => `${axis} = ${sizes[axis]}`);
      const where = bound.length > 0 ? ` with ${bound.join(', ')}` : '';
      throw new RangeError(
        `${caller}: ${name} must be ${show(open ? ['...', ...axes] : axes)}${where}, but is ${show(shape)}.`,
      );
    }
    for (let i = 0; i < axes.length; i++) if (typeof axes[i] === 'string') sizes[axes[i]] = shape[skipped + i];
  }
  return sizes;
}

/** Checks that each option is a whole number of at least `least`. */
export function expectCounts(caller: string, options: Readonly<Record<string, number>>, least = 1): void {
  for (const name in options) {
    if (!Number.isInteger(options[name]) || options[name] < least) {
      throw new RangeError(`${caller}: ${name} must be a whole number of at least ${least}, but is ${options[name]}.`);
    }
  }
}

/** Checks that a dropout rate is in `[0, 1)`. */
export function expectDropout(caller: string, rate: number): void {
  if (!(rate >= 0 && rate < 1))
    throw new RangeError(`${caller}: dropout must be at least 0 and below 1, but is ${rate}.`);
}

/** Checks that the weight of each loss is a finite number of at least 0. */
export function expectWeights(caller: string, weights: Readonly<Record<string, number>>): void {
  for (const [name, weight] of Object.entries(weights)) {
    if (!(weight >= 0 && weight < Infinity))
      throw new RangeError(`${caller}: ${name} must be 0 or more, but is ${weight}.`);
  }
}

/** Checks that each option lies from 0 to 1. */
export function expectShares(caller: string, options: Readonly<Record<string, number>>): void {
  for (const [name, share] of Object.entries(options)) {
    if (!(share >= 0 && share <= 1)) throw new RangeError(`${caller}: ${name} must be from 0 to 1, but is ${share}.`);
  }
}

/** Checks that `dim` channels split evenly among `heads`. */
export function expectHeads(caller: string, dim: number, heads: number): void {
  expectCounts(caller, { dim, heads });
  if (dim % heads !== 0) throw new RangeError(`${caller}: a width of ${dim} does not split into ${heads} heads.`);
}

/** Checks that an option is one of `choices`. */
export function expectChoice(caller: string, name: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) {
    throw new RangeError(`${caller}: ${name} must be one of ${choices.join(', ')}, but is ${JSON.stringify(value)}.`);
  }
}

/** Checks that every index is a whole number below `size`. Backends return zeros or garbage for one that is not. */
export function expectIndices(caller: string, name: string, indices: readonly number[], size: number): void {
  const at = indices.findIndex((index) => !isIndex(index, size));
  if (at >= 0) {
    throw new RangeError(`${caller}: ${name} must be whole numbers from 0 to ${size - 1}, but one is ${indices[at]}.`);
  }
}

export const isIndex = (index: number, size: number): boolean => Number.isInteger(index) && index >= 0 && index < size;

/** Options over their defaults. One that is `undefined` counts as left out. */
export function withDefaults<Defaults extends object, Given extends object>(
  defaults: Defaults,
  given: Given,
): Defaults & Omit<Given, keyof Defaults> {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(defined) } as Defaults & Omit<Given, keyof Defaults>;
}
