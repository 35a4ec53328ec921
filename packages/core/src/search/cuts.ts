import { dot } from '../data/vectors.js';
import { meanOf, PEAK_BLUR } from './curve.js';
import type { Affinity } from './smooth.js';

/** A vector of unit length for each step. A step with nothing in it, such as a pause between cues, has none. */
export type Rows = readonly (Float32Array | undefined)[];

/** No change counts for more than this many average ones, so that one hard cut cannot draw a boundary from far away. */
const STRONGEST = 4;

/** The ends of a run, which in a short video are its own, count as fairly strong cuts. */
const END_STRENGTH = 2;

/** Smaller changes are rounding errors. */
const LEAST_CHANGE = 1e-4;

function change(before: Float32Array | undefined, after: Float32Array | undefined): number {
  if (before && after) return Math.max(1 - dot(before, after), 0);
  return before || after ? 1 : 0;
}

/**
 * How much the content changes at each of the `rows.length + 1` edges of a run of steps, as at a cut between shots or
 * between cues. The average within the run is 1.
 */
export function cutStrengths(rows: Rows): Float64Array {
  const changes = rows.slice(1).map((row, at) => change(rows[at], row));
  const average = Math.max(meanOf(changes), LEAST_CHANGE);
  return Float64Array.from([END_STRENGTH, ...changes.map((one) => Math.min(one / average, STRONGEST)), END_STRENGTH]);
}

/** How surely two steps show one scene, for steps within reach of a peak's smoothing. */
export function sceneAffinity(rows: Rows, sceneChange: number): Affinity {
  const byDistance = Array.from({ length: Math.ceil(3 * PEAK_BLUR) + 1 }, (_, distance) =>
    Float32Array.from(rows, (row, at) =>
      distance === 0 ? 1 : Math.exp(-change(row, rows[at + distance]) / sceneChange),
    ),
  );
  return (at, other) => byDistance[Math.abs(other - at)][Math.min(at, other)];
}
