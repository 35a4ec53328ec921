import type * as tf from '@tensorflow/tfjs';
import { type Activation, attention, type LayerNorm, type Mask, tidy } from '@vtg/core';
import type { StoredLinear } from './weights/stored-layers.js';

/** The parts of a Transformer encoder's block. Each network keeps them under its own names. */
export interface Block {
  readonly query: StoredLinear;
  readonly key: StoredLinear;
  readonly value: StoredLinear;
  readonly output: StoredLinear;
  readonly attentionNorm: LayerNorm;
  readonly up: StoredLinear;
  readonly down: StoredLinear;
  readonly mlpNorm: LayerNorm;
  readonly heads: number;
  readonly activation: Activation;
  /** Whether each norm comes before its branch, as in SigLIP, or after the residual sum, as in BERT. */
  readonly normFirst: boolean;
}

/** What an encoder gives. The caller disposes the tensors. */
export interface EncoderOutputs {
  /** `[B, T, D]`. */
  readonly lastHiddenState: tf.Tensor3D;
  /** With `outputHiddenStates`: the embeddings, and then each layer's output. Each is `[B, T, D]`. */
  readonly hiddenStates?: tf.Tensor3D[];
}

/** Self-attention and an MLP, each with a residual sum and a norm: `[B, T, D]` to the same shape. */
export function encoderBlock(x: tf.Tensor3D, block: Block, keyMask?: Mask): tf.Tensor3D {
  const attend = (input: tf.Tensor3D, residual: tf.Tensor3D): tf.Tensor3D => {
    const [query, key, value] = [block.query, block.key, block.value].map((part) => part.forward(input));
    return block.output.forwardThen(attention({ query, key, value, keyMask, heads: block.heads }), { residual });
  };
  const mlp = (input: tf.Tensor3D, residual: tf.Tensor3D): tf.Tensor3D =>
    block.down.forwardThen(block.up.forwardThen(input, { activation: block.activation }), { residual });
  const withNorm = (input: tf.Tensor3D, branch: typeof mlp, norm: LayerNorm): tf.Tensor3D =>
    tidy(() => (block.normFirst ? branch(norm.forward(input), input) : norm.forward(branch(input, input))));
  return tidy(() => withNorm(withNorm(x, attend, block.attentionNorm), mlp, block.mlpNorm));
}

/** Passes embeddings through layers. A layer's input is freed once it has been read, unless `keepAll` is set. */
export function throughLayers<Layer>(
  embeddings: tf.Tensor3D,
  layers: readonly Layer[],
  apply: (layer: Layer, x: tf.Tensor3D) => tf.Tensor3D,
  keepAll = false,
): EncoderOutputs {
  const states = [embeddings];
  for (const [at, layer] of layers.entries()) {
    states.push(apply(layer, states[at]));
    if (!keepAll) states[at].dispose();
  }
  return { lastHiddenState: states[layers.length], ...(keepAll && { hiddenStates: states }) };
}
