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
  withPositions,
} from './transformer-layer.js';

/**
 * Self-attention, attention to a memory `M`, and a feed-forward network, with the weights of
 * `torch.nn.TransformerDecoderLayer`. It is not causal: every step of the target sees every other.
 *
 * ```math
 * \begin{aligned}
 * G &= X + \mathrm{Attention}(\mathrm{LN}(X)) \\
 * H &= G + \mathrm{Attention}(\mathrm{LN}(G), M) \\
 * Y &= H + \mathrm{MLP}(\mathrm{LN}(H))
 * \end{aligned}
 * ```
 *
 * Without `normFirst`, each norm moves to the sum. If the target or the memory has `positions`, they are added wherever it
 * is a query or a key, as in DETR.
 *
 * @example
 * new TransformerDecoderLayer({ dim: 16, heads: 4 }).forward({ target: video, memory: query }).values.shape; // [2, 9, 16]
 */
export class TransformerDecoderLayer extends Module {
  readonly self_attn: MultiheadAttention;
  readonly multihead_attn: MultiheadAttention;
  readonly linear1: Linear;
  readonly linear2: Linear;
  readonly norm1: LayerNorm;
  readonly norm2: LayerNorm;
  readonly norm3: LayerNorm;
  private readonly settings: LayerSettings;

  constructor(options: TransformerEncoderLayerOptions) {
    super();
    this.settings = layerSettings('TransformerDecoderLayer', options);
    const { dim, heads, hiddenDim, attentionDropout, epsilon } = this.settings;
    const rng = new Rng(options.seed);
    this.self_attn = new MultiheadAttention({ dim, heads, dropout: attentionDropout, seed: rng.seed() });
    this.multihead_attn = new MultiheadAttention({ dim, heads, dropout: attentionDropout, seed: rng.seed() });
    this.linear1 = new Linear({ inputDim: dim, outputDim: hiddenDim, seed: rng.seed() });
    this.linear2 = new Linear({ inputDim: hiddenDim, outputDim: dim, seed: rng.seed() });
    this.norm1 = new LayerNorm({ dim, epsilon });
    this.norm2 = new LayerNorm({ dim, epsilon });
    this.norm3 = new LayerNorm({ dim, epsilon });
  }

  /**
   * @param inputs.target - `[B, N, dim]`.
   * @param inputs.memory - `[B, S, dim]`.
   * @returns `[B, N, dim]` under the target's mask.
   */
  forward({ target, memory }: { readonly target: Positioned; readonly memory: Positioned }, ctx?: Context): Sequence {
    const { settings } = this;
    expectShapes(
      'TransformerDecoderLayer',
      {
        target: [target, 'B N D'],
        memory: [memory, 'B S D'],
        'target.positions': [target.positions, 'B N D'],
        'memory.positions': [memory.positions, 'B S D'],
      },
      { D: settings.dim },
    );
    const attend = (values: tf.Tensor3D): tf.Tensor3D => attendToSelf(this.self_attn, { ...target, values }, ctx);
    const read = (values: tf.Tensor3D): tf.Tensor3D => {
      const [query, key] = [{ ...target, values }, memory].map(withPositions);
      return this.multihead_attn.forward({ query, key, value: memory }, ctx).values;
    };
    const values = tidy(() => {
      const attended = residual(target.values, this.norm1, attend, settings, ctx);
      const informed = residual(attended, this.norm2, read, settings, ctx);
      return residual(informed, this.norm3, (h) => feedForward(h, this, settings, ctx), settings, ctx);
    });
    return { values, mask: target.mask };
  }
}
