import { VtgError } from '../error.js';

/** What an accumulator has seen. It is plain data, so a worker can post it. */
export interface AccumulatorState {
  /** The score and its options. Only equal ones merge. */
  readonly score: string;
  readonly rows: readonly unknown[];
}

/** Computes a score a piece at a time. It keeps a few numbers for each item, and not the item. */
export interface Accumulator<Item, Result = number> {
  readonly state: AccumulatorState;
  /** Counts one more item. */
  add(item: Item): Accumulator<Item, Result>;
  /** Adds all that `other` has seen, and leaves `other` as it is. */
  merge(other: { readonly state: AccumulatorState }): Accumulator<Item, Result>;
  /** The score of all the items so far. */
  result(): Result;
}

/** A score: a pure function, with the matching accumulator. A score of nothing is `NaN`. */
export interface Score<Item, Options = void, Result = number> {
  (items: Iterable<Item>, options?: Options): Result;
  /** Starts the same score with no items, to compute it a piece at a time. */
  accumulator(options?: Options): Accumulator<Item, Result>;
}

/** A score with its options settled: each item gives rows, and all rows together give the result. */
interface Recipe<Item, Row, Result> {
  /** The score's name and every option that changes its rows or their meaning. */
  identity: readonly unknown[];
  measure(item: Item): readonly Row[];
  summarize(rows: readonly Row[]): Result;
}

/** Makes both forms of a score from one recipe, so that they cannot disagree. */
export function defineScore<Item, Options, Row, Result>(
  recipeFor: (options?: Options) => Recipe<Item, Row, Result>,
): Score<Item, Options, Result> {
  function accumulator(options?: Options): Accumulator<Item, Result> {
    const { identity, measure, summarize } = recipeFor(options);
    const score = identity.join(' ');
    const rows: Row[] = [];
    const append = (more: readonly Row[]) => {
      for (const row of more) rows.push(row);
      return self;
    };
    const self: Accumulator<Item, Result> = {
      get state() {
        return { score, rows: [...rows] };
      },
      add: (item) => append(measure(item)),
      merge({ state }) {
        if (state.score !== score) throw new VtgError('MISMATCH', `Cannot merge "${state.score}" into "${score}".`);
        return append(state.rows as Row[]);
      },
      result: () => summarize(rows),
    };
    return self;
  }
  function compute(items: Iterable<Item>, options?: Options): Result {
    const total = accumulator(options);
    for (const item of items) total.add(item);
    return total.result();
  }
  return Object.assign(compute, { accumulator });
}

/** `NaN` if there are no values. */
export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The mean of each of `keys` over the rows. */
export function meansOf<Key extends string>(
  rows: readonly Record<Key, number>[],
  keys: readonly Key[],
): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, mean(rows.map((row) => row[key]))])) as Record<Key, number>;
}
