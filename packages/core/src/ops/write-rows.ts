import * as tf from '@tensorflow/tfjs';
import { expectShapes } from './expect.js';
import { runFused } from './fused.js';

/**
 * Overwrites rows of a buffer, in place where the backend can. A clone or a reshape of the buffer may share its memory,
 * so none may outlive this call. It has no gradient.
 *
 * @param buffer - `[S, D]`.
 * @param rows - `[N, D]`, which become rows `start` to `start + N - 1`.
 * @internal For the key/value cache of `@vtg/models`.
 */
export function writeRows(buffer: tf.Variable, rows: tf.Tensor2D, start: number): void {
  const { S, N } = expectShapes('writeRows', { buffer: [buffer, 'S D'], rows: [rows, 'N D'] });
  if (!(Number.isInteger(start) && start >= 0 && start + N <= S))
    throw new RangeError(`writeRows: ${N} rows from row ${start} on do not fit in ${S}.`);
  runFused('VtgWriteRows', { buffer, rows }, { start }, (): tf.Tensor[] => {
    const before = start > 0 ? [tf.slice(buffer, 0, start)] : [];
    const after = start + N < S ? [tf.slice(buffer, start + N)] : [];
    buffer.assign(tf.concat([...before, rows, ...after]));
    return [];
  });
}
