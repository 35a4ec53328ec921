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

/** A nest of plain objects with each tensor in it replaced. Other values are passed on as they are. */
export function mapTensors<Nest>(nest: Nest, change: (tensor: tf.Tensor) => tf.Tensor): Nest {
  if (nest instanceof tf.Tensor) return change(nest) as Nest;
  if (!nest || Object.getPrototypeOf(nest) !== Object.prototype) return nest;
  return Object.fromEntries(Object.entries(nest).map(([key, inner]) => [key, mapTensors(inner, change)])) as Nest;
}
