// A few evenly spaced values of each weight, as its file has them. A language model's ID covers these, so the choice
// of them must never change.

const MOST_VALUES = 256;

/** For a weight of `size` values: how many are sampled, and how far apart they are. */
export function samplingOf(size: number): { count: number; stride: number } {
  const stride = Math.ceil(size / MOST_VALUES);
  return { count: Math.floor(size / stride), stride };
}

/** The sample of each weight, by its path. */
export type Samples = Map<string, Float32Array<ArrayBuffer>>;
