/** How one search's threshold and scores are written. */
export interface ScoreFormat {
  readonly threshold: string;
  score(score: number): string;
}

const MOST_DECIMALS = 8;

/**
 * Writes the threshold with three figures, and scores with two decimals. Both get more where a score would otherwise
 * seem to lie on the wrong side of the threshold.
 */
export function scoreFormat(minScore: number, scores: readonly number[]): ScoreFormat {
  for (let decimals = 2; ; decimals++) {
    const threshold = Number(minScore.toPrecision(Math.max(decimals, 3)));
    const score = (value: number): string => value.toFixed(decimals);
    const isClear = scores.every((value) => Number(score(value)) >= threshold === value >= minScore);
    if (isClear || decimals === MOST_DECIMALS) return { threshold: String(threshold), score };
  }
}
