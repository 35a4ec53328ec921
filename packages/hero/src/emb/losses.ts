import * as tf from '@tensorflow/tfjs';
import {
  binaryCrossEntropy,
  embedding,
  type FuserLogits,
  logSoftmax,
  Mask,
  type Proposals,
  type SpanLogits,
  type StepSpan,
  stopGradient,
  type Targets,
  tidy,
} from '@vtg/core';
import { expectTargets, extendSpan } from '@vtg/core/internal';
import { BARRED, candidates, ElasticLabels, elasticThreshold, stepIou } from './elastic-labels.js';

/** The mean binary cross-entropy of the proposals, whose targets rise from 0 to 1 as their best IoU goes from 0.3 to 0.7. */
export function rankingLoss(proposals: Proposals, mask: Mask, targets: Targets): tf.Scalar {
  expectTargets('rankingLoss', targets, mask);
  const spans = candidates(proposals, mask);
  const bestIou = (span: StepSpan, row: number): number =>
    Math.max(...targets[row].map((label) => stepIou(span, label)));
  const wanted = spans.map((cells, row) =>
    cells.map((span) => (span ? Math.min(Math.max((bestIou(span, row) - 0.3) / 0.4, 0), 1) : 0)),
  );
  const real = Mask.from(spans.map((cells) => cells.map(Boolean)));
  return tidy(() => binaryCrossEntropy(proposals.logits, tf.tensor2d(wanted), real));
}

const between = (a: number, b: number): StepSpan => ({ first: Math.min(a, b), last: Math.max(a, b) });

/**
 * EMB's boundary loss, `-log Σ p(start) - log Σ p(end)`. Each sum runs from the label's boundary to that of the
 * best-ranked proposal that reaches the {@link elasticThreshold}. With no such proposal it is the cross-entropy.
 * A row's labels share its weight.
 */
export function elasticBoundaryLoss(
  { start, end, proposals }: SpanLogits & FuserLogits,
  mask: Mask,
  targets: Targets,
  progress: number,
  elasticity?: number,
): tf.Scalar {
  expectTargets('elasticBoundaryLoss', targets, mask);
  return tidy(() => {
    const labels = new ElasticLabels(proposals, mask, targets, elasticThreshold(progress, elasticity));
    const logMass = (logits: tf.Tensor2D, side: keyof StepSpan): tf.Tensor => {
      const allowed = labels.flags((label, proposal) => between(label[side], proposal[side]));
      return tf.logSumExp(
        tf.add(embedding(logSoftmax(logits, mask), labels.rows), tf.mul(tf.sub(1, allowed), BARRED)),
        1,
      );
    };
    const weights = labels.rows.map((row) => -1 / targets[row].length / targets.length);
    return tf.sum(tf.mul(tf.add(logMass(start, 'first'), logMass(end, 'last')), weights));
  });
}

/** VSLNet's highlight loss for `[B, T]` logits, on the hull of each label and the proposal that stretches it. */
export function elasticHighlightLoss(
  highlight: tf.Tensor2D,
  proposals: Proposals | undefined,
  mask: Mask,
  targets: Targets,
  progress: number,
  elasticity?: number,
): tf.Scalar {
  expectTargets('elasticHighlightLoss', targets, mask);
  return tidy(() => {
    const labels = new ElasticLabels(proposals, mask, targets, elasticThreshold(progress, elasticity));
    const hulls = labels.flags((label, proposal) =>
      extendSpan({ first: Math.min(label.first, proposal.first), last: Math.max(label.last, proposal.last) }),
    );
    const owners = tf.tensor2d(targets.map((_, row) => labels.rows.map((owner) => Number(owner === row))));
    const positive = stopGradient(hulls, (flags) => tf.minimum<tf.Tensor2D>(tf.matMul(owners, flags), 1));
    return binaryCrossEntropy(highlight, positive, mask, tf.add<tf.Tensor2D>(positive, 1));
  });
}
