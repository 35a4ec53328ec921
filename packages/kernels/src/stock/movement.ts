import * as tf from '@tensorflow/tfjs';
import type { Launcher, Tensor } from '../runtime/launch.js';
import type { Replacement } from './register.js';
import { copyView, viewOf } from './views.js';

const along = (axis: number, start: number): number[] => [...new Array<number>(axis).fill(0), start];

function cut(launcher: Launcher, x: Tensor, begin: number[], size: number[]): Tensor {
  if (tf.util.arraysEqual(size, x.shape)) return launcher.alias(x, x.shape);
  return copyView(launcher, size, viewOf(launcher.allocate(size)), viewOf(x, begin));
}

const identity: Replacement = (launcher, { x }) => launcher.alias(x, x.shape);

const cast: Replacement<tf.CastAttrs> = (launcher, { x }, { dtype }) =>
  dtype === x.dtype ? launcher.alias(x, x.shape) : undefined;

const transpose: Replacement<tf.TransposeAttrs> = (launcher, { x }, { perm }) => {
  const shape = perm.map((axis) => x.shape[axis]);
  const { strides } = viewOf(x);
  const from = { tensor: x, offset: 0, strides: perm.map((axis) => strides[axis]) };
  return copyView(launcher, shape, viewOf(launcher.allocate(shape)), from);
};

const slice: Replacement<tf.SliceAttrs> = (launcher, { x }, attrs) => {
  const [begin, size] = tf.slice_util.parseSliceParams(x, attrs.begin, attrs.size);
  tf.slice_util.assertParamsValid(x, begin, size);
  return cut(launcher, x, begin, size);
};

const split: Replacement<tf.SplitVAttrs> = (launcher, { x }, attrs) => {
  const [axis] = tf.util.parseAxisParam(attrs.axis, x.shape);
  let end = 0;
  return tf.backend_util.prepareSplitSize(x, attrs.numOrSizeSplits, axis).map((length) => {
    end += length;
    const size = x.shape.map((whole, at) => (at === axis ? length : whole));
    return cut(launcher, x, along(axis, end - length), size);
  });
};

const concat: Replacement<tf.ConcatAttrs> = (launcher, inputs, attrs) => {
  const parts = Object.values(inputs);
  const shapes = parts.map((part) => part.shape);
  const [axis] = tf.util.parseAxisParam(attrs.axis, shapes[0]);
  tf.backend_util.assertParamsConsistent(shapes, axis);
  const out = launcher.allocate(tf.backend_util.computeOutShape(shapes, axis));
  let start = 0;
  for (const part of parts) {
    copyView(launcher, part.shape, viewOf(out, along(axis, start)), viewOf(part));
    start += part.shape[axis];
  }
  return out;
};

const pad: Replacement<tf.PadV2Attrs> = (launcher, { x }, { paddings, constantValue }) => {
  const shape = paddings.map(([before, after], axis) => before + x.shape[axis] + after);
  const begin = paddings.map(([before]) => before);
  return copyView(launcher, x.shape, viewOf(launcher.filled(shape, constantValue), begin), viewOf(x));
};

/** Each axis is read as two: the repeat, whose stride is 0, and the position within it. */
const tile: Replacement<tf.TileAttrs> = (launcher, { x }, { reps }) => {
  const out = launcher.allocate(x.shape.map((size, axis) => size * reps[axis]));
  const shape = x.shape.flatMap((size, axis) => [reps[axis], size]);
  const from = { tensor: x, offset: 0, strides: viewOf(x).strides.flatMap((stride) => [0, stride]) };
  return copyView(launcher, shape, viewOf(out, [], shape), from);
};

/** Kernels that only move values. The tape calls `Identity` for every tensor that it saves, and tfjs's copies. */
export const movement: Record<string, Replacement> = {
  Cast: cast,
  Concat: concat,
  Identity: identity,
  PadV2: pad,
  Slice: slice,
  SplitV: split,
  Tile: tile,
  Transpose: transpose,
};
