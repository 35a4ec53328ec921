import * as tf from '@tensorflow/tfjs';
import { attention, type Mask, type StepSpan, tidy } from '@vtg/core';
import type { KeysAndValues } from '../key-value-cache.js';
import type { LlamaConfig } from './config.js';

/** Which keys each query attends to. */
export interface Masks {
  /** `[1, S]`: the rows of a cache that hold tokens. */
  readonly keyMask?: Mask;
  /** From {@link groupedMask}. Left out, every query attends to every key. */
  readonly attentionMask?: readonly StepSpan[];
}

/** Turns each key's run of tokens into a run of the queries of {@link groupedAttention}. */
export function groupedMask(runs: readonly StepSpan[], config: LlamaConfig): StepSpan[] {
  const group = config.num_attention_heads / config.num_key_value_heads;
  return runs.map(({ first, last }) => ({ first: first * group, last: (last + 1) * group - 1 }));
}

/**
 * Grouped-query attention with no copies of the keys. The `G` heads that share a key head are laid out as `G` queries
 * of that head for each token.
 *
 * @param query - `[N, heads · head_dim]`, as is the result.
 * @param keysAndValues - `[S, keyHeads · head_dim]` each.
 */
export function groupedAttention(
  query: tf.Tensor2D,
  { key, value }: KeysAndValues,
  masks: Masks,
  config: LlamaConfig,
): tf.Tensor2D {
  const { num_attention_heads: heads, num_key_value_heads: keyHeads, head_dim } = config;
  const [N, G] = [query.shape[0], heads / keyHeads];
  const swap = (x: tf.Tensor, a: number, b: number): tf.Tensor =>
    tf.transpose(tf.reshape(x, [N, a, b, head_dim]), [0, 2, 1, 3]);
  const asBatch = (x: tf.Tensor): tf.Tensor3D => tf.reshape(x, [1, -1, keyHeads * head_dim]);
  return tidy(() => {
    const queries = asBatch(swap(query, keyHeads, G)); // [1, N · G, keyHeads · head_dim]
    const mixed = attention({ query: queries, key: asBatch(key), value: asBatch(value), heads: keyHeads, ...masks });
    return tf.reshape(swap(mixed, G, keyHeads), query.shape);
  });
}
