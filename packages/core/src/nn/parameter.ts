import * as tf from '@tensorflow/tfjs';
import type { Rng } from '../ops/rng.js';
import { tidy } from '../ops/tidy.js';

/**
 * A new trainable variable.
 *
 * @param initial - The value of every element, or a function that is called once for each.
 */
export function parameter(shape: readonly number[], initial: number | (() => number)): tf.Variable {
  if (typeof initial === 'number') return tidy(() => tf.variable(tf.fill([...shape], initial, 'float32')));
  const values = new Float32Array(tf.util.sizeFromShape([...shape])).map(() => initial());
  return tidy(() => tf.variable(tf.tensor(values, [...shape])));
}

/** Xavier-uniform initial values for {@link parameter}: uniform in `±√(6 / (fanIn + fanOut))`. */
export function xavier(fanIn: number, fanOut: number, rng: Rng): () => number {
  const bound = Math.sqrt(6 / (fanIn + fanOut));
  return () => rng.uniform(-bound, bound);
}
