export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** A percentage gets one decimal, and a fraction such as a cosine two. */
export const digitsFor = (value: number): number => (value !== 0 && Math.abs(value) < 1 ? 2 : 1);

/** As in `41.2 ± 0.8`, with the sample's standard deviation. A single value has none. */
export function meanAndDeviation(values: readonly number[]): string {
  const centre = mean(values);
  const digits = digitsFor(centre);
  if (values.length === 1) return centre.toFixed(digits);
  const variance = values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (values.length - 1);
  return `${centre.toFixed(digits)} ± ${Math.sqrt(variance).toFixed(digits)}`;
}
