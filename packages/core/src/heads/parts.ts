import type * as tf from '@tensorflow/tfjs';
import type { Batch, Losses } from '../contracts.js';
import type { Module } from '../nn/module.js';
import type { Context } from '../ops/context.js';
import type { Mask } from '../ops/mask.js';
import type { Sequence } from '../ops/sequence.js';

/** The true spans of each row of a batch, in steps. */
export type Targets = Batch['targets'];

/** A video and a query, side by side. */
export interface Pair<Query extends Sequence = Sequence> {
  /** `[B, T, D]`. */
  readonly video: Sequence;
  /** `[B, L, E]`. */
  readonly query: Query;
}

/** A video that has taken in its query. */
export interface Fusion {
  /** `[B, T, D]`. */
  readonly features: Sequence;
  /** `[B, T]` logits: whether each step lies in the span. */
  readonly highlight?: tf.Tensor2D;
}

/** The first half of a span model. Its video, its query and its result have one width. */
export interface Fuser extends Module {
  /** The work on the video that does not depend on the query, so that an index does it once. */
  encodeVideo(video: Sequence, ctx?: Context): Sequence;
  /** @param pair - Its video comes from `encodeVideo`. */
  forward(pair: Pair, ctx?: Context): Fusion;
  loss?(fusion: Fusion, targets: Targets, ctx?: Context): Losses;
}

/** Where a span starts and ends, as `[B, T]` logits. Their values at masked steps mean nothing. */
export interface SpanLogits {
  readonly start: tf.Tensor2D;
  readonly end: tf.Tensor2D;
  readonly highlight?: tf.Tensor2D;
}

/** The second half of a span model. A predictor may give more than the logits, for its own loss. */
export interface SpanPredictor<Logits extends SpanLogits = SpanLogits> extends Module {
  forward(features: Sequence, ctx?: Context): Logits;
  loss(logits: Logits, mask: Mask, targets: Targets, ctx?: Context): Losses;
}
