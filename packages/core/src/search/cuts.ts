import { dot } from '../data/vectors.js';
import type { ChannelRows } from './channel.js';
import { meanOf } from './curve.js';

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
export function cutStrengths(rows: ChannelRows['rows']): Float64Array {
  const changes = rows.slice(1).map((row, at) => change(rows[at], row));
  const average = Math.max(meanOf(changes), LEAST_CHANGE);
  return Float64Array.from([END_STRENGTH, ...changes.map((one) => Math.min(one / average, STRONGEST)), END_STRENGTH]);
}
