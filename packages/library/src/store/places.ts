// A place is a few similar steps. The grounder scores a smoothed curve, so their mean says more than any one of them, and
// the index needs far fewer rows.
import type { Reads } from './spaces.js';

/** About the width of the grounder's smoothing. */
const MOST_STEPS = 8;

/** A step joins a place if its cosine with the place's mean is at least this. Two sentences seldom share one. */
const LEAST_COSINE: Record<Reads, number> = { frames: 0.75, words: 0.9 };

/** Half precision holds each whole number up to this exactly. Whole numbers are short as text, and the scale changes no order. */
const SCALE = 2048;

export interface Place {
  readonly first: number;
  readonly steps: number;
  /** The mean of its steps' unit vectors, times a constant. */
  readonly vector: Int16Array;
}

/** Steps of zeros, in which nothing is said, are in no place. */
export function placesOf(values: Float32Array, dim: number, reads: Reads): Place[] {
  const places: Place[] = [];
  const sum = new Float64Array(dim);
  let [steps, sumSquared] = [0, 0];

  function endBefore(step: number): void {
    if (steps === 0) return;
    const vector = new Int16Array(dim);
    for (let i = 0; i < dim; i++) vector[i] = Math.round((sum[i] * SCALE) / steps);
    places.push({ first: step - steps, steps, vector });
    sum.fill(0);
    [steps, sumSquared] = [0, 0];
  }

  for (let step = 0; step < values.length / dim; step++) {
    const row = values.subarray(step * dim, (step + 1) * dim);
    let squared = 0;
    let product = 0;
    for (let i = 0; i < dim; i++) {
      squared += row[i] * row[i];
      product += row[i] * sum[i];
    }
    const length = Math.sqrt(squared);
    const joins = length > 0 && steps < MOST_STEPS && product >= LEAST_COSINE[reads] * length * Math.sqrt(sumSquared);
    if (!joins) endBefore(step);
    if (length === 0) continue;
    sumSquared += 1 + (steps > 0 ? (2 * product) / length : 0);
    for (let i = 0; i < dim; i++) sum[i] += row[i] / length;
    steps++;
  }
  endBefore(values.length / dim);
  return places;
}
