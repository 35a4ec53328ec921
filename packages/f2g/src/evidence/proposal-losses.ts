import * as tf from '@tensorflow/tfjs';
import { binaryCrossEntropy, embedding, tidy } from '@vtg/core';
import { expectCounts } from '@vtg/core/internal';
import { generalizedIou, iou, matchSpans, type Span } from '@vtg/metrics';
import type { StepProposals } from './proposal-head.js';
import type { Proposal } from './selection.js';

/** The factor of the L1 distance and of `1 - GIoU`, in the matching and in `L_reg`. */
export const REGRESSION_WEIGHT = 2;

const UNMATCHED_WEIGHT = 0.1;

/** A proposal that answers for a true span. Times are shares of the video's duration. */
export interface Match {
  readonly proposal: Proposal;
  readonly truth: Span;
}

const distance = (a: Span, b: Span): number => Math.abs(a.start - b.start) + Math.abs(a.end - b.end);

/** Gives each true span `matchesPerSpan` proposals of its own, at the least total of `2 L1 + 2 (1 - GIoU) - score`. */
export function matchProposals(proposals: readonly Proposal[], truths: readonly Span[], matchesPerSpan = 1): Match[] {
  expectCounts('matchProposals', { matchesPerSpan });
  const cost = (truth: Span, proposal: Proposal): number =>
    REGRESSION_WEIGHT * (distance(truth, proposal) + 1 - generalizedIou(truth, proposal)) - proposal.score;
  // In a short video no span may take the proposals that another needs.
  const copies = Math.max(1, Math.min(matchesPerSpan, Math.floor(proposals.length / truths.length)));
  const wanted = truths.flatMap((truth) => new Array<Span>(copies).fill(truth));
  return matchSpans(wanted, proposals, cost).map(([truth, at]) => ({ truth: wanted[truth], proposal: proposals[at] }));
}

/** The mean over matches of `|Δstart| + |Δend| + 1 - GIoU`. With no match it is 0. */
export function regressionLoss({ start, end }: StepProposals, matches: readonly (readonly Match[])[]): tf.Scalar {
  const [B, T] = start.shape;
  const places = matches.flatMap((row, at) => row.map(({ proposal }) => at * T + proposal.step));
  if (places.length === 0) return tf.scalar(0);
  return tidy(() => {
    const [from, to] = [start, end].map((times) => embedding(tf.reshape(times, [B * T, 1]), places));
    const [trueFrom, trueTo] = (['start', 'end'] as const).map((side) =>
      tf.tensor2d(matches.flat().map(({ truth }) => [truth[side]])),
    );
    // On a line, GIoU is the overlap over the hull, where a gap counts as negative overlap. Hull less overlap is the L1.
    const apart = tf.add(tf.abs(tf.sub(from, trueFrom)), tf.abs(tf.sub(to, trueTo)));
    const hull = tf.div(tf.addN([apart, tf.sub(to, from), tf.sub(trueTo, trueFrom)]), 2);
    return tf.mean(tf.add(apart, tf.div(apart, tf.add(hull, 1e-6))));
  });
}

/**
 * `L_score`: binary cross-entropy in which a matched proposal's target is its IoU with its true span. The other real
 * steps have the target 0, and a tenth of the weight. It is a weighted mean over the whole batch.
 */
export function objectnessLoss({ objectness, mask }: StepProposals, matches: readonly (readonly Match[])[]): tf.Scalar {
  const [B, T] = mask.shape;
  const targets = new Float32Array(B * T);
  const weights = mask.toFlags().map((flag) => flag * UNMATCHED_WEIGHT);
  for (const [row, list] of matches.entries()) {
    for (const { proposal, truth } of list) {
      targets[row * T + proposal.step] = iou(proposal, truth);
      weights[row * T + proposal.step] = 1;
    }
  }
  const meanWeight = weights.reduce((sum, weight) => sum + weight, 0) / (B * T);
  return tidy(() => {
    const [target, weight] = [targets, weights].map((values) => tf.tensor2d(values, [B, T]));
    return tf.div(binaryCrossEntropy(objectness, target, undefined, weight), meanWeight || 1);
  });
}
