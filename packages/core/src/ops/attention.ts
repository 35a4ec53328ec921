import * as tf from '@tensorflow/tfjs';
import type { StepSpan } from '../spans/time-base.js';
import { attentionWatcher } from './attention-watcher.js';
import type { Context } from './context.js';
import { applyDraw, drawDropout } from './dropout.js';
import { expectHeads, expectIndices, expectShapes, isIndex } from './expect.js';
import { runFused } from './fused.js';
import type { Mask } from './mask.js';
import { keepFlags, portableSoftmax } from './softmax.js';

/** What {@link attention} takes. */
export interface AttentionInputs {
  /** `[B, T, D]`. */
  readonly query: tf.Tensor3D;
  /** `[B, S, D]`. */
  readonly key: tf.Tensor3D;
  /** `[B, S, E]`. */
  readonly value: tf.Tensor3D;
  /** `[B, S]`; masked keys are ignored. */
  readonly keyMask?: Mask;
  /** Splits `D` and `E` into this many heads. Default 1. */
  readonly heads?: number;
  /**
   * For grouped-query attention: the heads of `key` and `value`, which are then narrower than `D` and `E` by the factor
   * `heads / keyHeads`. Each serves that many heads in a row. Default: `heads`.
   */
  readonly keyHeads?: number;
  /** Multiplies the scores. Default `1 / √(D / heads)`. */
  readonly scale?: number;
  /** Lets query `t` see only keys up to `t + S - T`: the queries are the last `T` of the `S` positions. */
  readonly causal?: boolean;
  /**
   * `[S]`: a `[T, S]` mask in compact form, which gives each key the run of queries that attend to it. It holds for every
   * row. Packed sequences and shared prefixes need it.
   */
  readonly attentionMask?: readonly StepSpan[];
  /** The dropout rate of the attention weights in training. Default 0. */
  readonly dropout?: number;
}

/**
 * Scaled dot-product attention, `softmax(scale · Q Kᵀ) V` for each head, with no projections.
 *
 * @returns `[B, T, E]`. A query that may see no key gives zeros.
 */
export function attention(inputs: AttentionInputs, ctx?: Context): tf.Tensor3D {
  const {
    query,
    key,
    value,
    keyMask,
    heads = 1,
    keyHeads = heads,
    causal = false,
    attentionMask,
    dropout = 0,
  } = inputs;
  const group = heads / keyHeads;
  const {
    B,
    T,
    S,
    D,
    K = D,
    E,
  } = expectShapes('attention', {
    query: [query, 'B T D'],
    key: [key, keyHeads === heads ? 'B S D' : 'B S K'],
    value: [value, 'B S E'],
    keyMask: [keyMask, 'B S'],
    attentionMask: [attentionMask && { shape: [attentionMask.length] }, 'S'],
  });
  // A decoder passes here in every layer for every token, so only a faulty run is taken apart.
  const faulty = attentionMask?.find(({ first, last }) => !isIndex(first, T) || !isIndex(last, T));
  if (faulty) expectIndices('attention', 'attentionMask', [faulty.first, faulty.last], T);
  expectHeads('attention', D, heads);
  expectHeads('attention', E, keyHeads);
  if (!Number.isInteger(group) || K * group !== D)
    throw new RangeError(
      `attention: keys of width ${K} in ${keyHeads} heads do not serve queries of width ${D} in ${heads}.`,
    );
  const scale = inputs.scale ?? Math.sqrt(heads / D);
  const draw = drawDropout('attention', [B, heads, T, S], dropout, ctx);

  const byHead = (x: tf.Tensor3D): tf.Tensor => tf.transpose(tf.reshape(x, [B, x.shape[1], heads, -1]), [0, 2, 1, 3]);
  const repeated = (x: tf.Tensor3D): tf.Tensor3D =>
    group === 1 ? x : tf.reshape(tf.tile(tf.reshape(x, [B * S * keyHeads, -1]), [1, group]), [B, S, -1]);
  const portableWeights = (): tf.Tensor => {
    const flags = keepFlags(keyMask);
    let keep: tf.Tensor | undefined = flags && tf.reshape(flags, [B, 1, 1, S]);
    if (causal) keep = tf.mul(keep ?? 1, pastFlags(T, S));
    if (attentionMask) keep = tf.mul(keep ?? 1, runFlags(T, attentionMask));
    const scores = tf.mul(tf.matMul(byHead(query), byHead(repeated(key)), false, true), scale); // [B, H, T, S]
    return portableSoftmax(scores, keep, false);
  };
  // A fused kernel never holds all the weights, so they are computed again for whoever asks.
  attentionWatcher()?.(portableWeights, keyMask);
  const [result, ...forGradient] = runFused(
    'VtgAttention',
    { query, key, value },
    { mask: keyMask, heads, keyHeads, scale, causal, attentionMask, draw, needsGradient: tf.engine().isTapeOn() },
    (): tf.Tensor3D[] => {
      const weights = portableWeights();
      const mixed = tf.matMul(draw ? applyDraw(weights, draw) : weights, byHead(repeated(value))); // [B, H, T, E / H]
      return [tf.reshape<tf.Rank.R3>(tf.transpose(mixed, [0, 2, 1, 3]), [B, T, -1])];
    },
  );
  for (const tensor of forGradient) tensor.dispose();
  return result;
}

function pastFlags(queries: number, keys: number): tf.Tensor2D {
  const sees = (i: number): boolean => i % keys <= Math.floor(i / keys) + keys - queries;
  return tf.tensor2d(
    new Float32Array(queries * keys).map((_, i) => Number(sees(i))),
    [queries, keys],
  );
}

function runFlags(queries: number, attentionMask: readonly StepSpan[]): tf.Tensor2D {
  const flags = new Float32Array(queries * attentionMask.length);
  for (const [key, { first, last }] of attentionMask.entries()) {
    for (let query = first; query <= last; query++) flags[query * attentionMask.length + key] = 1;
  }
  return tf.tensor2d(flags, [queries, attentionMask.length]);
}
