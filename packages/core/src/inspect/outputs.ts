import * as tf from '@tensorflow/tfjs';
import type { Mask } from '../ops/mask.js';
import type { Interceptor } from './intercept.js';

/** One tensor of what a method gave. */
export interface Output {
  /** Its dotted path in the result. It is empty if the result is a tensor, or a tensor with its mask. */
  readonly field: string;
  readonly tensor: tf.Tensor;
  readonly mask?: Mask;
}

/** The tensors in a nest of arrays and plain objects. Weights are left out. */
export function outputsIn(nest: unknown, keys: readonly string[] = [], seen = new Set<unknown>()): Output[] {
  if (nest instanceof tf.Variable) return [];
  if (nest instanceof tf.Tensor) return [{ field: keys.join('.'), tensor: nest }];
  const isNest = Array.isArray(nest) || (nest && Object.getPrototypeOf(nest) === Object.prototype);
  if (!isNest || seen.has(nest)) return [];
  const within = new Set([...seen, nest]);
  const { mask } = nest as { mask?: Mask };
  return Object.entries(nest as object).flatMap(([key, value]) =>
    key === 'values' && mask && value instanceof tf.Tensor
      ? [{ field: keys.join('.'), tensor: value, mask }]
      : outputsIn(value, [...keys, key], within),
  );
}

/** Collects what one module gives, call after call. */
export class OutputLog<Kept> {
  private readonly named: Kept[] = [];
  private readonly others: Kept[] = [];
  private hasNamedCall = false;

  /**
   * @param keep - Makes the record of an output, whose tensor may be freed afterwards.
   * @param method - Default: `forward`, or if that is never called, the outermost methods that give tensors.
   */
  constructor(
    private readonly keep: (output: Output) => Kept,
    private readonly method?: string,
  ) {}

  readonly intercept: Interceptor = (method, proceed) => {
    const isNamed = method === (this.method ?? 'forward');
    this.hasNamedCall ||= isNamed;
    const earlier = this.others.length;
    const result = proceed();
    if (isNamed) this.named.push(...outputsIn(result).map(this.keep));
    else if (!this.hasNamedCall && this.method === undefined) {
      const outputs = outputsIn(result).map(this.keep);
      // They take the place of what the methods that this one called gave.
      if (outputs.length > 0) this.others.splice(earlier, Infinity, ...outputs);
    }
    return result;
  };

  get outputs(): readonly Kept[] {
    return this.hasNamedCall ? this.named : this.others;
  }
}
