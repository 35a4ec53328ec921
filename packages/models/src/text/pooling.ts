import type { EncoderSettings, Vectors } from '@vtg/core';

export type Pooling = NonNullable<EncoderSettings['pooling']>;

export function unitLength(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/**
 * One vector for a text's tokens.
 *
 * @param skipped - How many tokens at the start the mean and the maximum leave out.
 */
export function pool({ values, steps, dim }: Vectors, pooling: Pooling, skipped = 0): Float32Array {
  const all = [Math.min(skipped, steps - 1), steps - 1];
  const [first, last] = { mean: all, max: all, cls: [0, 0], lasttoken: [steps - 1, steps - 1] }[pooling];
  const pooled = values.slice(first * dim, (first + 1) * dim);
  for (let row = first + 1; row <= last; row++) {
    for (let i = 0, at = row * dim; i < dim; i++, at++)
      pooled[i] = pooling === 'max' ? Math.max(pooled[i], values[at]) : pooled[i] + values[at];
  }
  return pooling === 'mean' ? pooled.map((sum) => sum / (last - first + 1)) : pooled;
}
