import * as tf from '@tensorflow/tfjs';
import { missingGradient, WITHOUT_GRADIENT } from '@vtg/core/internal';
import { correctBroadcastGradient } from './broadcast.js';
import { einsum, einsumGradient } from './einsum.js';
import { batchedGather, gatherGradient, stridedSlice, stridedSliceGradient } from './indexing.js';

/** Kernels that are in place, so that none is wrapped again. */
const composed = new WeakSet<tf.KernelFunc>();

type OnCall<Result> = (inputs: readonly tf.Tensor[], attrs: unknown) => Result;

const allFloats: OnCall<boolean> = (inputs) => inputs.every(({ dtype }) => dtype === 'float32');
const isReal: OnCall<boolean> = ([{ dtype }]) => dtype !== 'string' && dtype !== 'complex64';
const isBatched: OnCall<boolean> = (_, attrs) => Boolean((attrs as tf.GatherV2Attrs).batchDims);

/** Computes a kernel from other ops, for the calls that it `suits`. The rest stay with the backend's own, if it has one. */
function compose(kernelName: string, backendName: string, compute: OnCall<tf.Tensor>, suits: OnCall<boolean>): void {
  const stock: tf.KernelConfig | undefined = tf.getKernel(kernelName, backendName);
  if (stock && composed.has(stock.kernelFunc)) return;
  const kernelFunc: tf.KernelFunc = (call) => {
    const inputs = Object.values(call.inputs) as tf.Tensor[];
    if (stock && !suits(inputs, call.attrs)) return stock.kernelFunc(call);
    return tf.tidy(() => compute(inputs, call.attrs));
  };
  composed.add(kernelFunc);
  if (stock) tf.unregisterKernel(kernelName, backendName);
  tf.registerKernel({ ...stock, kernelName, backendName, kernelFunc });
}

/** Gives tfjs's own ops the gradients that they lack. An op that is left without one says what to use, in `tf.grad` too. */
export function correctStockOps(backendName: string): void {
  compose(tf.Einsum, backendName, einsum, allFloats);
  compose(tf.StridedSlice, backendName, stridedSlice, isReal);
  if (backendName === 'wasm') compose(tf.GatherV2, backendName, batchedGather, isBatched);
  for (const kernelName of [tf.BatchMatMul, tf.Maximum, tf.Minimum, tf.SquaredDifference])
    correctBroadcastGradient(kernelName);
  for (const gradient of [einsumGradient, gatherGradient, stridedSliceGradient]) tf.registerGradient(gradient);
  for (const kernelName of WITHOUT_GRADIENT) {
    const gradFunc = (): never => {
      throw missingGradient(kernelName);
    };
    if (!tf.getGradient(kernelName)) tf.registerGradient({ kernelName, gradFunc });
  }
}
