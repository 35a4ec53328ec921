import { expectChoice, expectCounts } from '@vtg/core/internal';
import { iou, type Moment, suppress } from '@vtg/metrics';
import { realPositions } from '../steps.js';
import type { StepProposals } from './proposal-head.js';

/** A proposal on the host. Its times are shares of the video's duration, and its score is `σ(objectness)`. */
export interface Proposal extends Moment {
  /** The step that made it. */
  readonly step: number;
}

/**
 * How a pool is kept from describing one event K times.
 * - `none`: the K highest scores, as in the paper.
 * - `suppress`: a proposal is passed over if its IoU with a better one is above 0.5.
 * - `cover`: each pick most raises `Σⱼ scoreⱼ · maxₖ IoU(proposalⱼ, pickₖ)`, so it suppresses as much of the others as it covers.
 */
export type Diversity = 'none' | 'suppress' | 'cover';

/** Options of {@link selectProposals}. */
export interface SelectionOptions {
  /** `K`, the most units in the pool. Default 8. */
  readonly poolSize?: number;
  /** How the pool is kept from describing one event many times. Default `'cover'`. */
  readonly diversity?: Diversity;
}

/** Each row's proposals, in the order of its real steps. */
export async function readProposals({ start, end, objectness, mask }: StepProposals): Promise<Proposal[][]> {
  const [starts, ends, logits] = await Promise.all([start.array(), end.array(), objectness.array()]);
  return realPositions(mask).map((steps, row) =>
    steps.map((step) => ({
      step,
      start: starts[row][step],
      end: ends[row][step],
      score: 1 / (1 + Math.exp(-logits[row][step])),
    })),
  );
}

/** Greedy, for as long as a pick still gains something. */
function cover<P extends Moment>(proposals: readonly P[], count: number): P[] {
  const { length } = proposals;
  const scores = Float64Array.from(proposals, ({ score }) => score);
  const overlaps = proposals.map(() => new Float64Array(length));
  for (let a = 0; a < length; a++)
    for (let b = 0; b <= a; b++) overlaps[a][b] = overlaps[b][a] = iou(proposals[a], proposals[b]);
  const covered = new Float64Array(length);
  // A gain can only fall, so one that was already too small need not be summed again.
  const gains = new Float64Array(length).fill(Infinity);
  const picks: P[] = [];
  while (picks.length < count) {
    let [best, mostGain] = [-1, 0];
    for (const [candidate, row] of overlaps.entries()) {
      if (gains[candidate] <= mostGain) continue;
      let gain = 0;
      for (let at = 0; at < length; at++) gain += scores[at] * Math.max(row[at] - covered[at], 0);
      gains[candidate] = gain;
      if (gain > mostGain) [best, mostGain] = [candidate, gain];
    }
    if (best < 0) break;
    picks.push(proposals[best]);
    for (let at = 0; at < length; at++) covered[at] = Math.max(covered[at], overlaps[best][at]);
  }
  return picks;
}

const PICKERS: Record<Diversity, <P extends Moment>(proposals: readonly P[], count: number) => P[]> = {
  none: () => [],
  suppress: (proposals, limit) => suppress(proposals, { limit }),
  cover,
};

/** Checks the options that are given, and fills in the rest. */
export function selectionOptions({
  poolSize = 8,
  diversity = 'cover',
}: SelectionOptions = {}): Required<SelectionOptions> {
  expectCounts('The pool', { poolSize });
  expectChoice('The pool', 'diversity', diversity, Object.keys(PICKERS));
  return { poolSize, diversity };
}

/** The top K (F2G, Eq. 11), by falling score. If too few are diverse, the best of the rest make up the number. */
export function selectProposals<P extends Moment>(proposals: readonly P[], options?: SelectionOptions): P[] {
  const { poolSize, diversity } = selectionOptions(options);
  const ranked = proposals.toSorted((a, b) => b.score - a.score);
  const chosen = new Set([...new Set([...PICKERS[diversity](ranked, poolSize), ...ranked])].slice(0, poolSize));
  return ranked.filter((proposal) => chosen.has(proposal));
}
