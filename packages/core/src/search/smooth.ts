/** From 0 to 1: how much the step `other` may count for the step `at`. */
export type Affinity = (at: number, other: number) => number;

/** A Gaussian mean, whose weights are multiplied by `affinity`. Near an end it is that of the steps that there are. */
export function smooth(values: Float64Array, deviation: number, affinity?: Affinity): Float64Array {
  const radius = Math.ceil(3 * deviation);
  const weights = Array.from({ length: radius + 1 }, (_, distance) => Math.exp(-0.5 * (distance / deviation) ** 2));
  return values.map((_, at) => {
    let [sum, total] = [0, 0];
    for (let other = Math.max(at - radius, 0); other <= Math.min(at + radius, values.length - 1); other++) {
      const weight = weights[Math.abs(other - at)] * (affinity ? affinity(at, other) : 1);
      sum += weight * values[other];
      total += weight;
    }
    return sum / total;
  });
}
