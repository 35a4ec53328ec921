// Corrections to tfjs's matrix products, written in its own ops so that they serve any backend.
import * as tf from '@tensorflow/tfjs';
import type { Replacement } from './register.js';

const { assertAndGetBroadcastShape } = tf.backend_util;
const { sizeFromShape } = tf.util;

/** Wrappers that are in place, so that none is wrapped again. */
const corrections = new WeakSet<object>();

const batchOf = ({ shape }: tf.Tensor): number[] => shape.slice(0, -2);

/** Repeats a factor's matrices to fill the batch. It goes one axis at a time, since a GPU tiles few axes at once. */
function fillBatch(factor: tf.Tensor, batch: readonly number[]): tf.Tensor {
  const shape = [...new Array<number>(batch.length + 2 - factor.rank).fill(1), ...factor.shape];
  let filled = factor;
  batch.forEach((size, axis) => {
    if (shape[axis] === size) return;
    const [outer, inner] = [shape.slice(0, axis), shape.slice(axis + 1)].map(sizeFromShape);
    filled = tf.tile(tf.reshape(filled, [outer, 1, inner]), [1, size, 1]);
    shape[axis] = size;
  });
  return tf.reshape(filled, shape);
}

/** tfjs pairs the matrices of two batches by their flat index, which is wrong when only some axes are broadcast. */
export function correctBatchMatMul(backendName: string): void {
  const stock = tf.getKernel(tf.BatchMatMul, backendName);
  if (corrections.has(stock.kernelFunc)) return;
  const kernelFunc: tf.KernelFunc = (call) => {
    const { a, b } = call.inputs as Record<string, tf.Tensor>;
    const { transposeA, transposeB } = call.attrs as unknown as tf.BatchMatMulAttrs;
    const batch = assertAndGetBroadcastShape(batchOf(a), batchOf(b));
    const isPlain = (factor: tf.Tensor): boolean => [1, sizeFromShape(batch)].includes(sizeFromShape(batchOf(factor)));
    if (isPlain(a) && isPlain(b)) return stock.kernelFunc(call);
    return tf.tidy(() => tf.matMul(fillBatch(a, batch), fillBatch(b, batch), transposeA, transposeB));
  };
  corrections.add(kernelFunc);
  tf.unregisterKernel(tf.BatchMatMul, backendName);
  tf.registerKernel({ ...stock, kernelFunc });
}

/** `tf.fused.matMul`, as separate ops. The wasm backend's own is wrong for a transposed factor with a bias. */
export const fusedMatMul: Replacement<tf._FusedMatMulAttrs> = (_, inputs, attrs) => {
  const { a, b, bias, preluActivationWeights } = inputs as Record<string, tf.Tensor>;
  const { transposeA, transposeB, activation, leakyreluAlpha } = attrs;
  return tf.tidy(() => {
    const product = tf.matMul(a, b, transposeA, transposeB);
    const shifted = bias ? tf.add(product, bias) : product;
    return tf.backend_util.applyActivation(shifted, activation, preluActivationWeights, leakyreluAlpha);
  });
};
