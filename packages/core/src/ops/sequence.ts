import * as tf from '@tensorflow/tfjs';
import { expectShapes } from './expect.js';
import { Mask } from './mask.js';
import { tidy } from './tidy.js';

/** A padded batch of vectors over time. Values at masked steps mean nothing, and may be any finite number. */
export interface Sequence {
  /** `[B, T, D]`. */
  readonly values: tf.Tensor3D;
  readonly mask: Mask;
}

/** Vectors on the host, row after row: one for each step of a video, or for each token of a text. */
export interface Vectors {
  /** `[steps, dim]`, flattened. */
  readonly values: Float32Array;
  readonly steps: number;
  readonly dim: number;
}

/** Pads host vectors with zeros into one `[B, T, dim]` batch. The caller disposes `values`. */
export function padSequences(items: readonly Vectors[]): Sequence {
  if (items.length === 0) throw new RangeError('padSequences: there is nothing to pad.');
  const mask = Mask.fromLengths(items.map((item) => item.steps));
  const [batch, steps] = mask.shape;
  const { dim } = items[0];
  const values = new Float32Array(batch * steps * dim);
  items.forEach((item, row) => {
    if (item.dim !== dim || item.values.length !== item.steps * dim) {
      const found = `${item.values.length} values of width ${item.dim}`;
      throw new RangeError(`padSequences: item ${row} must hold [${item.steps}, ${dim}] values, but has ${found}.`);
    }
    values.set(item.values, row * steps * dim);
  });
  return { values: tf.tensor3d(values, [batch, steps, dim]), mask };
}

/** The values of `x`, `[B, T, D]`, with zeros at its masked steps. */
export function zeroPadding(x: Sequence): tf.Tensor3D {
  const { B, T } = expectShapes('zeroPadding', { x: [x, 'B T D'] });
  return x.mask.isFull ? tf.clone(x.values) : tidy(() => tf.mul(x.values, tf.reshape(x.mask.toTensor(), [B, T, 1])));
}

/** `[B, T, D]`, `[B, L, D]` and so on as one `[B, T + L + ..., D]`. Each keeps its padding, so the mask may have holes. */
export function concatSequences(parts: readonly Sequence[]): Sequence {
  if (parts.length === 0) throw new RangeError('concatSequences: there is nothing to join.');
  expectShapes('concatSequences', Object.fromEntries(parts.map((part, at) => [`part ${at}`, [part, `B T${at} D`]])));
  const flags = parts.map(({ mask }) => mask.toArray());
  const mask = Mask.from(flags[0].map((_, row) => flags.flatMap((rows) => rows[row])));
  return {
    values: tf.concat(
      parts.map(({ values }) => values),
      1,
    ),
    mask,
  };
}
