import * as tf from '@tensorflow/tfjs';
import { expectShapes } from './expect.js';
import { runFused } from './fused.js';

/** The name of an activation function. `geluTanh` is the approximation of GELU that SigLIP uses. */
export type Activation = 'relu' | 'gelu' | 'geluTanh' | 'sigmoid' | 'silu' | 'tanh';

const portable: Record<Activation, (x: tf.Tensor) => tf.Tensor> = {
  relu: (x) => tf.relu(x),
  gelu: (x) => tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1)),
  // (1 + tanh u) / 2 is σ(2u), for u = √(2 / π) (x + 0.044715 x³).
  geluTanh: (x) =>
    tf.mul(x, tf.sigmoid(tf.mul(tf.mul(x, Math.sqrt(8 / Math.PI)), tf.add(tf.mul(tf.square(x), 0.044715), 1)))),
  sigmoid: (x) => tf.sigmoid(x),
  silu: (x) => tf.mul(x, tf.sigmoid(x)),
  tanh: (x) => tf.tanh(x),
};

export const ACTIVATIONS: readonly string[] = Object.keys(portable);

/** Applies an activation function by its name. */
export function activate<T extends tf.Tensor>(x: T, kind: Activation): T {
  return runFused('VtgActivation', { x }, { kind }, () => portable[kind](x) as T);
}

/** `max(x, 0)`. */
export const relu = <T extends tf.Tensor>(x: T): T => activate(x, 'relu');

/** `x Φ(x)`, in the exact form with the error function. */
export const gelu = <T extends tf.Tensor>(x: T): T => activate(x, 'gelu');

/** `1 / (1 + e⁻ˣ)`. */
export const sigmoid = <T extends tf.Tensor>(x: T): T => activate(x, 'sigmoid');

/** `x σ(x)`. */
export const silu = <T extends tf.Tensor>(x: T): T => activate(x, 'silu');

/** `silu(gate) ⊙ x`, the heart of a gated MLP. Both have one shape. */
export function gatedSilu<T extends tf.Tensor>(gate: T, x: T): T {
  const axes = gate.shape.map((_, axis) => `D${axis}`).join(' ');
  expectShapes('gatedSilu', { gate: [gate, axes], x: [x, axes] });
  return runFused('VtgGatedSilu', { gate, x }, {}, () => tf.mul<T>(portable.silu(gate), x));
}

/** The hyperbolic tangent. */
export const tanh = <T extends tf.Tensor>(x: T): T => activate(x, 'tanh');
