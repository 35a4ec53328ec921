import * as tf from '@tensorflow/tfjs';
import { attention } from '../ops/attention.js';
import type { Context } from '../ops/context.js';
import { expectDropout, expectHeads, expectShapes } from '../ops/expect.js';
import { linear } from '../ops/linear.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { Linear } from './linear.js';
import { Module, type Seeded } from './module.js';
import { parameter, xavier } from './parameter.js';

/** Options of {@link MultiheadAttention}. */
export interface MultiheadAttentionOptions extends Seeded {
  readonly dim: number;
  readonly heads: number;
  /** The dropout rate of the attention weights. Default 0. */
  readonly dropout?: number;
  /** Whether a linear layer follows the heads. Default true; VSLNet and EMB have none. */
  readonly outputProjection?: boolean;
}

/**
 * Attention from a query `X` to a source `S`, with the weights of `torch.nn.MultiheadAttention`.
 *
 * ```math
 * \begin{aligned}
 * Q_h, K_h, V_h &= \mathrm{Linear}(X), \mathrm{Linear}(S), \mathrm{Linear}(S) \\
 * A_h &= \mathrm{softmax}\big(Q_h K_h^\top / \sqrt{\mathit{dim} / H}\big) V_h \\
 * Y &= \mathrm{Linear}([A_1; \dots; A_H])
 * \end{aligned}
 * ```
 *
 * @example
 * const layer = new MultiheadAttention({ dim: 16, heads: 4 });
 * layer.forward({ query: video, source: query }).values.shape; // [2, 9, 16]
 */
export class MultiheadAttention extends Module {
  /** `[3 · dim, dim]`: the projections of queries, keys and values, stacked. */
  readonly in_proj_weight: tf.Variable;
  readonly in_proj_bias: tf.Variable;
  readonly out_proj?: Linear;
  private readonly heads: number;
  private readonly dropout: number;

  constructor({ dim, heads, dropout = 0, outputProjection = true, seed }: MultiheadAttentionOptions) {
    super();
    expectHeads('MultiheadAttention', dim, heads);
    expectDropout('MultiheadAttention', dropout);
    const rng = new Rng(seed);
    this.in_proj_weight = parameter([3 * dim, dim], xavier(dim, dim, rng));
    this.in_proj_bias = parameter([3 * dim], 0);
    if (outputProjection) this.out_proj = new Linear({ inputDim: dim, outputDim: dim, seed: rng.seed() });
    this.heads = heads;
    this.dropout = dropout;
  }

  /**
   * @param inputs.query - `[B, T, dim]`.
   * @param inputs.source - `[B, S, dim]`, the keys and values. Default: the query, for self-attention.
   * @returns `[B, T, dim]` under the query's mask.
   */
  forward({ query, source = query }: { query: Sequence; source?: Sequence }, ctx?: Context): Sequence {
    const D = this.in_proj_weight.shape[1] as number;
    expectShapes('MultiheadAttention', { query: [query, 'B T D'], source: [source, 'B S D'] }, { D });
    const values = tidy(() => {
      const [q, key, value] = this.project(query.values, source.values);
      const { heads, dropout } = this;
      const mixed = attention({ query: q, key, value, keyMask: source.mask, heads, dropout }, ctx);
      return this.out_proj ? this.out_proj.forward(mixed) : mixed;
    });
    return { values, mask: query.mask };
  }

  private project(query: tf.Tensor3D, source: tf.Tensor3D): tf.Tensor3D[] {
    if (query === source) return tf.split(linear(query, this.in_proj_weight, this.in_proj_bias), 3, 2);
    const [weights, biases] = [this.in_proj_weight, this.in_proj_bias].map((stacked) => tf.split(stacked, 3));
    return [query, source, source].map((x, i) => linear(x, weights[i], biases[i]));
  }
}
