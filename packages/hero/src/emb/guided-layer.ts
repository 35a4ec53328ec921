import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  DepthwiseConv1d,
  dropout,
  expectShapes,
  LayerNorm,
  Linear,
  Module,
  Rng,
  relu,
  type Sequence,
  spanMax,
  tidy,
} from '@vtg/core';
import { expectCounts } from '@vtg/core/internal';
import { EmbLayer, type EmbLayerOptions, NORM_EPSILON } from './layer.js';

/** What lies to each side of each position, `[B, T, D]` each. */
export interface Guides {
  readonly left: tf.Tensor3D;
  readonly right: tf.Tensor3D;
}

/** Each channel's maximum over the real steps strictly before each step, and strictly after it; zero if there are none. */
export function contentGuides(x: Sequence): Guides {
  const { T } = expectShapes('contentGuides', { x: [x, 'B T D'] });
  const before = Array.from({ length: T }, (_, step) => ({ first: 0, last: step - 1 }));
  const after = Array.from({ length: T }, (_, step) => ({ first: step + 1, last: T - 1 }));
  return tidy(() => ({ left: spanMax(x, before).values, right: spanMax(x, after).values }));
}

/** Options of {@link GuidedLayer}. */
export interface GuidedLayerOptions extends EmbLayerOptions {
  /** The steps that a convolution spans. Default 7. */
  readonly kernelSize?: number;
}

/** What a {@link GuidedLayer} reads. */
export interface GuidedLayerInputs {
  /** `[B, T, dim]`. */
  readonly x: Sequence;
  /** Default: the maxima of `x` before and after each step, which makes the layer content-guided. */
  readonly guides?: Guides;
  /** `[B, S, dim]`, for cross-attention. */
  readonly source?: Sequence;
}

/**
 * EMB's guided attention: an {@link EmbLayer} in which each position asks with `g`. The residual is `x`, not `g`, and
 * the convolutions are depthwise.
 *
 * ```math
 * g = \mathrm{ReLU}(\mathrm{LN}(\mathrm{Linear}(C_l * \mathit{left} + C_r * \mathit{right} + C_x * x)))
 * ```
 *
 * @example
 * new GuidedLayer({ dim: 16 }).forward({ x: video, source: query }).values.shape; // [2, 9, 16]
 */
export class GuidedLayer extends Module {
  readonly left: DepthwiseConv1d;
  readonly right: DepthwiseConv1d;
  readonly own: DepthwiseConv1d;
  readonly mix: Linear;
  readonly norm: LayerNorm;
  readonly layer: EmbLayer;
  private readonly dropout: number;

  constructor({ kernelSize = 7, ...options }: GuidedLayerOptions) {
    super();
    expectCounts('GuidedLayer', { kernelSize });
    const { dim } = options;
    const rng = new Rng(options.seed);
    const convolution = (): DepthwiseConv1d => new DepthwiseConv1d({ dim, kernelSize, bias: false, seed: rng.seed() });
    this.layer = new EmbLayer({ ...options, seed: rng.seed() });
    this.left = convolution();
    this.right = convolution();
    this.own = convolution();
    this.mix = new Linear({ inputDim: dim, outputDim: dim, seed: rng.seed() });
    this.norm = new LayerNorm({ dim, epsilon: NORM_EPSILON });
    this.dropout = options.dropout ?? 0;
  }

  /** @returns `[B, T, dim]` under the mask of `x`. */
  forward({ x, guides, source }: GuidedLayerInputs, ctx?: Context): Sequence {
    const { mask } = x;
    return tidy(() => {
      const { left, right } = guides ?? contentGuides(x);
      const sides = tf.add(
        this.left.forward({ values: left, mask }).values,
        this.right.forward({ values: right, mask }).values,
      );
      const mixed = this.mix.forward(tf.add<tf.Tensor3D>(sides, this.own.forward(x).values));
      const guided = relu(this.norm.forward(dropout(mixed, this.dropout, ctx)));
      return this.layer.forward({ x, query: { values: guided, mask }, source }, ctx);
    });
  }
}
