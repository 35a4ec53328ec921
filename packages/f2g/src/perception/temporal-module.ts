import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  DepthwiseConv1d,
  dropout,
  expectShapes,
  LayerNorm,
  Mlp,
  Module,
  parameter,
  Rng,
  type Seeded,
  type Sequence,
  TransformerEncoderLayer,
  tidy,
} from '@vtg/core';
import { expectCounts, expectDropout, expectHeads, startQuiet } from '@vtg/core/internal';
import { defaultHeads } from '../heads.js';

/** Small, since a random convolution blurs the very boundaries that the latents should show. */
const INITIAL_GATE = 0.02;

/** Options of {@link TemporalModule}. */
export interface TemporalModuleOptions extends Seeded {
  /** The width of the latents. */
  readonly dim: number;
  /** The width of the features. Default: `dim`. */
  readonly inputDim?: number;
  /** The number of attention heads. It must divide `dim`. Default 8, or fewer if `dim` needs that. */
  readonly heads?: number;
  /** The number of layers. Default 2. */
  readonly layers?: number;
  /** Of the convolutions. Default 11. */
  readonly kernelSize?: number;
  /** The dropout rate in training. Default 0. */
  readonly dropout?: number;
}

/**
 * `f_θ` of F2G (Eq. 5): an MLP on each step, then Transformer layers that each start with a gated convolution. Those
 * convolutions are how it sees order. It knows no absolute position, and takes any length.
 *
 * ```math
 * \begin{aligned}
 * H_0 &= \mathrm{MLP}(\mathrm{LN}(X)) \\
 * H_{n+1} &= \mathrm{Transformer}(H_n + \gamma_n \, \mathrm{Depthwise}(H_n))
 * \end{aligned}
 * ```
 *
 * @example
 * new TemporalModule({ inputDim: 16, dim: 32 }).forward(video).values.shape; // [2, 9, 32]
 */
export class TemporalModule extends Module {
  readonly dim: number;
  readonly norm: LayerNorm;
  readonly input: Mlp;
  readonly layers: readonly { convolution: DepthwiseConv1d; gate: tf.Variable; encoder: TransformerEncoderLayer }[];
  private readonly dropout: number;

  constructor(options: TemporalModuleOptions) {
    super();
    const { dim, inputDim = dim, heads = defaultHeads(dim), layers = 2, kernelSize = 11, dropout = 0 } = options;
    expectHeads('TemporalModule', dim, heads);
    expectCounts('TemporalModule', { inputDim, layers, kernelSize });
    expectDropout('TemporalModule', dropout);
    const rng = new Rng(options.seed);
    this.dim = dim;
    this.norm = new LayerNorm({ dim: inputDim });
    this.input = new Mlp({ inputDim, hiddenDim: 2 * dim, outputDim: dim, activation: 'gelu', seed: rng.seed() });
    this.layers = Array.from({ length: layers }, () => ({
      convolution: new DepthwiseConv1d({ dim, kernelSize, seed: rng.seed() }),
      gate: parameter([1], INITIAL_GATE),
      encoder: new TransformerEncoderLayer({ dim, heads, dropout, attentionDropout: 0, seed: rng.seed() }),
    }));
    for (const { encoder } of this.layers) startQuiet(encoder.self_attn, encoder.linear2);
    this.dropout = dropout;
  }

  /** `[B, T, inputDim]` features `X` to `[B, T, dim]` latents `U`. */
  forward(video: Sequence, ctx?: Context): Sequence {
    expectShapes('TemporalModule', { video: [video, 'B T D'] }, { D: this.norm.weight.size });
    const { mask } = video;
    const latents = tidy(() => {
      let values = this.input.forward(dropout(this.norm.forward(video.values), this.dropout, ctx));
      for (const { convolution, gate, encoder } of this.layers) {
        const ordered = tf.add<tf.Tensor3D>(values, tf.mul(convolution.forward({ values, mask }).values, gate));
        values = encoder.forward({ values: ordered, mask }, ctx).values;
      }
      return values;
    });
    return { values: latents, mask };
  }
}
