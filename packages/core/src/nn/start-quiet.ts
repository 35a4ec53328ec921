import * as tf from '@tensorflow/tfjs';
import { tidy } from '../ops/tidy.js';
import type { Linear } from './linear.js';
import type { MultiheadAttention } from './multihead-attention.js';

/** What the first weights of a residual branch are multiplied by. */
const QUIET = 0.05;

/**
 * Turns down the last weights of new residual branches, so that their layer starts by passing its input on. Branches
 * that start loud bury it in noise, which a few hundred updates do not undo.
 */
export function startQuiet(...branches: readonly (Linear | MultiheadAttention)[]): void {
  tidy(() => {
    for (const branch of branches) {
      const isAttention = 'in_proj_weight' in branch;
      const weight = isAttention ? branch.in_proj_weight : branch.weight;
      const [rows] = weight.shape;
      // An attention's weight stacks those of the queries, the keys and the values.
      const first = isAttention ? (2 * rows) / 3 : 0;
      const scales = Array.from({ length: rows }, (_, row) => [row >= first ? QUIET : 1]);
      weight.assign(tf.mul(weight, scales));
    }
  });
}
