import * as tf from '@tensorflow/tfjs';
import { embedding, type Mask, type Sequence, tidy } from '@vtg/core';

/** The positions of each row's real steps. */
export function realPositions(mask: Mask): number[][] {
  return mask.toArray().map((flags) => flags.flatMap((isReal, step) => (isReal ? step : [])));
}

/** The real steps of all rows, one after another: `[B, T, D]` to `[N, D]`. */
export function realSteps({ values, mask }: Sequence): tf.Tensor2D {
  const [B, T, D] = values.shape;
  const places = realPositions(mask).flatMap((positions, row) => positions.map((step) => row * T + step));
  return tidy(() => embedding(tf.reshape(values, [B * T, D]), places));
}

/** One copy of `[N, D]` vectors for each of `rows` rows: `[rows, N, D]`. */
export function repeated(vectors: tf.Tensor, rows: number): tf.Tensor3D {
  return tidy(() => tf.tile(tf.expandDims<tf.Tensor3D>(vectors, 0), [rows, 1, 1]));
}
