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

/**
 * Groups sorted rows by score once, for any number of weightings. Scores with only negatives share a tier with their like
 * above, which changes neither area. Row `i` counts `weights[groups[i]]` times.
 */
export function weighableTiers(sorted: readonly Ranked[], groups: Int32Array): (weights: ArrayLike<number>) => Tier[] {
  const withPositives = new Set(sorted.filter(({ positive }) => positive).map(({ score }) => score));
  let count = 0;
  const cells = Int32Array.from(sorted, ({ score, positive }, i) => {
    const above = sorted[i - 1]?.score;
    if (i === 0 || (score !== above && (withPositives.has(score) || withPositives.has(above)))) count++;
    return 2 * (count - 1) + Number(positive);
  });
  return (weights) => {
    const sums = new Float64Array(2 * count);
    for (let i = 0; i < cells.length; i++) sums[cells[i]] += weights[groups[i]];
    return Array.from({ length: count }, (_, at) => ({ negatives: sums[2 * at], positives: sums[2 * at + 1] }));
  };
}

/** Groups sorted rows by score. */
export function tiersOf(sorted: readonly Ranked[]): Tier[] {
  return weighableTiers(sorted, new Int32Array(sorted.length))([1]);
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
