import * as tf from '@tensorflow/tfjs';
import { attentionWatcher } from '../ops/attention-watcher.js';
import { expectCounts, expectShapes } from '../ops/expect.js';
import { linear } from '../ops/linear.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { softmax } from '../ops/softmax.js';
import { tidy } from '../ops/tidy.js';
import { Module, type Seeded } from './module.js';
import { parameter, xavier } from './parameter.js';

/** Options of {@link AttentionPool}. */
export interface AttentionPoolOptions extends Seeded {
  /** The width of the input and of the output. */
  readonly dim: number;
}

/**
 * A weighted mean over real steps, with a learned vector `u`.
 *
 * ```math
 * y = \sum_t \mathrm{softmax}_t(u \cdot x_t) \, x_t
 * ```
 *
 * @example
 * new AttentionPool({ dim: 16 }).forward(query).shape; // [2, 16]
 */
export class AttentionPool extends Module {
  /** `u`, `[1, dim]`. */
  readonly weight: tf.Variable;

  constructor({ dim, seed }: AttentionPoolOptions) {
    super();
    expectCounts('AttentionPool', { dim });
    this.weight = parameter([1, dim], xavier(dim, 1, new Rng(seed)));
  }

  /** `[B, T, dim]` to `[B, dim]`. */
  forward(x: Sequence): tf.Tensor2D {
    const { B, T, D } = expectShapes('AttentionPool', { weight: [this.weight, '1 D'], x: [x, 'B T D'] });
    return tidy(() => {
      const shares = softmax(tf.reshape(linear(x.values, this.weight), [B, 1, T]), x.mask);
      attentionWatcher()?.(() => tf.expandDims(shares, 1), x.mask);
      return tf.reshape(tf.matMul(shares, x.values), [B, D]);
    });
  }
}
