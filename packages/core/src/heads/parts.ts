import type * as tf from '@tensorflow/tfjs';
import type { Batch, Losses } from '../contracts.js';
import type { Module } from '../nn/module.js';
import type { Context } from '../ops/context.js';
import type { Mask } from '../ops/mask.js';
import type { Sequence } from '../ops/sequence.js';
import type { StepSpan } from '../spans/time-base.js';

/** The true spans of each row of a batch, in steps. */
export type Targets = Batch['targets'];

/** A video and a query, side by side. */
export interface Pair<Query extends Sequence = Sequence> {
  /** `[B, T, D]`. */
  readonly video: Sequence;
  /** `[B, L, E]`. */
  readonly query: Query;
}

/** Coarse candidate spans, and how well each fits the query. */
export interface Proposals {
  /** `[B, P]`. */
  readonly logits: tf.Tensor2D;
  /** The `P` spans, the same for every row. In a shorter video, some run past the end or do not count. */
  readonly spans: readonly StepSpan[];
}

/** What a fuser scores beside its features. */
export interface FuserLogits {
  /** `[B, T]` logits: whether each step lies in the span. */
  readonly highlight?: tf.Tensor2D;
  readonly proposals?: Proposals;
}

/** A video that has taken in its query. */
export interface Fusion extends FuserLogits {
  /** `[B, T, D]`. */
  readonly features: Sequence;
}

/** What a {@link Fuser} reads. */
export interface FuserInputs extends Pair {
  /** Only this many rows, from the first, need proposals. A fuser may give more. Default: all. */
  readonly proposalRows?: number;
}

/** The first half of a span model. Its video, its query and its result have one width. */
export interface Fuser extends Module {
  /** The work on the video that does not depend on the query, so that an index does it once. */
  encodeVideo(video: Sequence, ctx?: Context): Sequence;
  /** @param inputs - Their video comes from `encodeVideo`. */
  forward(inputs: FuserInputs, ctx?: Context): Fusion;
  /** The loss terms of the fuser's own logits. */
  loss?(logits: FuserLogits, mask: Mask, targets: Targets, ctx?: Context): Losses;
}

/** Where a span starts and ends, as `[B, T]` logits. Their values at masked steps mean nothing. */
export interface SpanLogits {
  readonly start: tf.Tensor2D;
  readonly end: tf.Tensor2D;
  readonly highlight?: tf.Tensor2D;
}

/** The second half of a span model. A predictor may give more logits, each with the batch first, for its own loss. */
export interface SpanPredictor<Logits extends SpanLogits = SpanLogits> extends Module {
  /** Scores each step as the start and as the end of the span. */
  forward(features: Sequence, ctx?: Context): Logits;
  /** @param logits - Its own, and the fuser's. */
  loss(logits: Logits & FuserLogits, mask: Mask, targets: Targets, ctx?: Context): Losses;
}
