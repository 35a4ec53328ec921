import * as tf from '@tensorflow/tfjs';
import { AttentionPool } from '../nn/attention-pool.js';
import { Linear } from '../nn/linear.js';
import { Module } from '../nn/module.js';
import type { Context } from '../ops/context.js';
import { expectShapes } from '../ops/expect.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { ContextQueryAttention, type ContextQueryAttentionOptions } from './context-query-attention.js';
import type { Pair } from './parts.js';

/**
 * How VSLNet and EMB join a query to a video: {@link ContextQueryAttention}, and then the {@link AttentionPool} of the
 * query beside each step.
 *
 * ```math
 * y_t = \mathrm{Linear}([\mathrm{CQA}(V, Q)_t; \mathrm{Pool}(Q)])
 * ```
 *
 * @example
 * new QueryFusion({ dim: 16 }).forward({ video, query }).values.shape; // [2, 9, 16]
 */
export class QueryFusion extends Module {
  readonly attention: ContextQueryAttention;
  readonly sentence: AttentionPool;
  readonly join: Linear;

  constructor({ dim, dropout, seed }: ContextQueryAttentionOptions) {
    super();
    const rng = new Rng(seed);
    this.attention = new ContextQueryAttention({ dim, dropout, seed: rng.seed() });
    this.sentence = new AttentionPool({ dim, seed: rng.seed() });
    this.join = new Linear({ inputDim: 2 * dim, outputDim: dim, seed: rng.seed() });
  }

  /** A `[B, T, dim]` video and a `[B, L, dim]` query to `[B, T, dim]`. */
  forward(pair: Pair, ctx?: Context): Sequence {
    return fuseQuery(this, pair, ctx);
  }
}

export function fuseQuery(
  { attention, sentence, join }: Pick<QueryFusion, 'attention' | 'sentence' | 'join'>,
  { video, query }: Pair,
  ctx?: Context,
): Sequence {
  const { B, T, D } = expectShapes('QueryFusion', { video: [video, 'B T D'], query: [query, 'B L D'] });
  const values = tidy(() => {
    const attended = attention.forward({ context: video, query }, ctx).values; // [B, T, D]
    const pooled = tf.tile(tf.reshape<tf.Rank.R3>(sentence.forward(query), [B, 1, D]), [1, T, 1]);
    return join.forward(tf.concat([attended, pooled], 2));
  });
  return { values, mask: video.mask };
}
