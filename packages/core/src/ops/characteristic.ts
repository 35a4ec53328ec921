import * as tf from '@tensorflow/tfjs';
import { expectCounts, expectShapes } from './expect.js';
import { runFused } from './fused.js';

/**
 * The empirical characteristic function of each column, `meanᵢ exp(i t xᵢ)`, at `t = 0, spacing, 2 · spacing, …`.
 *
 * @param x - `[N, M]`: N samples of M variables.
 * @returns `[2, knots, M]`: the real parts, then the imaginary ones.
 */
export function characteristicFunction(x: tf.Tensor2D, knots: number, spacing: number): tf.Tensor3D {
  const { N, M } = expectShapes('characteristicFunction', { x: [x, 'N M'] });
  expectCounts('characteristicFunction', { knots, 'the number of samples': N });
  return runFused('VtgCharacteristic', { x }, { knots, spacing }, () => {
    const times = Array.from({ length: knots }, (_, knot) => knot * spacing);
    const angles = tf.mul(tf.reshape(x, [N, 1, M]), tf.tensor3d(times, [1, knots, 1])); // [N, knots, M]
    return tf.stack([tf.mean(tf.cos(angles), 0), tf.mean(tf.sin(angles), 0)]) as tf.Tensor3D;
  });
}
