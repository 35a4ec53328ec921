import * as tf from '@tensorflow/tfjs';
import { activate } from '../fused/elementwise.js';
import { sizeOf } from '../runtime/launch.js';
import { multiply, sumMiddle } from '../runtime/products.js';
import { fusedMatMul } from './mat-mul.js';
import type { Replacement } from './register.js';
import { broadcastView, walkNumbers } from './views.js';

/** @param operation - A place in the enum of `c/strided.c`. */
function binary(operation: number): Replacement {
  return (launcher, { a, b }) => {
    const same = tf.util.arraysEqual(a.shape, b.shape);
    const shape = same ? a.shape : tf.backend_util.assertAndGetBroadcastShape(a.shape, b.shape);
    const size = sizeOf(shape);
    const out = launcher.allocate(shape);
    if (size === 0) return out;
    const walk = same
      ? [0, 0, 1, size, 1, 1]
      : walkNumbers(shape, broadcastView(a, shape.length), broadcastView(b, shape.length));
    launcher.run(
      'arithmetic',
      size,
      [
        [out, size],
        [a, sizeOf(a.shape)],
        [b, sizeOf(b.shape)],
      ],
      [operation, ...walk],
    );
    return out;
  };
}

/** Sums each run of adjacent axes in one pass. */
const sum: Replacement<tf.SumAttrs> = (launcher, { x }, { axis, keepDims }) => {
  const axes = new Set(tf.util.parseAxisParam(axis, x.shape));
  let result = x;
  for (let end = x.shape.length; end > 0; end--) {
    let begin = end;
    while (axes.has(begin - 1)) begin--;
    if (begin === end) continue;
    const { shape } = result;
    const [outer, count, inner] = [shape.slice(0, begin), shape.slice(begin, end), shape.slice(end)].map(sizeOf);
    const kept = shape.map((size, at) => (at >= begin && at < end ? 1 : size));
    result = sumMiddle(launcher, kept, result, [outer, count, inner]);
    end = begin;
  }
  return launcher.alias(result, keepDims ? result.shape : result.shape.filter((_, at) => !axes.has(at)));
};

/** Unlike tfjs's own, it is right when only some batch axes are broadcast. */
const batchMatMul: Replacement<tf.BatchMatMulAttrs> = (launcher, { a, b }, { transposeA, transposeB }) => {
  const [rows, depth] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
  const [otherDepth, columns] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
  if (a.shape.length < 2 || b.shape.length < 2 || depth !== otherDepth) return undefined;
  const batch = tf.backend_util.assertAndGetBroadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2));
  const [left, right] = [a, b].map(({ shape }) =>
    batch.map((_, axis) => shape[shape.length - 2 - batch.length + axis] ?? 1),
  );
  const product = { rows, columns, depth, transposeA, transposeB, batches: [left, right] as const };
  return multiply(launcher, [...batch, rows, columns], a, b, product);
};

/** Kernels that compute, and that are many times slower in tfjs for some shapes. */
export const arithmetic: Record<string, Replacement> = {
  Add: binary(0),
  Sub: binary(1),
  Multiply: binary(2),
  RealDiv: binary(3),
  BatchMatMul: batchMatMul,
  _FusedMatMul: fusedMatMul,
  Sum: sum,
  Tanh: (launcher, { x }) => activate(launcher, 'tanh', x),
};
