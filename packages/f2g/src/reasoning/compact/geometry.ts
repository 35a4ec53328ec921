import * as tf from '@tensorflow/tfjs';
import type { Mask, StepSpan } from '@vtg/core';

/** A distance is spread over this many knots, which lie at 0, ±1, ±3, ±7 … steps. */
const KNOTS = 11;

/** The width of {@link edgeDistances}. */
export const DISTANCE_DIM = 2 * KNOTS;

/** The regions of {@link regionWeights}. */
export const REGIONS = 3;

/**
 * Up to K runs of steps for each row.
 *
 * @inline
 */
export type Runs = readonly (readonly StepSpan[])[];

/** `[B · K, T, DISTANCE_DIM]`: how far each step is from a unit's first step and from its last, on a log scale. */
export function edgeDistances(runs: Runs, K: number, T: number): tf.Tensor3D {
  const middle = (KNOTS - 1) / 2;
  const places = Array.from(
    { length: 2 * T },
    (_, at) => middle + Math.sign(at - T) * Math.min(Math.log2(1 + Math.abs(at - T)), middle),
  );
  const values = new Float32Array(runs.length * K * T * DISTANCE_DIM);
  for (const [row, units] of runs.entries()) {
    for (const [unit, { first, last }] of units.entries()) {
      for (const [side, edge] of [first, last].entries()) {
        for (let step = 0; step < T; step++) {
          const place = places[T + step - edge];
          const knot = Math.min(Math.floor(place), KNOTS - 2);
          const at = ((row * K + unit) * T + step) * DISTANCE_DIM + side * KNOTS + knot;
          values[at] = knot + 1 - place;
          values[at + 1] = place - knot;
        }
      }
    }
  }
  return tf.tensor3d(values, [runs.length * K, T, DISTANCE_DIM]);
}

/** `[B, K · REGIONS, T]`: weights that average the real steps inside a unit, and those of half its length on each side. */
export function regionWeights(runs: Runs, K: number, mask: Mask): tf.Tensor3D {
  const [B, T] = mask.shape;
  const values = new Float32Array(B * K * REGIONS * T);
  for (const [row, units] of runs.entries()) {
    for (const [unit, { first, last }] of units.entries()) {
      const margin = Math.ceil((last - first + 1) / 2);
      const edges = [first - margin, first, last + 1, last + 1 + margin];
      for (let region = 0; region < REGIONS; region++) {
        const [from, to] = [edges[region], edges[region + 1]];
        const at = ((row * K + unit) * REGIONS + region) * T;
        for (let step = from; step < to; step++) if (mask.isReal(row, step)) values[at + step] = 1 / (to - from);
      }
    }
  }
  return tf.tensor3d(values, [B, K * REGIONS, T]);
}

/** `[B, K, 1]`: one plus the logarithm of each unit's share of its video. */
export function logLengths(runs: Runs, K: number, mask: Mask): tf.Tensor3D {
  const values = new Float32Array(runs.length * K);
  for (const [row, units] of runs.entries()) {
    values.set(
      units.map(({ first, last }) => 1 + Math.log((last - first + 1) / mask.lengths[row])),
      row * K,
    );
  }
  return tf.tensor3d(values, [runs.length, K, 1]);
}
