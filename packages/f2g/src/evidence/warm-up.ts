import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  type Figures,
  type Losses,
  Module,
  type Sequence,
  type StageModel,
  type TimeBase,
  tidy,
  type VideoBatch,
} from '@vtg/core';
import { expectCounts, expectWeights, withDefaults } from '@vtg/core/internal';
import { iou, type Span, type VideoCenters } from '@vtg/metrics';
import { centerFaults, centerFigures } from '../health.js';
import type { TemporalModule } from '../perception/temporal-module.js';
import type { ProposalHead } from './proposal-head.js';
import { matchProposals, objectnessLoss, REGRESSION_WEIGHT, regressionLoss } from './proposal-losses.js';
import { type Proposal, readProposals, type SelectionOptions, selectionOptions, selectProposals } from './selection.js';

/** The two layers that find a video's events, before any query. */
export interface Perception {
  readonly temporal: TemporalModule;
  readonly proposals: ProposalHead;
}

/** The options of F2G's second stage. */
export interface WarmUpOptions {
  /** The proposals that learn from each true span. Default 3. */
  readonly matchesPerSpan?: number;
  /** How fast the objectness should fall from an event's centre to its edge. With 0 it follows the IoU alone. Default 4. */
  readonly centerness?: number;
  /** `η` of Eq. 12. Default 1. */
  readonly objectnessWeight?: number;
}

export const WARM_UP_DEFAULTS: Required<WarmUpOptions> = { matchesPerSpan: 3, centerness: 4, objectnessWeight: 1 };

/** Each row's proposals, on the host. */
export async function propose(
  { temporal, proposals }: Perception,
  video: Sequence,
  ctx?: Context,
): Promise<Proposal[][]> {
  const found = tidy(() => proposals.forward(temporal.forward(video, ctx), ctx));
  return readProposals(found).finally(() => tf.dispose([found.start, found.end, found.objectness]));
}

/** Seconds as shares of the video's duration. */
export function toShares(spans: readonly Span[], { duration }: TimeBase): Span[] {
  return spans.map(({ start, end }) => ({ start: start / duration, end: end / duration }));
}

/**
 * Stage 2 of F2G (Eq. 12): trains perception on the spans of events, with no query. Both layers stay the caller's. The
 * mean is over the pairs of {@link matchProposals}, and the last term is {@link objectnessLoss}.
 *
 * ```math
 * L = 2 \, \mathrm{mean}(|\Delta s| + |\Delta e| + 1 - \mathrm{GIoU}) + \eta L_\text{score}
 * ```
 *
 * @example
 * const [temporal, proposals] = [new TemporalModule({ dim: 16 }), new ProposalHead({ dim: 16 })];
 * const stage = new ProposalWarmUp({ temporal, proposals });
 * const times = [9, 7].map((steps) => ({ steps, step: 1, duration: steps }));
 * const spans = [[{ start: 1, end: 4 }], [{ start: 3, end: 7 }]];
 * const batch = { video, times, spans, targets: spans.map(([span], row) => [toSteps(span, times[row])]) };
 * const { regression, objectness } = stage.loss(batch, await stage.prepare(batch));
 */
export class ProposalWarmUp extends Module implements StageModel {
  readonly temporal: TemporalModule;
  readonly proposals: ProposalHead;
  private readonly options: Required<WarmUpOptions & SelectionOptions>;

  constructor({ temporal, proposals, ...given }: Perception & WarmUpOptions & SelectionOptions) {
    super();
    const { matchesPerSpan, centerness, objectnessWeight } = withDefaults(WARM_UP_DEFAULTS, given);
    expectCounts('ProposalWarmUp', { matchesPerSpan });
    expectWeights('ProposalWarmUp', { centerness, objectnessWeight });
    this.temporal = temporal;
    this.proposals = proposals;
    this.options = { ...selectionOptions(given), matchesPerSpan, centerness, objectnessWeight };
  }

  prepare({ video }: VideoBatch, ctx?: Context): Promise<Proposal[][]> {
    return propose(this, video, ctx);
  }

  /** `L_reg` and `η L_score`. */
  loss({ video, spans, times }: VideoBatch, prepared: readonly Proposal[][], ctx?: Context): Losses {
    const { matchesPerSpan, centerness, objectnessWeight } = this.options;
    const matches = prepared.map((proposals, row) =>
      matchProposals(proposals, toShares(spans[row], times[row]), matchesPerSpan),
    );
    return tidy(() => {
      const found = this.proposals.forward(this.temporal.forward(video, ctx), ctx);
      return {
        regression: tf.mul(regressionLoss(found, matches), REGRESSION_WEIGHT),
        objectness: tf.mul(objectnessLoss(found, matches, centerness), objectnessWeight),
      };
    });
  }

  /** `coverage`: the mean, over true spans, of the best IoU in their video's pool. And Center-AP. All in percent. */
  async validate(batches: AsyncIterable<VideoBatch>): Promise<Record<string, number>> {
    const best: number[] = [];
    const videos: VideoCenters[] = [];
    for await (const { video, spans, times } of batches) {
      for (const [row, proposals] of (await propose(this, video)).entries()) {
        const pool = selectProposals(proposals, this.options);
        const truth = toShares(spans[row], times[row]);
        for (const span of truth) best.push(Math.max(...pool.map((unit) => iou(unit, span))));
        videos.push({ truth, duration: 1, centerScores: proposals.map(({ score }) => score) });
      }
    }
    const coverage = (100 * best.reduce((sum, overlap) => sum + overlap, 0)) / Math.max(best.length, 1);
    return { coverage, ...centerFigures(videos) };
  }

  faults(figures: Figures): string[] {
    return centerFaults(figures);
  }
}
