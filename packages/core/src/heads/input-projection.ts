import * as tf from '@tensorflow/tfjs';
import type { Tokens } from '../contracts.js';
import { Linear } from '../nn/linear.js';
import { markMayRest } from '../nn/may-rest.js';
import { Module, type Seeded } from '../nn/module.js';
import { parameter } from '../nn/parameter.js';
import type { Context } from '../ops/context.js';
import { dropout } from '../ops/dropout.js';
import { expectCounts, expectDropout, expectShapes } from '../ops/expect.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';

/** Options of {@link InputProjection}. */
export interface InputProjectionOptions extends Seeded {
  /** The width of the input. */
  readonly inputDim: number;
  /** The width of the output. */
  readonly dim: number;
  /** The dropout rate of the input. Default 0. */
  readonly dropout?: number;
  /** Whether unknown tokens share a learned vector. Default false. */
  readonly learnUnknown?: boolean;
}

/**
 * Brings frozen features or word vectors to a model's width. With `learnUnknown`, unknown tokens gain a vector `u`.
 *
 * ```math
 * y_t = \mathrm{Linear}(\mathrm{dropout}(x_t + [t \text{ is unknown}] \, u))
 * ```
 *
 * @example
 * new InputProjection({ inputDim: 16, dim: 8 }).forward(video).values.shape; // [2, 9, 8]
 */
export class InputProjection extends Module {
  readonly linear: Linear;
  readonly unknown?: tf.Variable;
  private readonly dropout: number;

  constructor({ inputDim, dim, dropout = 0, learnUnknown = false, seed }: InputProjectionOptions) {
    super();
    expectCounts('InputProjection', { inputDim, dim });
    expectDropout('InputProjection', dropout);
    this.linear = new Linear({ inputDim, outputDim: dim, seed });
    if (learnUnknown) {
      this.unknown = parameter([inputDim], 0);
      markMayRest(this.unknown);
    }
    this.dropout = dropout;
  }

  /** `[B, T, inputDim]` to `[B, T, dim]`. */
  forward(x: Tokens, ctx?: Context): Sequence {
    const D = this.linear.weight.shape[1] as number;
    expectShapes('InputProjection', { x: [x, 'B T D'], unknown: [x.unknown, 'B T'] }, { D });
    const values = tidy(() => {
      const learned = this.unknown && x.unknown && tf.mul(tf.expandDims(x.unknown.toTensor(), 2), this.unknown);
      return this.linear.forward(
        dropout(learned ? tf.add<tf.Tensor3D>(x.values, learned) : x.values, this.dropout, ctx),
      );
    });
    return { values, mask: x.mask };
  }
}
