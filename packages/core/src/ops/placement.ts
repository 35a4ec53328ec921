/**
 * Where the items of one rank lie among those of the whole batch, when both are flattened. They lie in runs of `run`
 * items. The first run begins at `first`, and `gap` items of other ranks lie between one run and the next.
 */
export interface Placement {
  readonly first: number;
  readonly run: number;
  readonly gap: number;
}

/** The place in the whole batch of a rank's item `at`. */
export const placeOf = ({ first, run, gap }: Placement, at: number): number => first + at + Math.floor(at / run) * gap;

/** The rows of a batch that one rank has, in training on several ranks. */
export interface RankRows {
  /** The rank has `count` rows from row `first` on, of `total`. */
  readonly first: number;
  readonly count: number;
  readonly total: number;
  /** Set where a tensor holds several copies of the batch, one after another. Otherwise, what belongs to a row is adjacent. */
  readonly isStacked?: boolean;
}

/** The placement of a tensor's elements. It has none unless the first axis is a multiple of the rank's rows. */
export function placementOf(
  { first, count, total, isStacked }: RankRows,
  [rows = 1, ...rest]: readonly number[],
): Placement | undefined {
  const size = rest.reduce((product, length) => product * length, rows);
  if (size === 0 || rows % count !== 0) return undefined;
  const ofRow = size / (isStacked ? rows : count);
  return { first: first * ofRow, run: count * ofRow, gap: isStacked ? (total - count) * ofRow : 0 };
}
