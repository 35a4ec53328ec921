import type * as tf from '@tensorflow/tfjs';
import type { Context } from '../ops/context.js';
import { expectShapes } from '../ops/expect.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { LayerNorm } from './layer-norm.js';
import { Linear } from './linear.js';
import { Module } from './module.js';
import { MultiheadAttention } from './multihead-attention.js';
import {
  attendToSelf,
  feedForward,
  type LayerSettings,
  layerSettings,
  type Positioned,
  residual,
  type TransformerEncoderLayerOptions,
} from './transformer-layer.js';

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
 * Without `normFirst`, each norm moves to the sum. If the input has `positions`, they are added to the attention's queries
 * and keys, as in DETR.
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
  private readonly settings: LayerSettings;

  constructor(options: TransformerEncoderLayerOptions) {
    super();
    this.settings = layerSettings('TransformerEncoderLayer', options);
    const { dim, heads, hiddenDim, attentionDropout, epsilon } = this.settings;
    const rng = new Rng(options.seed);
    this.self_attn = new MultiheadAttention({ dim, heads, dropout: attentionDropout, seed: rng.seed() });
    this.linear1 = new Linear({ inputDim: dim, outputDim: hiddenDim, seed: rng.seed() });
    this.linear2 = new Linear({ inputDim: hiddenDim, outputDim: dim, seed: rng.seed() });
    this.norm1 = new LayerNorm({ dim, epsilon });
    this.norm2 = new LayerNorm({ dim, epsilon });
  }

  /** `[B, T, dim]` to the same shape. */
  forward(x: Positioned, ctx?: Context): Sequence {
    const { settings } = this;
    expectShapes(
      'TransformerEncoderLayer',
      { x: [x, 'B T D'], positions: [x.positions, 'B T D'] },
      { D: settings.dim },
    );
    const attend = (values: tf.Tensor3D): tf.Tensor3D => attendToSelf(this.self_attn, { ...x, values }, ctx);
    const values = tidy(() => {
      const attended = residual(x.values, this.norm1, attend, settings, ctx);
      return residual(attended, this.norm2, (h) => feedForward(h, this, settings, ctx), settings, ctx);
    });
    return { values, mask: x.mask };
  }
}
