import * as tf from '@tensorflow/tfjs';
import type { Mask } from './mask.js';

/**
 * Takes attention weights.
 *
 * @param weights - Computes them, `[B, heads, queries, keys]`.
 * @param field - Their name, where one layer has several kinds.
 */
export type AttentionWatcher = (weights: () => tf.Tensor, keyMask?: Mask, field?: string) => void;

/** It is kept on tfjs's engine, which all copies of this package share. */
const WATCHER = Symbol.for('vtg.attentionWatcher');

const holder = (): { [WATCHER]?: AttentionWatcher } => tf.engine() as object;

/** Whoever wants the attention weights of the layer that is running. Outside `capture` nobody does. */
export const attentionWatcher = (): AttentionWatcher | undefined => holder()[WATCHER];

/** Gives `watcher` the attention weights of all that `work` runs before it returns. */
export function watchingAttention<T>(watcher: AttentionWatcher, work: () => T): T {
  const outer = attentionWatcher();
  holder()[WATCHER] = watcher;
  try {
    return work();
  } finally {
    holder()[WATCHER] = outer;
  }
}
