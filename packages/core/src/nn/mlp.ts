import type * as tf from '@tensorflow/tfjs';
import { ACTIVATIONS, type Activation, activate } from '../ops/activations.js';
import type { Context } from '../ops/context.js';
import { dropout } from '../ops/dropout.js';
import { expectChoice, expectCounts, expectDropout } from '../ops/expect.js';
import { Rng } from '../ops/rng.js';
import { tidy } from '../ops/tidy.js';
import { Linear } from './linear.js';
import { Module, type Seeded } from './module.js';

/** Options of {@link Mlp}. */
export interface MlpOptions extends Seeded {
  /** The width of the input. */
  readonly inputDim: number;
  /** The width of the hidden layer. */
  readonly hiddenDim: number;
  /** The width of the output. */
  readonly outputDim: number;
  /** The activation of the hidden units. Default `'relu'`. */
  readonly activation?: Activation;
  /** The dropout rate of the hidden units. Default 0. */
  readonly dropout?: number;
}

/**
 * Two linear layers with an activation `φ` between them.
 *
 * ```math
 * y = \varphi(x W_1^\top + b_1) \, W_2^\top + b_2
 * ```
 *
 * @example
 * new Mlp({ inputDim: 16, hiddenDim: 32, outputDim: 1 }).forward(video.values).shape; // [2, 9, 1]
 */
export class Mlp extends Module {
  readonly linear1: Linear;
  readonly linear2: Linear;
  private readonly activation: Activation;
  private readonly dropout: number;

  constructor({ inputDim, hiddenDim, outputDim, activation = 'relu', dropout = 0, seed }: MlpOptions) {
    super();
    expectCounts('Mlp', { inputDim, hiddenDim, outputDim });
    expectChoice('Mlp', 'activation', activation, ACTIVATIONS);
    expectDropout('Mlp', dropout);
    const rng = new Rng(seed);
    this.linear1 = new Linear({ inputDim, outputDim: hiddenDim, seed: rng.seed() });
    this.linear2 = new Linear({ inputDim: hiddenDim, outputDim, seed: rng.seed() });
    this.activation = activation;
    this.dropout = dropout;
  }

  /** `[..., inputDim]` to `[..., outputDim]`. */
  forward<T extends tf.Tensor>(x: T, ctx?: Context): T {
    return tidy(() =>
      this.linear2.forward(dropout(activate(this.linear1.forward(x), this.activation), this.dropout, ctx)),
    );
  }
}
