import * as tf from '@tensorflow/tfjs';

/** `tf.tidy`, typed for any result, such as a `Sequence`: frees every tensor made in `work` that it does not return. */
export function tidy<T>(work: () => T): T {
  return tf.tidy(work as () => tf.TensorContainer) as T;
}

/** `tf.dispose`, typed for any value: frees every tensor in a nest of objects and arrays. */
export function disposeAll(nest: unknown): void {
  tf.dispose(nest as tf.TensorContainer);
}
