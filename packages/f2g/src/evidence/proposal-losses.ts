import * as tf from '@tensorflow/tfjs';
import { binaryCrossEntropy, embedding, type Mask, stopGradient, tidy } from '@vtg/core';
import { expectCounts, weighedByCount } from '@vtg/core/internal';
import { matchSpans, type Span } from '@vtg/metrics';
import { realPositions } from '../steps.js';
import type { StepProposals } from './proposal-head.js';
import type { Proposal } from './selection.js';

/** The factor of the L1 distance and of `1 - GIoU`, in `L_reg`. */
export const REGRESSION_WEIGHT = 2;

/** A proposal that answers for a true span. Times are shares of the video's duration. */
export interface Match {
  readonly proposal: Proposal;
  readonly truth: Span;
}

/** How far the middle of one of `steps` steps is from a span's centre, where 1 is at the span's edge. */
function offCentre(at: number, steps: number, { start, end }: Span): number {
  return Math.abs((2 * at + 1) / steps - start - end) / Math.max(end - start, 1 / steps);
}

/**
 * Gives each true span `matchesPerSpan` proposals of its own: those of the steps nearest to its centre.
 *
 * @param proposals - One for each step of a video, in order.
 */
export function matchProposals(proposals: readonly Proposal[], truths: readonly Span[], matchesPerSpan = 1): Match[] {
  expectCounts('matchProposals', { matchesPerSpan });
  const places = new Map(proposals.map((proposal, at) => [proposal, at]));
  const cost = (truth: Span, proposal: Proposal): number =>
    offCentre(places.get(proposal) as number, proposals.length, truth) ** 2;
  // In a short video no span may take the proposals that another needs.
  const copies = Math.max(1, Math.min(matchesPerSpan, Math.floor(proposals.length / truths.length)));
  const wanted = truths.flatMap((truth) => new Array<Span>(copies).fill(truth));
  return matchSpans(wanted, proposals, cost).map(([truth, at]) => ({ truth: wanted[truth], proposal: proposals[at] }));
}

/** The mean over matches of `|Δstart| + |Δend| + 1 - GIoU`. With no match it is 0. */
export function regressionLoss({ start, end }: StepProposals, matches: readonly (readonly Match[])[]): tf.Scalar {
  const [B, T] = start.shape;
  const places = matches.flatMap((row, at) => row.map(({ proposal }) => at * T + proposal.step));
  if (places.length === 0) return tidy(() => weighedByCount(tf.scalar(0), 0));
  return tidy(() => {
    const [from, to] = [start, end].map((times) => embedding(tf.reshape(times, [B * T, 1]), places));
    const [trueFrom, trueTo] = (['start', 'end'] as const).map((side) =>
      tf.tensor2d(matches.flat().map(({ truth }) => [truth[side]])),
    );
    // On a line, GIoU is the overlap over the hull, where a gap counts as negative overlap. Hull less overlap is the L1.
    const apart = tf.add(tf.abs(tf.sub(from, trueFrom)), tf.abs(tf.sub(to, trueTo)));
    const hull = tf.div(tf.addN([apart, tf.sub(to, from), tf.sub(trueTo, trueFrom)]), 2);
    return weighedByCount(tf.mean(tf.add(apart, tf.div(apart, tf.add(hull, 1e-6)))), places.length);
  });
}

/** `[B, T, G]`: how much of its IoU with each of a row's true spans a step's proposal may claim. */
function closeness(mask: Mask, truths: readonly (readonly Span[])[], G: number, centerness: number): tf.Tensor3D {
  const [B, T] = mask.shape;
  const values = new Float32Array(B * T * G);
  for (const [row, steps] of realPositions(mask).entries())
    for (const [at, step] of steps.entries())
      for (const [g, truth] of truths[row].entries())
        values[(row * T + step) * G + g] = Math.exp(-centerness * offCentre(at, steps.length, truth) ** 2);
  return tf.tensor3d(values, [B, T, G]);
}

/**
 * `L_score`: the mean binary cross-entropy of the real steps. Matched or not, a proposal's target is its best IoU with
 * one of the true spans in `matches`, times `exp(-centerness · d²)`. `d` is how far its step is from that span's centre,
 * where 1 is at the span's edge.
 */
export function objectnessLoss(
  { start, end, objectness, mask }: StepProposals,
  matches: readonly (readonly Match[])[],
  centerness = 0,
): tf.Scalar {
  const truths = matches.map((row) => [...new Set(row.map(({ truth }) => truth))]);
  const G = Math.max(1, ...truths.map(({ length }) => length));
  const [trueFrom, trueTo] = (['start', 'end'] as const).map((side) =>
    truths.map((row) => [Array.from({ length: G }, (_, g) => row[g]?.[side] ?? 0)]),
  ); // [B, 1, G]
  return tidy(() => {
    const targets = stopGradient(tf.stack([start, end], 2), (spans) => {
      const [from, to] = tf.split(spans, 2, 2); // [B, T, 1]
      const overlaps = tf.relu(tf.sub(tf.minimum(to, trueTo), tf.maximum(from, trueFrom)));
      const hulls = tf.add(tf.sub(tf.maximum(to, trueTo), tf.minimum(from, trueFrom)), 1e-6);
      return tf.max<tf.Tensor2D>(tf.mul(tf.div(overlaps, hulls), closeness(mask, truths, G, centerness)), 2);
    });
    return binaryCrossEntropy(objectness, targets, mask);
  });
}
