/** Checks that the weight of each loss is a finite number of at least 0. */
export function expectWeights(caller: string, weights: Readonly<Record<string, number>>): void {
  for (const [name, weight] of Object.entries(weights)) {
    if (!(weight >= 0 && weight < Infinity))
      throw new RangeError(`${caller}: ${name} must be 0 or more, but is ${weight}.`);
  }
}
