import type * as tf from '@tensorflow/tfjs';

const MAY_REST = Symbol.for('vtg.mayRest');

/** Marks weights that only some batches or stages train, so that the trainer does not warn when an update leaves them out. */
export function markMayRest(...variables: tf.Variable[]): void {
  for (const variable of variables) Object.defineProperty(variable, MAY_REST, { value: true });
}

export const mayRest = (variable: tf.Tensor): boolean => MAY_REST in variable;
