import type * as tf from '@tensorflow/tfjs';
import { embedding, type Ids } from '../ops/embedding.js';
import { expectCounts } from '../ops/expect.js';
import { Rng } from '../ops/rng.js';
import { Module, type Seeded } from './module.js';
import { parameter } from './parameter.js';

/** Options of {@link Embedding}. */
export interface EmbeddingOptions extends Seeded {
  /** The number of rows. */
  readonly count: number;
  /** The width of each vector. */
  readonly dim: number;
  /** Starts the weights at zero, for a layer that will be filled from a file. Default false. */
  readonly empty?: boolean;
}

/**
 * A table of learned vectors, with the weights of `torch.nn.Embedding`. They start from N(0, 1).
 *
 * ```math
 * y_n = W_{\mathrm{id}_n}
 * ```
 *
 * @example
 * new Embedding({ count: 100, dim: 16 }).forward([7, 0, 42]).shape; // [3, 16]
 */
export class Embedding extends Module {
  readonly weight: tf.Variable;

  constructor({ count, dim, empty, seed }: EmbeddingOptions) {
    super();
    expectCounts('Embedding', { count, dim });
    const rng = new Rng(seed);
    this.weight = parameter([count, dim], empty ? 0 : () => rng.normal());
  }

  /** `[N]` ids to `[N, dim]`, or `[B, L]` ids to `[B, L, dim]`. */
  forward(ids: readonly number[]): tf.Tensor2D;
  forward(ids: readonly (readonly number[])[]): tf.Tensor3D;
  forward(ids: Ids): tf.Tensor {
    return embedding(this.weight, ids);
  }
}
