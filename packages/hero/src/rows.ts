import * as tf from '@tensorflow/tfjs';
import { Mask, type Sequence } from '@vtg/core';

/** Sequences of one length and width, as one batch. */
export function stackRows(parts: readonly Sequence[]): Sequence {
  return {
    values: tf.concat(parts.map(({ values }) => values)),
    mask: Mask.from(parts.flatMap(({ mask }) => mask.toArray())),
  };
}

/** The first `count` rows of a batch. */
export function firstRows({ values, mask }: Sequence, count: number): Sequence {
  if (count === mask.shape[0]) return { values: tf.clone(values), mask };
  return { values: tf.slice(values, 0, count), mask: Mask.from(mask.toArray().slice(0, count)) };
}

/** Whether a value has rows that `mapTensors` would leave unchanged. */
function holdsRows(value: unknown): boolean {
  const isTensorOrHolder = (item: unknown): boolean =>
    item instanceof tf.Tensor || Object.values(item ?? {}).some((inner) => inner instanceof tf.Tensor);
  return Array.isArray(value)
    ? value.some(isTensorOrHolder)
    : typeof (value as Mask | undefined)?.isReal === 'function';
}

/** A nest of plain objects with each tensor in it replaced. A list of tensors or a mask is refused; other values are passed on. */
export function mapTensors<Nest>(nest: Nest, change: (tensor: tf.Tensor) => tf.Tensor): Nest {
  if (nest instanceof tf.Tensor) return change(nest) as Nest;
  if (holdsRows(nest)) {
    throw new TypeError(
      'The levels must come as tensors of [levels · B, ...], in plain objects, with no list of them and no mask.',
    );
  }
  if (!nest || Object.getPrototypeOf(nest) !== Object.prototype) return nest;
  return Object.fromEntries(Object.entries(nest).map(([key, inner]) => [key, mapTensors(inner, change)])) as Nest;
}
