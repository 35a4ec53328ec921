import * as tf from '@tensorflow/tfjs';
import { correctStockOps } from './stock/corrections.js';
import { correctBatchMatMul } from './stock/mat-mul.js';

/**
 * Makes tfjs's plain JavaScript backend the active one, with its ops corrected as on our other backends. It is
 * hundreds of times slower than `useFastBackend()`, and serves to check results.
 */
export async function useCpuBackend(): Promise<void> {
  await tf.setBackend('cpu');
  correctBatchMatMul('cpu');
  correctStockOps('cpu');
}
