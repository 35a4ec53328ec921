import * as tf from '@tensorflow/tfjs';
import { VtgError } from '@vtg/metrics';
import { tidy } from '../ops/tidy.js';

/** Marks modules across copies of this package, as when an app loads it both as ESM and as CommonJS. */
const BRAND = Symbol.for('vtg.Module');

/** A float array on the host, flattened in row-major order. */
export interface HostArray {
  readonly shape: readonly number[];
  readonly values: Float32Array;
}

/** The option that every layer with random initial weights takes. */
export interface Seeded {
  /** The same seed gives the same initial weights. Left out, they differ each time. */
  readonly seed?: number;
}

/** Whether `value` is a {@link Module}. Use this, not `instanceof`. */
export function isModule(value: unknown): value is Module {
  return typeof value === 'object' && value !== null && BRAND in value;
}

/** Whether a dotted path is `prefix` or lies under it. */
export function isUnder(path: string, prefix: string): boolean {
  return path === prefix || path.startsWith(`${prefix}.`);
}

/** Copies tensors to the host. */
export async function download(tensors: Readonly<Record<string, tf.Tensor>>): Promise<Record<string, HostArray>> {
  const arrays = Object.entries(tensors).map(async ([name, tensor]) => {
    return [name, { shape: tensor.shape, values: new Float32Array(await tensor.data()) }] as const;
  });
  return Object.fromEntries(await Promise.all(arrays));
}

/** The variables and modules that `holder` keeps in its fields, directly or in arrays, maps and plain objects. */
function* members(holder: object, seen: Set<object>, prefix = ''): Generator<[string, tf.Variable | Module]> {
  for (const [key, value] of holder instanceof Map ? holder : Object.entries(holder)) {
    if (typeof value !== 'object' || value === null || seen.has(value)) continue;
    seen.add(value);
    if (isModule(value) || value instanceof tf.Variable) yield [prefix + key, value];
    else if (Array.isArray(value) || value instanceof Map || Object.getPrototypeOf(value) === Object.prototype) {
      yield* members(value, seen, `${prefix}${key}.`);
    }
  }
}

function* variables(module: Module, seen: Set<object>, prefix = ''): Generator<[string, tf.Variable]> {
  for (const [path, member] of members(module, seen, prefix)) {
    if (isModule(member)) yield* variables(member, seen, `${path}.`);
    else yield [path, member];
  }
}

function* modules(module: Module, seen: Set<object>, path = ''): Generator<[string, Module]> {
  yield [path, module];
  for (const [own, member] of members(module, seen, path && `${path}.`)) {
    if (isModule(member)) yield* modules(member, seen, own);
  }
}

/** Tensor ids only grow, so a fresh one tells what was made earlier from what is made later. */
function now(): number {
  return tidy(() => tf.scalar(0).id);
}

/**
 * The base of every layer and model. A subclass keeps its variables and layers in ordinary fields, and its parameters
 * are then named by the dotted paths of those fields, as in PyTorch.
 */
export abstract class Module implements Disposable {
  private readonly createdAt = now();

  constructor() {
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Every variable, frozen or not, by dotted path. One that is shared is listed once, under its first path. */
  parameters(): Record<string, tf.Variable> {
    return Object.fromEntries(variables(this, new Set([this])));
  }

  /** This module, under `''`, and every module inside it, by dotted path. One that is shared is listed under its first path. */
  namedModules(): Record<string, Module> {
    return Object.fromEntries(modules(this, new Set([this])));
  }

  /** The parameters that are not frozen. */
  trainableParameters(): Record<string, tf.Variable> {
    return Object.fromEntries(Object.entries(this.parameters()).filter(([, variable]) => variable.trainable));
  }

  /** Keeps the parameters under the given paths, or all of them, out of training. */
  freeze(...paths: string[]): this {
    return this.setTrainable(paths, false);
  }

  /** Undoes {@link freeze}. */
  unfreeze(...paths: string[]): this {
    return this.setTrainable(paths, true);
  }

  /** A copy of the parameters on the host. */
  weights(): Promise<Record<string, HostArray>> {
    return download(this.parameters());
  }

  /**
   * Sets the parameters. Every problem is named before anything changes.
   *
   * @param options.strict - Whether missing and unexpected names are errors. Default true. A wrong shape always is.
   */
  load(weights: Readonly<Record<string, HostArray | tf.Tensor>>, { strict = true } = {}): this {
    const parameters = this.parameters();
    const given = Object.keys(parameters).filter((path) => Object.hasOwn(weights, path));
    const problems = given.flatMap((path) => misfit(path, weights[path], parameters[path]));
    if (strict) {
      const missing = Object.keys(parameters).filter((path) => !Object.hasOwn(weights, path));
      const unexpected = Object.keys(weights).filter((path) => !Object.hasOwn(parameters, path));
      if (missing.length > 0) problems.push(`missing ${listed(missing)}`);
      if (unexpected.length > 0) problems.push(`unexpected ${listed(unexpected)}`);
    }
    if (problems.length > 0)
      throw new VtgError('MISMATCH', `The weights do not fit the module: ${listed(problems, '; ')}.`);
    tidy(() => {
      const values = given.map((path) => toTensor(weights[path]));
      for (const [at, path] of given.entries()) parameters[path].assign(values[at]);
    });
    return this;
  }

  /** Frees what this module made. A module or variable that existed before it, and was handed in, stays the caller's. */
  dispose(): void {
    for (const [, member] of members(this, new Set([this]))) {
      if (isModule(member)) {
        if (member.createdAt > this.createdAt) member.dispose();
      } else if (member.id > this.createdAt && !member.isDisposed) member.dispose();
    }
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  private setTrainable(prefixes: readonly string[], trainable: boolean): this {
    const entries = Object.entries(this.parameters());
    const unknown = prefixes.find((prefix) => !entries.some(([path]) => isUnder(path, prefix)));
    if (unknown !== undefined) {
      const tops = new Set(entries.map(([path]) => path.split('.')[0]));
      throw new RangeError(`No parameter lies under "${unknown}". Paths start with: ${[...tops].join(', ')}.`);
    }
    for (const [path, variable] of entries) {
      if (prefixes.length === 0 || prefixes.some((prefix) => isUnder(path, prefix))) variable.trainable = trainable;
    }
    return this;
  }
}

function listed(items: readonly string[], separator = ', ', most = 8): string {
  return items.slice(0, most).join(separator) + (items.length > most ? ` and ${items.length - most} more` : '');
}

function misfit(path: string, weight: HostArray | tf.Tensor, parameter: tf.Variable): string[] {
  if (!tf.util.arraysEqual([...weight.shape], parameter.shape)) {
    return [`${path} must be [${parameter.shape.join(', ')}], but is [${weight.shape.join(', ')}]`];
  }
  const whole =
    weight instanceof tf.Tensor ? weight.dtype === parameter.dtype : weight.values.length === parameter.size;
  return whole ? [] : [`${path} must hold ${parameter.size} ${parameter.dtype} values`];
}

/** The cpu backend adopts the array that it is given, so host values are copied. */
function toTensor(weight: HostArray | tf.Tensor): tf.Tensor {
  return weight instanceof tf.Tensor ? tf.clone(weight) : tf.tensor(weight.values.slice(), [...weight.shape]);
}
