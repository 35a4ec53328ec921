import * as tf from '@tensorflow/tfjs';
import { type Activation, activate } from './activations.js';
import { expectShapes } from './expect.js';
import { runFused } from './fused.js';
import { isStored, type StoredWeight } from './stored-weight.js';
import { tidy } from './tidy.js';

/**
 * The affine map `x Wᵀ + b` on the last axis.
 *
 * @param x - `[..., In]`.
 * @param weight - `[Out, In]`, as in PyTorch.
 * @param bias - `[Out]`.
 * @returns `[..., Out]`.
 */
export function linear<T extends tf.Tensor>(x: T, weight: tf.Tensor | StoredWeight, bias?: tf.Tensor): T {
  const { In, Out } = expectShapes('linear', { weight: [weight, 'Out In'], bias: [bias, 'Out'], x: [x, '... In'] });
  if (isStored(weight)) return storedLinear(x, weight, { bias });
  return runFused('VtgLinear', { x, weight, bias }, {}, () => {
    // tfjs has no gradient for the weight of a batched product, so the batch is flattened.
    const product = tf.matMul(tf.reshape(x, [-1, In]), weight, false, true);
    return tf.reshape(bias ? tf.add(product, bias) : product, [...x.shape.slice(0, -1), Out]) as T;
  });
}

/** What follows the product in {@link storedLinear}. */
export interface Epilogue {
  /** `[Out]`. */
  readonly bias?: tf.Tensor;
  readonly activation?: Activation;
  /** `[..., Out]`. */
  readonly residual?: tf.Tensor;
}

/** `activation(product) + residual`, as separate ops. Call it in a `tidy`. */
export function applyEpilogue<T extends tf.Tensor>(product: T, { activation, residual }: Omit<Epilogue, 'bias'>): T {
  const activated = activation ? activate(product, activation) : product;
  return residual ? tf.add<T>(activated, residual) : activated;
}

/**
 * `activation(x Wᵀ + b) + residual`, in one pass over the result where the backend can.
 *
 * @internal For the layers of `@vtg/models`.
 */
export function storedLinear<T extends tf.Tensor>(x: T, weight: StoredWeight, epilogue: Epilogue): T {
  const { bias, activation, residual } = epilogue;
  const widened = (): T => applyEpilogue(linear(x, weight.toTensor(), bias), epilogue);
  if (!weight.held) return tidy(widened);
  // The activation's gradient needs the product, which the kernel does not keep.
  if (activation && tf.engine().isTapeOn())
    return tidy(() => applyEpilogue(storedLinear(x, weight, { bias }), epilogue));
  return runFused('VtgStoredLinear', { x, bias, residual }, { weight, activation }, widened);
}
