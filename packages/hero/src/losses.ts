import * as tf from '@tensorflow/tfjs';
import { binaryCrossEntropy, klDivergence, type Mask, type Targets, tidy } from '@vtg/core';
import { expectTargets, spanFlags } from '@vtg/core/internal';

/** How well each step fits the query, as `[B, T]` logits: `RS` and `RSᵐ` of the paper. */
export interface Relevance {
  readonly clean: tf.Tensor2D;
  /** From the masked query, if there was a masked pass. */
  readonly masked?: tf.Tensor2D;
}

/** `L_RS` (HERO, Eq. 19-20): binary cross-entropy against the true spans, averaged over the real steps and the passes. */
export function relevanceLoss({ clean, masked }: Relevance, mask: Mask, targets: Targets): tf.Scalar {
  expectTargets('relevanceLoss', targets, mask);
  return tidy(() => {
    const inside = spanFlags(targets, mask.shape[1]);
    const loss = binaryCrossEntropy(clean, inside, mask);
    return masked ? tf.div(tf.add(loss, binaryCrossEntropy(masked, inside, mask)), 2) : loss;
  });
}

/** `L_CL`, CMTR's loss (HERO, Eq. 9): `KL(RS ‖ RSᵐ)` between the softmaxes over the real steps. Both get gradients. */
export function consistencyLoss({ clean, masked }: Required<Relevance>, mask: Mask): tf.Scalar {
  return klDivergence(clean, masked, mask);
}
