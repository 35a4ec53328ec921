/** The variance of rows around their mean, summed over the channels. */
export function totalVariance(rows: readonly (readonly number[])[]): number {
  const means = rows[0].map((_, i) => rows.reduce((sum, row) => sum + row[i], 0) / rows.length);
  return meanSquaredDistance(
    rows,
    rows.map(() => means),
  );
}

function meanSquaredDistance(a: readonly (readonly number[])[], b: readonly (readonly number[])[]): number {
  let sum = 0;
  for (const [at, row] of a.entries()) for (const [i, value] of row.entries()) sum += (value - b[at][i]) ** 2;
  return sum / a.length;
}

/** `R²` in percent: 100 if the guesses are right, 0 if they are as good as the targets' mean, and below 0 if worse. */
export function explainedVariance(
  targets: readonly (readonly number[])[],
  guesses: readonly (readonly number[])[],
): number {
  const variance = totalVariance(targets);
  return variance > 0 ? 100 * (1 - meanSquaredDistance(targets, guesses) / variance) : 0;
}
