import type * as tf from '@tensorflow/tfjs';
import { DepthwiseConv1d } from '../nn/convolution.js';
import { LayerNorm } from '../nn/layer-norm.js';
import { Linear } from '../nn/linear.js';
import { Module, type Seeded } from '../nn/module.js';
import { MultiheadAttention } from '../nn/multihead-attention.js';
import { POSITIONS, PositionalEncoding, type Positions } from '../nn/positional-encoding.js';
import { startQuiet } from '../nn/start-quiet.js';
import { relu } from '../ops/activations.js';
import type { Context } from '../ops/context.js';
import { addDropout, dropout } from '../ops/dropout.js';
import { expectChoice, expectCounts, expectDropout, expectHeads } from '../ops/expect.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';

/** The epsilon of VSLNet's layer norms. */
export const NORM_EPSILON = 1e-6;

/** Options of {@link FeatureEncoder}. */
export interface FeatureEncoderOptions extends Seeded {
  /** The width of the features, in and out. */
  readonly dim: number;
  /** The number of attention heads. It must divide `dim`. Default 8. */
  readonly heads?: number;
  /** The number of convolutions. Default 4. */
  readonly convolutions?: number;
  /** The steps that a convolution spans. Default 7. */
  readonly kernelSize?: number;
  /** What tells each step its position. Default `'none'`: the convolutions alone see order. */
  readonly positions?: Positions;
  /** The dropout rate in training. Default 0. */
  readonly dropout?: number;
}

/**
 * VSLNet's encoder, after QANet: positions, separable convolutions, self-attention and a linear layer, each residual.
 *
 * ```math
 * \begin{aligned}
 * H &\gets X + P \\
 * H &\gets H + \mathrm{ReLU}(\mathrm{Linear}(\mathrm{Depthwise}(\mathrm{LN}(H)))) \quad \text{(repeated)} \\
 * H &\gets H + \mathrm{Attention}(\mathrm{LN}(H)) \\
 * Y &= H + \mathrm{Linear}(\mathrm{LN}(H))
 * \end{aligned}
 * ```
 *
 * @example
 * new FeatureEncoder({ dim: 16, convolutions: 2 }).forward(video).values.shape; // [2, 9, 16]
 */
export class FeatureEncoder extends Module {
  readonly positions: PositionalEncoding;
  readonly convolutions: readonly { norm: LayerNorm; depthwise: DepthwiseConv1d; pointwise: Linear }[];
  readonly norm1: LayerNorm;
  readonly attention: MultiheadAttention;
  readonly norm2: LayerNorm;
  readonly linear: Linear;
  private readonly dropout: number;

  constructor(options: FeatureEncoderOptions) {
    super();
    const { dim, heads = 8, convolutions = 4, kernelSize = 7, positions = 'none', dropout = 0 } = options;
    expectHeads('FeatureEncoder', dim, heads);
    expectCounts('FeatureEncoder', { kernelSize });
    expectCounts('FeatureEncoder', { convolutions }, 0);
    expectDropout('FeatureEncoder', dropout);
    expectChoice('FeatureEncoder', 'positions', positions, POSITIONS);
    const rng = new Rng(options.seed);
    const norm = (): LayerNorm => new LayerNorm({ dim, epsilon: NORM_EPSILON });
    const linear = (): Linear => new Linear({ inputDim: dim, outputDim: dim, seed: rng.seed() });
    this.positions = new PositionalEncoding({ dim, kind: positions, seed: rng.seed() });
    this.convolutions = Array.from({ length: convolutions }, () => ({
      norm: norm(),
      depthwise: new DepthwiseConv1d({ dim, kernelSize, bias: false, seed: rng.seed() }),
      pointwise: linear(),
    }));
    this.norm1 = norm();
    this.attention = new MultiheadAttention({ dim, heads, dropout, outputProjection: false, seed: rng.seed() });
    this.norm2 = norm();
    this.linear = linear();
    startQuiet(this.attention, this.linear);
    this.dropout = dropout;
  }

  /** `[B, T, dim]` to the same shape. */
  forward(input: Sequence, ctx?: Context): Sequence {
    const { mask } = input;
    const drop = (x: tf.Tensor3D): tf.Tensor3D => dropout(x, this.dropout, ctx);
    const values = tidy(() => {
      let x = this.positions.forward(input).values;
      for (const { norm, depthwise, pointwise } of this.convolutions) {
        const mixed = depthwise.forward({ values: norm.forward(x), mask }).values;
        x = addDropout(x, relu(pointwise.forward(mixed)), this.dropout, ctx);
      }
      const attended = this.attention.forward({ query: { values: drop(this.norm1.forward(x)), mask } }, ctx).values;
      x = addDropout(x, attended, this.dropout, ctx);
      return addDropout(x, this.linear.forward(drop(this.norm2.forward(x))), this.dropout, ctx);
    });
    return { values, mask };
  }
}
