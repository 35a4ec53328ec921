import * as tf from '@tensorflow/tfjs';
import {
  embedding,
  expectShapes,
  Linear,
  linear,
  Module,
  parameter,
  Rng,
  relu,
  type Seeded,
  type Sequence,
  tidy,
  xavier,
  zeroPadding,
} from '@vtg/core';
import { expectCounts } from '@vtg/core/internal';
import { cellAt, cellsOf } from './proposal-map.js';

const OFFSETS = [-1, 0, 1];

/** Options of {@link ProposalRanker}. */
export interface ProposalRankerOptions extends Seeded {
  /** The width of the features. */
  readonly dim: number;
}

/** The 3 × 3 cells around each of a map's `count` cells, row by row. `count` stands for a place outside the triangle. */
function windowsOf(count: number): number[][] {
  const blocks = (Math.sqrt(8 * count + 1) - 1) / 2;
  if (!Number.isInteger(blocks))
    throw new RangeError(`ProposalRanker: ${count} cells are not the triangle of a proposal map.`);
  const place = (i: number, j: number): number => (i >= 0 && i <= j && j < blocks ? cellAt(i, j) : count);
  return cellsOf(blocks).map(({ first, last }) =>
    OFFSETS.flatMap((di) => OFFSETS.map((dj) => place(first + di, last + dj))),
  );
}

/**
 * Scores EMB's proposals by a convolution over their map `M`. `n` counts the real cells that it sees.
 *
 * ```math
 * y_{ij} = \mathrm{Linear}\big(\mathrm{ReLU}(\mathrm{Conv}_{3 \times 3}(M)_{ij}) / n_{ij}\big)
 * ```
 *
 * @example
 * new ProposalRanker({ dim: 16 }).forward(proposalMap(video, 3)).shape; // [2, 6]
 */
export class ProposalRanker extends Module {
  /** `[dim, dim, 3, 3]`, as in `torch.nn.Conv2d`. */
  readonly weight: tf.Variable;
  readonly bias: tf.Variable;
  readonly score: Linear;

  constructor({ dim, seed }: ProposalRankerOptions) {
    super();
    expectCounts('ProposalRanker', { dim });
    const rng = new Rng(seed);
    this.weight = parameter([dim, dim, 3, 3], xavier(9 * dim, 9 * dim, rng));
    this.bias = parameter([dim], 0);
    this.score = new Linear({ inputDim: dim, outputDim: 1, seed: rng.seed() });
  }

  /** A `[B, P, dim]` map, laid out as `proposalMap` gives it, to `[B, P]` logits. */
  forward(map: Sequence): tf.Tensor2D {
    const { B, P, D } = expectShapes('ProposalRanker', { bias: [this.bias, 'D'], map: [map, 'B P D'] });
    const windows = windowsOf(P);
    const shares = map.mask.lengths.flatMap((_, row) =>
      windows.map((window) => 1 / Math.max(window.filter((cell) => map.mask.isReal(row, cell)).length, 1)),
    );
    return tidy(() => {
      const byCell = tf.reshape(tf.transpose(zeroPadding(map), [1, 0, 2]), [P, B * D]);
      const seen = embedding(tf.concat([byCell, tf.zeros([1, B * D])]), windows); // [P, 9, B · D]
      const stacked = tf.reshape(tf.transpose(tf.reshape(seen, [9 * P, B, D]), [1, 0, 2]), [B, P, 9 * D]);
      const kernel = tf.reshape(tf.transpose(this.weight, [0, 2, 3, 1]), [D, 9 * D]);
      const convolved = relu(linear(stacked, kernel, this.bias));
      return tf.reshape(this.score.forward(tf.mul(convolved, tf.tensor(shares, [B, P, 1]))), [B, P]);
    });
  }
}
