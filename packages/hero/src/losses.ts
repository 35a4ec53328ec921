import * as tf from '@tensorflow/tfjs';
import { binaryCrossEntropy, klDivergence, type Mask, type Targets, tidy } from '@vtg/core';
import { expectTargets, meanLength, spanFlags } from '@vtg/core/internal';

/** How well each step fits the query, as `[B, T]` logits: `RS` and `RSᵐ` of the paper. */
export interface Relevance {
  readonly clean: tf.Tensor2D;
  /** From the masked query, if there was a masked pass. */
  readonly masked?: tf.Tensor2D;
}

/**
 * How a loss over the steps of a video becomes one number.
 *
 * @inline
 */
export type Reduction = 'mean' | 'sum';

/**
 * `L_RS` (HERO, Eq. 19-20): binary cross-entropy against the true spans, averaged over the passes.
 *
 * @param over - The `'mean'` over all real steps, or the `'sum'` over those of the mean video, as in Eq. 20.
 */
export function relevanceLoss(
  { clean, masked }: Relevance,
  mask: Mask,
  targets: Targets,
  over: Reduction = 'mean',
): tf.Scalar {
  expectTargets('relevanceLoss', targets, mask);
  const steps = over === 'sum' ? meanLength(mask) : 1;
  return tidy(() => {
    const inside = spanFlags(targets, mask.shape[1]);
    const losses = (masked ? [clean, masked] : [clean]).map((logits) => binaryCrossEntropy(logits, inside, mask));
    return tf.mul(tf.addN(losses), steps / losses.length);
  });
}

/** `L_CL`, CMTR's loss (HERO, Eq. 9): `KL(RS ‖ RSᵐ)` between the softmaxes over the real steps. Both get gradients. */
export function consistencyLoss({ clean, masked }: Required<Relevance>, mask: Mask): tf.Scalar {
  return klDivergence(clean, masked, mask);
}
