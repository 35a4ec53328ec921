import * as tf from '@tensorflow/tfjs';
import { tidy } from '@vtg/core';

/** Views `x` with four axes, and swaps the middle two. tfjs has no transpose of more than six. */
export const swapMiddle = (x: tf.Tensor, shape: readonly [number, number, number, number]): tf.Tensor =>
  tf.transpose(tf.reshape(x, [...shape]), [0, 2, 1, 3]);

/**
 * Cuts pictures into squares of `P` pixels, row by row. A margin that fills no square is left out.
 *
 * @param pixels - `[B, C, H, W]`.
 * @returns `[B, rows · columns, C · P · P]`.
 */
export function patchesOf(pixels: tf.Tensor4D, P: number): tf.Tensor3D {
  const [B, C, H, W] = pixels.shape;
  const [rows, columns] = [Math.floor(H / P), Math.floor(W / P)];
  return tidy(() => {
    const covered = tf.slice(pixels, 0, [B, C, rows * P, columns * P]);
    const byChannel = swapMiddle(covered, [B * C * rows, P, columns, P]); // [B · C · rows, columns, P, P]
    return tf.reshape(swapMiddle(byChannel, [B, C, rows * columns, P * P]), [B, rows * columns, C * P * P]);
  });
}

/**
 * The pixel shuffle: joins each square of `M` x `M` patches into one vector.
 *
 * @param patches - `[B, rows · columns, D]`, row by row.
 * @returns `[B, rows · columns / M², M² · D]`.
 */
export function pixelShuffle(patches: tf.Tensor3D, columns: number, M: number): tf.Tensor3D {
  const [B, count, D] = patches.shape;
  const bands = (B * count) / (columns * M);
  return tidy(() => tf.reshape(swapMiddle(patches, [bands, M, columns / M, M * D]), [B, -1, M * M * D]));
}
