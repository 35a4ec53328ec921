/** A Gaussian mean. Near an end it is that of the steps that there are. */
export function smooth(values: Float64Array, deviation: number): Float64Array {
  const radius = Math.ceil(3 * deviation);
  const weights = Array.from({ length: radius + 1 }, (_, distance) => Math.exp(-0.5 * (distance / deviation) ** 2));
  return values.map((_, at) => {
    let [sum, total] = [0, 0];
    for (let other = Math.max(at - radius, 0); other <= Math.min(at + radius, values.length - 1); other++) {
      sum += weights[Math.abs(other - at)] * values[other];
      total += weights[Math.abs(other - at)];
    }
    return sum / total;
  });
}
