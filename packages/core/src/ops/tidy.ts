import * as tf from '@tensorflow/tfjs';

/** `tf.tidy`, typed for any result, such as a `Sequence`: frees every tensor made in `work` that it does not return. */
export function tidy<T>(work: () => T): T {
  return tf.tidy(work as () => tf.TensorContainer) as T;
}

/** Frees every tensor in a nest of objects and arrays. Unlike `tf.dispose`, it does not visit each number of a typed array. */
export function disposeAll(nest: unknown): void {
  const reached = new Set([nest]);
  for (const value of reached) {
    if (value instanceof tf.Tensor) value.dispose();
    else if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value))
      for (const part of Object.values(value)) reached.add(part);
  }
}
