import * as tf from '@tensorflow/tfjs';
import { expectIndices, expectShapes } from './expect.js';
import { runFused } from './fused.js';
import { oneHot } from './one-hot.js';
import { isStored, type StoredWeight } from './stored-weight.js';
import { tidy } from './tidy.js';

/** Row numbers on the host, where they can be checked: `[N]` or `[B, L]`. */
export type Ids = readonly number[] | readonly (readonly number[])[];

/**
 * Looks up rows of a table.
 *
 * @param table - `[V, D]`.
 * @returns `[N, D]` for `[N]` ids, and `[B, L, D]` for `[B, L]` ids.
 */
export function embedding(table: tf.Tensor | StoredWeight, ids: readonly number[]): tf.Tensor2D;
export function embedding(table: tf.Tensor | StoredWeight, ids: readonly (readonly number[])[]): tf.Tensor3D;
export function embedding(table: tf.Tensor | StoredWeight, ids: Ids): tf.Tensor;
export function embedding(table: tf.Tensor | StoredWeight, ids: Ids): tf.Tensor {
  const { V, D } = expectShapes('embedding', { table: [table, 'V D'] });
  const first = ids[0];
  const shape = typeof first === 'object' ? [ids.length, first.length] : [ids.length];
  if (ids.some((row) => (typeof row === 'object' ? row.length : undefined) !== shape[1])) {
    throw new RangeError('embedding: the rows of ids must be equally long. Pad them, and mask the padding.');
  }
  const flat = ids.flat();
  expectIndices('embedding', 'ids', flat, V);

  return tidy(() => {
    // The wasm backend has no gradient for `gather`.
    const lookUp = tf.customGrad((rows) => ({
      value: tf.gather(rows as tf.Tensor, tf.tensor1d(flat, 'int32')),
      gradFunc: (dy: tf.Tensor) => tf.matMul(oneHot(tf.tensor1d(flat, 'int32'), V), dy, true),
    }));
    const rowsOf = (rows: tf.Tensor | StoredWeight): tf.Tensor => {
      if (!isStored(rows)) return runFused('VtgEmbedding', { table: rows }, { ids: flat }, () => lookUp(rows));
      const widened = (): tf.Tensor => rowsOf(rows.toTensor());
      return rows.held ? runFused('VtgStoredRows', {}, { weight: rows, ids: flat }, widened) : widened();
    };
    return tf.reshape(rowsOf(table), [...shape, D]);
  });
}
