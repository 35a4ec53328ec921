import type * as tf from '@tensorflow/tfjs';
import { ACTIVATIONS, type Activation, activate } from '../ops/activations.js';
import type { Context } from '../ops/context.js';
import { addDropout, dropout } from '../ops/dropout.js';
import { expectChoice, expectCounts, expectDropout, expectHeads } from '../ops/expect.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { LayerNorm } from './layer-norm.js';
import { Linear } from './linear.js';
import { Module, type Seeded } from './module.js';
import { MultiheadAttention } from './multihead-attention.js';

/** Options of {@link TransformerEncoderLayer}. */
export interface TransformerEncoderLayerOptions extends Seeded {
  readonly dim: number;
  readonly heads: number;
  /** The feed-forward width. Default `4 · dim`. */
  readonly hiddenDim?: number;
  /** Default `'gelu'`. */
  readonly activation?: Activation;
  /** The dropout rate of the hidden units and of both branches. Default 0. */
  readonly dropout?: number;
  /** The dropout rate of the attention weights. Default: `dropout`. */
  readonly attentionDropout?: number;
  /** Whether each branch normalises its input, or else the sum that follows it. Default true. */
  readonly normFirst?: boolean;
  /** Of the layer norms. Default 1e-5. */
  readonly epsilon?: number;
}

/**
 * Self-attention and a feed-forward network, with the weights of `torch.nn.TransformerEncoderLayer`.
 *
 * ```math
 * \begin{aligned}
 * H &= X + \mathrm{Attention}(\mathrm{LN}(X)) \\
 * Y &= H + \mathrm{MLP}(\mathrm{LN}(H))
 * \end{aligned}
 * ```
 *
 * Without `normFirst`, each norm moves to the sum.
 *
 * @example
 * new TransformerEncoderLayer({ dim: 16, heads: 4 }).forward(video).values.shape; // [2, 9, 16]
 */
export class TransformerEncoderLayer extends Module {
  readonly self_attn: MultiheadAttention;
  readonly linear1: Linear;
  readonly linear2: Linear;
  readonly norm1: LayerNorm;
  readonly norm2: LayerNorm;
  private readonly activation: Activation;
  private readonly dropout: number;
  private readonly normFirst: boolean;

  constructor(options: TransformerEncoderLayerOptions) {
    super();
    const { dim, heads, hiddenDim = 4 * dim, activation = 'gelu', dropout = 0, normFirst = true, epsilon } = options;
    expectHeads('TransformerEncoderLayer', dim, heads);
    expectCounts('TransformerEncoderLayer', { hiddenDim });
    expectChoice('TransformerEncoderLayer', 'activation', activation, ACTIVATIONS);
    expectDropout('TransformerEncoderLayer', dropout);
    const rng = new Rng(options.seed);
    const attentionDropout = options.attentionDropout ?? dropout;
    this.self_attn = new MultiheadAttention({ dim, heads, dropout: attentionDropout, seed: rng.seed() });
    this.linear1 = new Linear({ inputDim: dim, outputDim: hiddenDim, seed: rng.seed() });
    this.linear2 = new Linear({ inputDim: hiddenDim, outputDim: dim, seed: rng.seed() });
    this.norm1 = new LayerNorm({ dim, epsilon });
    this.norm2 = new LayerNorm({ dim, epsilon });
    this.activation = activation;
    this.dropout = dropout;
    this.normFirst = normFirst;
  }

  /** `[B, T, dim]` to the same shape. */
  forward({ values, mask }: Sequence, ctx?: Context): Sequence {
    type Branch = (x: tf.Tensor3D) => tf.Tensor3D;
    const attend: Branch = (x) => this.self_attn.forward({ query: { values: x, mask } }, ctx).values;
    const feedForward: Branch = (x) =>
      this.linear2.forward(dropout(activate(this.linear1.forward(x), this.activation), this.dropout, ctx));
    const residual = (x: tf.Tensor3D, branch: Branch, norm: LayerNorm): tf.Tensor3D =>
      this.normFirst
        ? addDropout(x, branch(norm.forward(x)), this.dropout, ctx)
        : norm.forward(addDropout(x, branch(x), this.dropout, ctx));
    return { values: tidy(() => residual(residual(values, attend, this.norm1), feedForward, this.norm2)), mask };
  }
}
