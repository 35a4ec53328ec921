import type * as tf from '@tensorflow/tfjs';
import { expectCounts } from '../ops/expect.js';
import { linear } from '../ops/linear.js';
import { Rng } from '../ops/rng.js';
import { Module, type Seeded } from './module.js';
import { parameter, xavier } from './parameter.js';

/** Marks these layers across copies of this package. */
const BRAND = Symbol.for('vtg.Linear');

/**
 * Whether a module is a {@link Linear}, also one from another copy of this package.
 *
 * @internal For LoRA in `@vtg/models`.
 */
export function isLinear(module: Module): module is Linear {
  return BRAND in module;
}

/** Options of {@link Linear}. */
export interface LinearOptions extends Seeded {
  /** The width of the input. */
  readonly inputDim: number;
  /** The width of the output. */
  readonly outputDim: number;
  /** Whether a learned bias is added. Default true. */
  readonly bias?: boolean;
}

/**
 * An affine map, with the weights of `torch.nn.Linear`. They start Xavier-uniform, and the bias at zero.
 *
 * ```math
 * y = x W^\top + b
 * ```
 *
 * @example
 * new Linear({ inputDim: 16, outputDim: 4 }).forward(video.values).shape; // [2, 9, 4]
 */
export class Linear extends Module {
  readonly weight: tf.Variable;
  readonly bias?: tf.Variable;

  constructor({ inputDim, outputDim, bias = true, seed }: LinearOptions) {
    super();
    Object.defineProperty(this, BRAND, { value: true });
    expectCounts('Linear', { inputDim, outputDim });
    this.weight = parameter([outputDim, inputDim], xavier(inputDim, outputDim, new Rng(seed)));
    if (bias) this.bias = parameter([outputDim], 0);
  }

  /** `[..., inputDim]` to `[..., outputDim]`. */
  forward<T extends tf.Tensor>(x: T): T {
    return linear(x, this.weight, this.bias);
  }
}
