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
  /** The width of the input and of the output. */
  readonly dim: number;
  /** The number of attention heads. It must divide `dim`. */
  readonly heads: number;
  /** The dropout rate of the attention weights. Default 0. */
  readonly dropout?: number;
  /** Whether a linear layer follows the heads. Default true; VSLNet and EMB have none. */
  readonly outputProjection?: boolean;
}

/** What {@link MultiheadAttention} reads. With a query alone, it is self-attention. */
export interface MultiheadAttentionInputs {
  /** `[B, T, dim]`. */
  readonly query: Sequence;
  /** `[B, S, dim]`: both the keys and the values. */
  readonly source?: Sequence;
  /** `[B, S, dim]`. Its mask says which steps are attended to. Default: the source, or else the query. */
  readonly key?: Sequence;
  /** `[B, S, dim]`. Default: the source, or else the key. */
  readonly value?: Sequence;
}

/**
 * Attention from queries `Q` to keys `K` and values `V`, with the weights of `torch.nn.MultiheadAttention`.
 *
 * ```math
 * \begin{aligned}
 * Q_h, K_h, V_h &= \mathrm{Linear}(Q), \mathrm{Linear}(K), \mathrm{Linear}(V) \\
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

  /** @returns `[B, T, dim]` under the query's mask. */
  forward(inputs: MultiheadAttentionInputs, ctx?: Context): Sequence {
    const { query, source, key = source ?? query, value = source ?? key } = inputs;
    const D = this.in_proj_weight.shape[1] as number;
    expectShapes(
      'MultiheadAttention',
      { query: [query, 'B T D'], source: [source, 'B S D'], key: [key, 'B S D'], value: [value, 'B S D'] },
      { D },
    );
    const values = tidy(() => {
      const [q, k, v] = this.project([query.values, key.values, value.values]);
      const { heads, dropout } = this;
      const mixed = attention({ query: q, key: k, value: v, keyMask: key.mask, heads, dropout }, ctx);
      return this.out_proj ? this.out_proj.forward(mixed) : mixed;
    });
    return { values, mask: query.mask };
  }

  private project(inputs: readonly tf.Tensor3D[]): tf.Tensor3D[] {
    const [first] = inputs;
    if (inputs.every((x) => x === first)) return tf.split(linear(first, this.in_proj_weight, this.in_proj_bias), 3, 2);
    const [weights, biases] = [this.in_proj_weight, this.in_proj_bias].map((stacked) => tf.split(stacked, 3));
    return inputs.map((x, i) => linear(x, weights[i], biases[i]));
  }
}
