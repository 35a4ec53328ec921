import type * as tf from '@tensorflow/tfjs';
import type { RankRows } from './placement.js';
import type { Rng } from './rng.js';

/** The mode and randomness of a forward pass. Wherever it is left out, the pass is deterministic inference. */
export interface Context {
  readonly training: boolean;
  readonly rng: Rng;
  /** The share of the training run that is done, from 0 to 1. */
  readonly progress: number;
  /** Whether the run is in the epochs of the trainer's setting `leadIn`. */
  readonly leadIn?: boolean;
  /** Set if several ranks share the batch. Dropout then draws what one process would draw for these rows. */
  readonly rows?: RankRows;
  /** Logs a figure that is not minimised, such as an accuracy. Those of one name in one update are averaged. */
  log?(name: string, value: number | tf.Scalar): void;
}
