import * as tf from '@tensorflow/tfjs';
import { expectCounts } from './expect.js';
import type { Mask } from './mask.js';

/** `[steps, dim]`, flattened. */
function waves(steps: number, dim: number): Float32Array {
  const table = new Float32Array(steps * dim);
  for (let channel = 0; channel < dim; channel++) {
    const wave = channel % 2 === 0 ? Math.sin : Math.cos;
    const frequency = ((2 * Math.PI) / steps) * 10_000 ** (-(channel - (channel % 2)) / dim);
    for (let step = 0; step < steps; step++) table[step * dim + channel] = wave((step + 1) * frequency);
  }
  return table;
}

/**
 * DETR's positions, `[B, T, dim]`: the sinusoids of {@link PositionalEncoding}, with real step `t` of `n` at position
 * `2π (t + 1) / n`. So they say how far through its video a step is, whatever the length. Masked steps get zeros.
 */
export function sinePositions(mask: Mask, dim: number): tf.Tensor3D {
  expectCounts('sinePositions', { dim });
  const [B, T] = mask.shape;
  const tables = new Map([...new Set(mask.lengths)].map((steps) => [steps, waves(steps, dim)]));
  const positions = new Float32Array(B * T * dim);
  for (let row = 0; row < B; row++) {
    const table = tables.get(mask.lengths[row]) as Float32Array;
    for (let step = 0, at = 0; step < T; step++) {
      if (!mask.isReal(row, step)) continue;
      positions.set(table.subarray(at, at + dim), (row * T + step) * dim);
      at += dim;
    }
  }
  return tf.tensor3d(positions, [B, T, dim]);
}
