import * as tf from '@tensorflow/tfjs';
import type { Sequence } from '@vtg/core';
import type { Relevance } from './losses.js';
import { firstRows, mapTensors } from './rows.js';

/**
 * The layout of HERO's one batch for the fuser. The paper has a branch for each of `N` levels, and in training runs each
 * twice. Here they are all rows: first the clean pass, `N · B` rows level after level, and then any masked pass in the
 * same order.
 */
export class PackedPasses {
  /** `N · B`. */
  readonly cleanRows: number;

  constructor(levels: number, batchSize: number) {
    this.cleanRows = levels * batchSize;
  }

  /** The clean pass of a sequence: `[R, T, D]` to `[N · B, T, D]`. */
  clean(packed: Sequence): Sequence {
    return firstRows(packed, this.cleanRows);
  }

  /** The clean pass of every tensor in a nest of plain objects. */
  cleanTensors<Nest>(packed: Nest): Nest {
    return mapTensors(packed, (tensor) => tf.slice(tensor, 0, this.cleanRows));
  }

  /** `[R, T, 1]` scores as `[N · B, T]` for each pass. */
  split(packed: tf.Tensor3D): Relevance {
    const [R, T] = packed.shape;
    const scores = tf.reshape<tf.Rank.R2>(packed, [R, T]);
    const [clean, masked] = R > this.cleanRows ? tf.split<tf.Tensor2D>(scores, 2) : [scores];
    return { clean, masked };
  }
}
