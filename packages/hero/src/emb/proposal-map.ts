import { Mask, poolBlocks, type Sequence, type StepSpan, spanMax, tidy } from '@vtg/core';
import { expectCounts } from '@vtg/core/internal';
import type { Guides } from './guided-layer.js';

// Only the upper triangle of the 2D map is held, column by column: (0, 0), (0, 1), (1, 1), (0, 2), ...
// A shorter video's cells are thus the first of a longer one's.

/** The place of the cell that runs from block `first` to block `last`. */
export const cellAt = (first: number, last: number): number => (last * (last + 1)) / 2 + first;

/** The cells of a map of this many blocks, each as a run of blocks. */
export function cellsOf(blocks: number): StepSpan[] {
  return Array.from({ length: blocks }, (_, last) =>
    Array.from({ length: last + 1 }, (_, first) => ({ first, last })),
  ).flat();
}

/** The steps that each cell covers. */
export function proposalSpans(steps: number, blockSize: number): StepSpan[] {
  return cellsOf(Math.ceil(steps / blockSize)).map(({ first, last }) => ({
    first: first * blockSize,
    last: (last + 1) * blockSize - 1,
  }));
}

/**
 * EMB's 2D proposal map. The steps are max-pooled in blocks, and cell `(i, j)` is the maximum over blocks `i` to `j`.
 * It is real if both those blocks are.
 *
 * @param video - `[B, T, D]`.
 * @returns `[B, N (N + 1) / 2, D]` for `N = ⌈T / blockSize⌉`, in the order (0, 0), (0, 1), (1, 1), (0, 2), ...
 */
export function proposalMap(video: Sequence, blockSize: number): Sequence {
  expectCounts('proposalMap', { blockSize });
  return tidy(() => {
    const blocks = poolBlocks(video, blockSize, 'max');
    const cells = cellsOf(blocks.mask.shape[1]);
    const mask = Mask.from(
      blocks.mask.toArray().map((real) => cells.map(({ first, last }) => real[first] && real[last])),
    );
    return { values: spanMax(blocks, cells).values, mask };
  });
}

/** For each cell of the map of `video`, its first block and its last. */
export function boundaryGuides(video: Sequence, blockSize: number): Guides {
  return tidy(() => {
    const blocks = poolBlocks(video, blockSize, 'max');
    const cells = cellsOf(blocks.mask.shape[1]);
    const [left, right] = (['first', 'last'] as const).map(
      (side) =>
        spanMax(
          blocks,
          cells.map((cell) => ({ first: cell[side], last: cell[side] })),
        ).values,
    );
    return { left, right };
  });
}
