import * as tf from '@tensorflow/tfjs';
import type { Rng } from '../ops/rng.js';
import { tidy } from '../ops/tidy.js';

/** While {@link countParameters} runs, it stands in for {@link parameter}. */
let counting: ((shape: readonly number[]) => tf.Variable) | undefined;

/** The size of a model's parameters. */
export interface ParameterCount {
  values: number;
  tensors: number;
}

/**
 * Counts the parameters that `create` would make, without making them: each gets a single zero. The count stops once it
 * is past `most` in either way, or when `create` throws.
 */
export function countParameters(create: () => { dispose(): void }, most: ParameterCount): ParameterCount {
  const made: tf.Variable[] = [];
  const count = { values: 0, tensors: 0 };
  counting = (shape) => {
    count.values += tf.util.sizeFromShape([...shape]);
    count.tensors++;
    if (count.values > most.values || count.tensors > most.tensors)
      throw new RangeError('There are too many parameters.');
    made.push(tidy(() => tf.variable(tf.zeros(shape.map(() => 1)))));
    return made[made.length - 1];
  };
  try {
    create().dispose();
  } catch {
    // Any other fault shows again when the model is really made.
  } finally {
    counting = undefined;
    for (const variable of made) if (!variable.isDisposed) variable.dispose();
  }
  return count;
}

/**
 * A new trainable variable.
 *
 * @param initial - The value of every element, or a function that is called once for each.
 */
export function parameter(shape: readonly number[], initial: number | (() => number)): tf.Variable {
  if (counting) return counting(shape);
  if (typeof initial === 'number') return tidy(() => tf.variable(tf.fill([...shape], initial, 'float32')));
  const values = new Float32Array(tf.util.sizeFromShape([...shape])).map(() => initial());
  return tidy(() => tf.variable(tf.tensor(values, [...shape])));
}

/** Xavier-uniform initial values for {@link parameter}: uniform in `±√(6 / (fanIn + fanOut))`. */
export function xavier(fanIn: number, fanOut: number, rng: Rng): () => number {
  const bound = Math.sqrt(6 / (fanIn + fanOut));
  return () => rng.uniform(-bound, bound);
}
