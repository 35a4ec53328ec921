import type { Vectors } from '@vtg/core';
import type { Cue } from '../video/contracts.js';
import { SLIVER } from '../video/steps.js';

/** More than two days of 1 s steps. Beyond it, the times are not seconds. */
export const MOST_STEPS = 200_000;

/**
 * For each step, the mean of its cues' vectors, weighted by the time that each covers. With no cue, zeros.
 *
 * @param cues - Their times are counted in steps.
 */
export function cueVectors(
  cues: readonly Cue[],
  steps: number,
  dim: number,
  vectorOf: (text: string) => Float32Array,
): Vectors {
  const values = new Float32Array(steps * dim);
  const covered = new Float64Array(steps);
  for (const { start, end, text } of cues) {
    const vector = vectorOf(text);
    for (let step = Math.floor(start); step < Math.min(end, steps); step++) {
      const overlap = Math.min(end, step + 1) - Math.max(start, step);
      if (overlap <= SLIVER) continue;
      covered[step] += overlap;
      const share = overlap / covered[step];
      for (let i = 0, at = step * dim; i < dim; i++, at++) values[at] += share * (vector[i] - values[at]);
    }
  }
  return { values, steps, dim };
}
