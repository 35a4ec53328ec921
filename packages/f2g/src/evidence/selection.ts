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
  /** `K`. Default 8. */
  readonly poolSize?: number;
  /** Default `'cover'`. */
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
  const covered = proposals.map(() => 0);
  const picks: P[] = [];
  while (picks.length < count) {
    let [best, mostGain]: [P | undefined, number] = [undefined, 0];
    for (const candidate of proposals) {
      let gain = 0;
      for (let at = 0; at < proposals.length; at++)
        gain += proposals[at].score * Math.max(iou(candidate, proposals[at]) - covered[at], 0);
      if (gain > mostGain) [best, mostGain] = [candidate, gain];
    }
    if (!best) break;
    picks.push(best);
    for (const [at, proposal] of proposals.entries()) covered[at] = Math.max(covered[at], iou(best, proposal));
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
