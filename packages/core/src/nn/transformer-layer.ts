import * as tf from '@tensorflow/tfjs';
import { ACTIVATIONS, type Activation, activate } from '../ops/activations.js';
import type { Context } from '../ops/context.js';
import { addDropout, dropout } from '../ops/dropout.js';
import { expectChoice, expectCounts, expectDropout, expectHeads } from '../ops/expect.js';
import type { Sequence } from '../ops/sequence.js';
import type { LayerNorm } from './layer-norm.js';
import type { Linear } from './linear.js';
import type { Seeded } from './module.js';
import type { MultiheadAttention } from './multihead-attention.js';

// What the Transformer's encoder and decoder layers share.

/** Options of {@link TransformerEncoderLayer}, and of {@link TransformerDecoderLayer}. */
export interface TransformerEncoderLayerOptions extends Seeded {
  /** The width of the input and the output. */
  readonly dim: number;
  /** The number of attention heads. It divides `dim`. */
  readonly heads: number;
  /** The feed-forward width. Default `4 · dim`. */
  readonly hiddenDim?: number;
  /** Default `'gelu'`. */
  readonly activation?: Activation;
  /** The dropout rate of the hidden units and of each branch. Default 0. */
  readonly dropout?: number;
  /** The dropout rate of the attention weights. Default: `dropout`. */
  readonly attentionDropout?: number;
  /** Whether each branch normalises its input, or else the sum that follows it. Default true. */
  readonly normFirst?: boolean;
  /** Of the layer norms. Default 1e-5. */
  readonly epsilon?: number;
}

/** A sequence with the positions that DETR adds to the queries and keys of each attention, but not to its values. */
export interface Positioned extends Sequence {
  /** `[B, T, D]`, as the values. */
  readonly positions?: tf.Tensor3D;
}

export type LayerSettings = Required<Omit<TransformerEncoderLayerOptions, 'seed'>>;

/** Checks a layer's options, and fills in the rest. */
export function layerSettings(caller: string, options: TransformerEncoderLayerOptions): LayerSettings {
  const { dim, heads, hiddenDim = 4 * dim, activation = 'gelu', normFirst = true, epsilon = 1e-5 } = options;
  const { dropout = 0, attentionDropout = dropout } = options;
  expectHeads(caller, dim, heads);
  expectCounts(caller, { hiddenDim });
  expectChoice(caller, 'activation', activation, ACTIVATIONS);
  expectDropout(caller, dropout);
  return { dim, heads, hiddenDim, activation, dropout, attentionDropout, normFirst, epsilon };
}

/** A sequence as the query or the key of an attention. */
export const withPositions = ({ values, mask, positions }: Positioned): Sequence => ({
  values: positions ? tf.add(values, positions) : values,
  mask,
});

export function attendToSelf(layer: MultiheadAttention, x: Positioned, ctx?: Context): tf.Tensor3D {
  return layer.forward({ query: withPositions(x), value: x }, ctx).values;
}

export function feedForward(
  x: tf.Tensor3D,
  { linear1, linear2 }: { readonly linear1: Linear; readonly linear2: Linear },
  settings: LayerSettings,
  ctx?: Context,
): tf.Tensor3D {
  return linear2.forward(dropout(activate(linear1.forward(x), settings.activation), settings.dropout, ctx));
}

/** `x + branch(norm(x))`, or `norm(x + branch(x))` without `normFirst`. */
export function residual(
  x: tf.Tensor3D,
  norm: LayerNorm,
  branch: (x: tf.Tensor3D) => tf.Tensor3D,
  { normFirst, dropout }: LayerSettings,
  ctx?: Context,
): tf.Tensor3D {
  return normFirst
    ? addDropout(x, branch(norm.forward(x)), dropout, ctx)
    : norm.forward(addDropout(x, branch(x), dropout, ctx));
}
