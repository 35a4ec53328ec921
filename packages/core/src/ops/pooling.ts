import * as tf from '@tensorflow/tfjs';
import { expectChoice, expectCounts, expectShapes } from './expect.js';
import { Mask } from './mask.js';
import { type Sequence, zeroPadding } from './sequence.js';
import { spanMax } from './span-max.js';
import { tidy } from './tidy.js';

/** The mean over real steps: `[B, T, D]` to `[B, D]`. A row with no real step gives zeros. */
export function meanPool(x: Sequence): tf.Tensor2D {
  const { B } = expectShapes('meanPool', { x: [x, 'B T D'] });
  const counts = x.mask.lengths.map((length) => Math.max(length, 1));
  return tidy(() => tf.div(tf.sum(zeroPadding(x), 1), tf.tensor2d(counts, [B, 1])));
}

/**
 * Each channel's maximum over real steps: `[B, T, D]` to `[B, D]`. A row with no real step gives zeros.
 * On a tie the first step gets the gradient, as in PyTorch; `tf.max` would give all of it to each.
 */
export function maxPool(x: Sequence): tf.Tensor2D {
  const { B, T, D } = expectShapes('maxPool', { x: [x, 'B T D'] });
  return tidy(() => tf.reshape(spanMax(x, [{ first: 0, last: T - 1 }]).values, [B, D]));
}

/**
 * Pools each block of `size` steps into one: `[B, T, D]` to `[B, ⌈T / size⌉, D]`.
 * A block is real if any of its steps is, and only real steps count.
 */
export function poolBlocks(x: Sequence, size: number, mode: 'mean' | 'max'): Sequence {
  const { B, T, D } = expectShapes('poolBlocks', { x: [x, 'B T D'] });
  expectCounts('poolBlocks', { size });
  expectChoice('poolBlocks', 'mode', mode, ['mean', 'max']);
  const blocks = Math.ceil(T / size);
  if (mode === 'max') {
    return spanMax(
      x,
      Array.from({ length: blocks }, (_, at) => ({ first: at * size, last: Math.min((at + 1) * size, T) - 1 })),
    );
  }
  const flags = x.mask.lengths.map((_, row) =>
    Array.from({ length: blocks }, (_, block) =>
      Array.from({ length: size }, (_, offset) => x.mask.isReal(row, block * size + offset)),
    ),
  );
  const values = tidy(() => {
    const padded = tf.pad(x.values, [
      [0, 0],
      [0, blocks * size - T],
      [0, 0],
    ]);
    const byBlock = { values: tf.reshape<tf.Rank.R3>(padded, [B * blocks, size, D]), mask: Mask.from(flags.flat()) };
    return tf.reshape<tf.Rank.R3>(meanPool(byBlock), [B, blocks, D]);
  });
  return { values, mask: Mask.from(flags.map((row) => row.map((block) => block.includes(true)))) };
}
