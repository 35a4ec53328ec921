import * as tf from '@tensorflow/tfjs';
import { type AdamWStep, type AdamWSteps, runFused } from './fused.js';

/**
 * One step of AdamW as PyTorch computes it. Nothing is changed in place.
 *
 * @param moments - `[2, ...weight.shape]`: the running means of the gradient and of its square.
 * @returns The new weight and the new moments.
 */
export function adamwUpdate(weight: tf.Tensor, gradient: tf.Tensor, moments: tf.Tensor, step: AdamWStep): tf.Tensor[] {
  return runFused('VtgAdamW', { weight, gradient, moments }, step, () => {
    const { rate, beta1, beta2, epsilon, weightDecay } = step;
    const scaled = tf.mul(gradient, step.gradientScale);
    const [oldMean, oldSquare] = tf.unstack(moments);
    const mean = tf.add(tf.mul(oldMean, beta1), tf.mul(scaled, 1 - beta1));
    const square = tf.add(tf.mul(oldSquare, beta2), tf.mul(tf.square(scaled), 1 - beta2));
    const spread = tf.add(tf.sqrt(tf.div(square, 1 - beta2 ** step.step)), epsilon);
    const change = tf.mul(tf.div(mean, spread), rate / (1 - beta1 ** step.step));
    return [tf.sub(tf.mul(weight, 1 - rate * weightDecay), change), tf.stack([mean, square])];
  });
}

/** The sum of the squares of every element of every tensor. */
export function sumOfSquares(tensors: readonly tf.Tensor[]): tf.Scalar {
  return runFused('VtgSumOfSquares', Object.fromEntries(tensors.entries()), {}, () =>
    tensors.reduce<tf.Scalar>((total, tensor) => tf.add(total, tf.sum(tf.square(tensor))), tf.scalar(0)),
  );
}

/** A weight, and what {@link adamwUpdate} needs of it. */
export type Updated = Readonly<Record<'weight' | 'gradient' | 'moments', tf.Tensor>>;

/**
 * {@link adamwUpdate} of many weights, with clipping that needs nothing on the host.
 *
 * @returns The new weights, then the new moments, then the sum of the squares of the gradients as they were given.
 */
export function adamwUpdateAll(all: readonly Updated[], steps: AdamWSteps): tf.Tensor[] {
  const named = all.flatMap((one, at) => Object.entries(one).map(([name, tensor]) => [name + at, tensor]));
  return runFused('VtgAdamWAll', Object.fromEntries(named), steps, () => {
    const { each, clip, ...shared } = steps;
    const squares = sumOfSquares(all.map(({ gradient }) => gradient));
    const clipping = clip
      ? tf.minimum(1, tf.div(clip, tf.add(tf.mul(tf.sqrt(squares), shared.gradientScale), 1e-6)))
      : 1;
    const updated = all.map(({ weight, gradient, moments }, at) => {
      const next = adamwUpdate(weight, tf.mul(gradient, clipping), moments, { ...shared, ...each[at] });
      return clip === undefined
        ? next
        : [weight, moments].map((old, part) => tf.where(tf.isFinite(squares), next[part], old));
    });
    return [...updated.map(([weight]) => weight), ...updated.map(([, moments]) => moments), squares];
  });
}
