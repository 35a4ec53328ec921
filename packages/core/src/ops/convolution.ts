import * as tf from '@tensorflow/tfjs';
import { expectCounts, expectShapes } from './expect.js';
import { runFused } from './fused.js';
import { linear } from './linear.js';
import { type Sequence, zeroPadding } from './sequence.js';
import { tidy } from './tidy.js';

/**
 * What each tap of a kernel sees: `size` shifted copies of `x`, `[B, T, D]` each, with zeros for masked steps and
 * beyond the ends. Convolutions are built from these because tfjs's own lack gradients on wasm or when dilated.
 */
function taps(x: Sequence, size: number, dilation: number): tf.Tensor3D[] {
  const reach = (size - 1) * dilation;
  const padded = tf.pad(zeroPadding(x), [
    [0, 0],
    [Math.floor(reach / 2), Math.ceil(reach / 2)],
    [0, 0],
  ]);
  return Array.from({ length: size }, (_, tap) => tf.slice(padded, [0, tap * dilation, 0], x.values.shape));
}

/**
 * Convolution over time with PyTorch's `padding='same'`. Masked steps count as zeros.
 *
 * @param x - `[B, T, In]`.
 * @param weight - `[Out, In, K]`, as in PyTorch.
 * @param bias - `[Out]`.
 * @returns `[B, T, Out]` under the same mask.
 */
export function conv1d(x: Sequence, weight: tf.Tensor, bias?: tf.Tensor, dilation = 1): Sequence {
  const { Out, K } = expectShapes('conv1d', { weight: [weight, 'Out In K'], bias: [bias, 'Out'], x: [x, 'B T In'] });
  expectCounts('conv1d', { dilation });
  const values = tidy(() => {
    const windows = tf.concat(taps(x, K, dilation), 2); // [B, T, K · In]
    return linear(windows, tf.reshape(tf.transpose(weight, [0, 2, 1]), [Out, -1]), bias);
  });
  return { values, mask: x.mask };
}

/**
 * {@link conv1d} with one kernel for each channel, as PyTorch's `groups=D`.
 *
 * @param x - `[B, T, D]`.
 * @param weight - `[D, 1, K]`.
 * @param bias - `[D]`.
 */
export function depthwiseConv1d(x: Sequence, weight: tf.Tensor, bias?: tf.Tensor, dilation = 1): Sequence {
  const { D, K } = expectShapes('depthwiseConv1d', { weight: [weight, 'D 1 K'], bias: [bias, 'D'], x: [x, 'B T D'] });
  expectCounts('depthwiseConv1d', { dilation });
  const values = runFused('VtgDepthwiseConv1d', { x: x.values, weight, bias }, { mask: x.mask, dilation }, () => {
    const column = (tap: number): tf.Tensor => tf.reshape(tf.slice(weight, [0, 0, tap], [D, 1, 1]), [D]);
    const terms = taps(x, K, dilation).map((seen, tap) => tf.mul<tf.Tensor3D>(seen, column(tap)));
    const sum = terms.reduce((total, term) => tf.add(total, term));
    return bias ? tf.add<tf.Tensor3D>(sum, bias) : sum;
  });
  return { values, mask: x.mask };
}
