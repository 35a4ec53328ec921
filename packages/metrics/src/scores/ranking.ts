/** A scored case of a yes-or-no question. */
export interface Ranked {
  score: number;
  positive: boolean;
}

/** The weight of the positives and of the negatives that share a score. */
export interface Tier {
  positives: number;
  negatives: number;
}

/** A copy by falling score. Infinite scores are allowed. */
export function sortRanked<Row extends Ranked>(rows: readonly Row[]): Row[] {
  return rows.toSorted((a, b) => Number(a.score < b.score) - Number(a.score > b.score));
}

/** Groups sorted rows by score. A weight is how many times a row counts. */
export function tiersOf<Row extends Ranked>(sorted: readonly Row[], weightOf: (row: Row) => number = () => 1): Tier[] {
  const tiers: Tier[] = [];
  sorted.forEach((row, i) => {
    if (row.score !== sorted[i - 1]?.score) tiers.push({ positives: 0, negatives: 0 });
    const tier = tiers[tiers.length - 1];
    if (row.positive) tier.positives += weightOf(row);
    else tier.negatives += weightOf(row);
  });
  return tiers;
}

/** The chance that a positive outranks a negative; a tie counts half. `NaN` unless there are both. */
export function areaUnderRoc(tiers: readonly Tier[]): number {
  let positives = 0;
  let negatives = 0;
  let wins = 0;
  for (const tier of tiers) {
    wins += tier.negatives * (positives + tier.positives / 2);
    positives += tier.positives;
    negatives += tier.negatives;
  }
  return wins / (positives * negatives);
}

/** The mean, over the positives, of the precision at their score, with no interpolation. `NaN` with no positive. */
export function areaUnderPrecision(tiers: readonly Tier[]): number {
  let positives = 0;
  let seen = 0;
  let sum = 0;
  for (const tier of tiers) {
    positives += tier.positives;
    seen += tier.positives + tier.negatives;
    if (tier.positives > 0) sum += (tier.positives * positives) / seen;
  }
  return sum / positives;
}
