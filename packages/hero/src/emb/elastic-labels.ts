import * as tf from '@tensorflow/tfjs';
import { expectShapes, type Mask, type Proposals, type StepSpan, stopGradient, type Targets } from '@vtg/core';

/** Keeps an entry out of an argmax or a sum of exponentials. */
export const BARRED = -1e30;

/** The IoU with a label that a proposal needs to stretch it. It falls from 1 by `elasticity` as `progress` goes from 0 to 1. */
export function elasticThreshold(progress: number, elasticity = 0.5): number {
  return 1 - elasticity / (1 + Math.exp(-20 * (progress - 0.5)));
}

/** How far EMB's labels may stretch. */
export interface ElasticOptions {
  /** From 0 to 1: how far the labels may stretch. See {@link elasticThreshold}. Default 0.5, as published. */
  readonly elasticity?: number;
}

export function stepIou(a: StepSpan, b: StepSpan): number {
  const shared = Math.min(a.last, b.last) - Math.max(a.first, b.first) + 1;
  return Math.max(shared, 0) / (Math.max(a.last, b.last) - Math.min(a.first, b.first) + 1);
}

/** Each row's proposals, cut off where its video ends. One whose last block lies beyond that is `undefined`. */
export function candidates({ logits, spans }: Proposals, mask: Mask): (StepSpan | undefined)[][] {
  expectShapes('proposals', { mask: [mask, 'B T'], logits: [logits, 'B P'] }, { P: spans.length });
  return mask.toArray().map((real) => {
    const final = real.lastIndexOf(true);
    const limit = spans.reduce((least, { last }) => (last >= final ? Math.min(least, last) : least), Infinity);
    return spans.map(({ first, last }) =>
      first <= final && last <= limit ? { first, last: Math.min(last, final) } : undefined,
    );
  });
}

/** The labels of a batch, one after another, and the proposal that stretches each. */
export class ElasticLabels {
  /** The batch row of each of the `N` labels. */
  readonly rows: number[];
  private readonly labels: StepSpan[];
  /** For each label, the proposals that overlap it enough. The label itself pads them to one number. */
  private readonly options: StepSpan[][];
  /** `[N, options]`, with a 1 at the best-ranked proposal, or else at the label. It stays on the device. */
  private readonly chosen: tf.Tensor;

  constructor(
    proposals: Proposals | undefined,
    private readonly mask: Mask,
    targets: Targets,
    threshold: number,
  ) {
    this.rows = targets.flatMap((spans, row) => spans.map(() => row));
    this.labels = targets.flat();
    const spans = proposals ? candidates(proposals, mask) : targets.map(() => []);
    const near = this.labels.map((label, at) =>
      spans[this.rows[at]].flatMap((span, cell) => (span && stepIou(span, label) >= threshold ? [{ span, cell }] : [])),
    );
    const slots = Array.from({ length: Math.max(1, ...near.map(({ length }) => length)) }, (_, slot) => slot);
    this.options = near.map((found, at) => slots.map((slot) => found[slot]?.span ?? this.labels[at]));
    if (!proposals || slots.length === 1) {
      this.chosen = tf.ones([near.length, 1]);
      return;
    }
    const places = near.map((found, at) =>
      slots.map((slot) => this.rows[at] * proposals.spans.length + (found[slot]?.cell ?? 0)),
    );
    const padding = near.map((found) => slots.map((slot) => (found[slot] ? 0 : BARRED)));
    this.chosen = stopGradient(proposals.logits, (logits) => {
      const ranks = tf.add(tf.gather(tf.reshape(logits, [-1]), tf.tensor2d(places, undefined, 'int32')), padding);
      return tf.cast(tf.oneHot(tf.argMax(ranks, 1), slots.length), 'float32');
    });
  }

  /** `[N, T]` flags for the run of steps that `choose` makes of each label and its proposal. */
  flags(choose: (label: StepSpan, proposal: StepSpan) => StepSpan): tf.Tensor2D {
    const runs = this.options.map((options, at) => options.map((proposal) => choose(this.labels[at], proposal)));
    return stopGradient(this.chosen, (chosen) => {
      const [first, last] = (['first', 'last'] as const).map((side) =>
        tf.sum(
          tf.mul(
            chosen,
            runs.map((options) => options.map((run) => run[side])),
          ),
          1,
          true,
        ),
      );
      const steps = tf.range(0, this.mask.shape[1]);
      return tf.cast(tf.logicalAnd(tf.greaterEqual(steps, first), tf.lessEqual(steps, last)), 'float32') as tf.Tensor2D;
    });
  }
}
