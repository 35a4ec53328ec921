import type { RankRows } from '../ops/placement.js';
import type { Ranks } from './ranks.js';

/** One rank's part in a batch. */
export interface Share {
  readonly ranks: Ranks;
  readonly rows: RankRows;
}

/** An app may load this package both as ESM and as CommonJS, and both must see the one share. */
const ACTIVE = Symbol.for('vtg.share');
const holder = globalThis as { [ACTIVE]?: Share };

/** Set while the trainer loads and differentiates a rank's rows. Losses take no context, so they find it here. */
export const activeShare = (): Share | undefined => holder[ACTIVE];

/** Makes a share the active one, or none, until the result is disposed. */
export function activateShare(share: Share | undefined): Disposable {
  const outer = holder[ACTIVE];
  holder[ACTIVE] = share;
  return {
    [Symbol.dispose]() {
      holder[ACTIVE] = outer;
    },
  };
}

/**
 * The rows of a batch that a rank gets: as even a share as the groups allow. Rank 0 always gets some.
 *
 * @param groups - The sizes of the runs of rows that must stay on one rank.
 */
export function rowsOfRank(groups: readonly number[], { rank, size }: Pick<Ranks, 'rank' | 'size'>): RankRows {
  let total = 0;
  const ends = groups.map((rows) => (total += rows));
  const nearestEnd = (row: number): number =>
    ends.reduce((best, end) => (Math.abs(end - row) <= Math.abs(best - row) ? end : best));
  const first = rank === 0 ? 0 : nearestEnd((total * rank) / size);
  return { first, count: nearestEnd((total * (rank + 1)) / size) - first, total };
}
