import type * as tf from '@tensorflow/tfjs';
import { expectCounts } from '../ops/expect.js';
import { layerNorm } from '../ops/layer-norm.js';
import { Module, type Seeded } from './module.js';
import { parameter } from './parameter.js';

/** Options of {@link LayerNorm}. */
export interface LayerNormOptions extends Seeded {
  /** The width of the input and of the output. */
  readonly dim: number;
  /** Is added to the variance. Default 1e-5. */
  readonly epsilon?: number;
}

/**
 * Normalises the last axis, with the weights of `torch.nn.LayerNorm`.
 *
 * ```math
 * y = \frac{x - \mathrm{mean}(x)}{\sqrt{\mathrm{var}(x) + \epsilon}} \odot w + b
 * ```
 *
 * @example
 * new LayerNorm({ dim: 16 }).forward(video.values).shape; // [2, 9, 16]
 */
export class LayerNorm extends Module {
  readonly weight: tf.Variable;
  readonly bias: tf.Variable;
  private readonly epsilon?: number;

  constructor({ dim, epsilon }: LayerNormOptions) {
    super();
    expectCounts('LayerNorm', { dim });
    this.weight = parameter([dim], 1);
    this.bias = parameter([dim], 0);
    this.epsilon = epsilon;
  }

  /** `[..., dim]` to the same shape. */
  forward<T extends tf.Tensor>(x: T): T {
    return layerNorm(x, this.weight, this.bias, this.epsilon);
  }
}
