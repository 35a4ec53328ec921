import * as tf from '@tensorflow/tfjs';
import { Linear } from '../nn/linear.js';
import { Module, type Seeded } from '../nn/module.js';
import { parameter, xavier } from '../nn/parameter.js';
import { attentionWatcher } from '../ops/attention-watcher.js';
import type { Context } from '../ops/context.js';
import { dropout } from '../ops/dropout.js';
import { expectCounts, expectDropout, expectShapes } from '../ops/expect.js';
import { linear } from '../ops/linear.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { softmax } from '../ops/softmax.js';
import { tidy } from '../ops/tidy.js';

/** Options of {@link ContextQueryAttention}. */
export interface ContextQueryAttentionOptions extends Seeded {
  /** The width of the video and of the query. */
  readonly dim: number;
  /** The dropout rate of both inputs, for the scores only. Default 0. */
  readonly dropout?: number;
}

/**
 * Lets each step of a context `C` read a query `Q`, and the other steps through the query (QANet; VSLNet).
 *
 * ```math
 * \begin{aligned}
 * S_{ij} &= w_c \cdot C_i + w_q \cdot Q_j + (C_i \odot w_m) \cdot Q_j \\
 * A &= \mathrm{softmax}_j(S) \, Q \\
 * B &= \mathrm{softmax}_j(S) \, \mathrm{softmax}_i(S)^\top C \\
 * Y &= \mathrm{Linear}([C; A; C \odot A; C \odot B])
 * \end{aligned}
 * ```
 *
 * @example
 * new ContextQueryAttention({ dim: 16 }).forward({ context: video, query }).values.shape; // [2, 9, 16]
 */
export class ContextQueryAttention extends Module {
  /** `w_c`, `w_q` and `w_m`, each `[1, dim]`. */
  readonly contextWeight: tf.Variable;
  readonly queryWeight: tf.Variable;
  readonly productWeight: tf.Variable;
  readonly linear: Linear;
  private readonly dropout: number;

  constructor({ dim, dropout = 0, seed }: ContextQueryAttentionOptions) {
    super();
    expectCounts('ContextQueryAttention', { dim });
    expectDropout('ContextQueryAttention', dropout);
    const rng = new Rng(seed);
    this.contextWeight = parameter([1, dim], xavier(dim, 1, rng));
    this.queryWeight = parameter([1, dim], xavier(dim, 1, rng));
    this.productWeight = parameter([1, dim], xavier(dim, dim, rng));
    this.linear = new Linear({ inputDim: 4 * dim, outputDim: dim, seed: rng.seed() });
    this.dropout = dropout;
  }

  /** A `[B, T, dim]` context and a `[B, L, dim]` query to `[B, T, dim]`. */
  forward({ context, query }: { context: Sequence; query: Sequence }, ctx?: Context): Sequence {
    const D = this.queryWeight.shape[1] as number;
    expectShapes('ContextQueryAttention', { context: [context, 'B T D'], query: [query, 'B L D'] }, { D });
    const values = tidy(() => {
      const [steps, words] = [context, query].map((x) => dropout(x.values, this.dropout, ctx));
      // w_c and w_m both multiply Cᵢ, so they join on the query's side, which is the shorter.
      const probes = tf.add(tf.mul(words, this.productWeight), this.contextWeight); // [B, L, D]
      const scores = tf.add(tf.matMul(probes, steps, false, true), linear(words, this.queryWeight)); // [B, L, T]
      const overWords = softmax(tf.transpose(scores, [0, 2, 1]), query.mask); // [B, T, L]
      const overSteps = softmax(scores, context.mask); // [B, L, T]
      attentionWatcher()?.(() => tf.expandDims(overWords, 1), query.mask, 'overWords');
      attentionWatcher()?.(() => tf.expandDims(overSteps, 1), context.mask, 'overSteps');
      const c = context.values;
      const a = tf.matMul<tf.Tensor3D>(overWords, query.values); // [B, T, D]
      const b = tf.matMul(overWords, tf.matMul(overSteps, c)); // [B, T, D]
      return this.linear.forward(tf.concat([c, a, tf.mul(c, a), tf.mul(c, b)], 2) as tf.Tensor3D);
    });
    return { values, mask: context.mask };
  }
}
