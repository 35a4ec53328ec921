import * as tf from '@tensorflow/tfjs';
import type { StepSpan } from '../spans/time-base.js';
import type { Activation } from './activations.js';
import type { DropoutDraw } from './dropout.js';
import type { Mask } from './mask.js';
import type { StoredWeight } from './stored-weight.js';
import { tidy } from './tidy.js';

/** The numbers of one AdamW update; see `adamwUpdate`. */
export interface AdamWStep {
  readonly rate: number;
  readonly beta1: number;
  readonly beta2: number;
  readonly epsilon: number;
  readonly weightDecay: number;
  /** The number of this update, counted from 1. */
  readonly step: number;
  /** Multiplies the gradient first; clipping uses it. */
  readonly gradientScale: number;
}

/** The numbers of an update of many weights; see `adamwUpdateAll`. */
export interface AdamWSteps extends Omit<AdamWStep, 'rate' | 'weightDecay' | 'step'> {
  /** Those of each weight. */
  readonly each: readonly Pick<AdamWStep, 'rate' | 'weightDecay' | 'step'>[];
  /**
   * The most that the norm of all the scaled gradients may be, or 0 for no limit. If this is given and the norm is not
   * finite, nothing changes.
   */
  readonly clip?: number;
}

type None = Record<string, never>;

/**
 * The kernels that a backend may register with tfjs, each with its gradient (see `FusedGradients`), to replace an op's
 * portable form. Inputs are float32. Masks and indices stay on the host, as attributes, where they can be checked.
 *
 * @internal The contract between this package and `@vtg/kernels`, which are released together.
 */
export interface FusedKernels {
  VtgActivation: { inputs: 'x'; optional: never; attrs: { kind: Activation } };
  VtgAdamW: { inputs: 'weight' | 'gradient' | 'moments'; optional: never; attrs: AdamWStep };
  /** Gives a list: the new weights, the new moments, and the sum of the squares of the gradients. */
  VtgAdamWAll: { inputs: `${'weight' | 'gradient' | 'moments'}${number}`; optional: never; attrs: AdamWSteps };
  /** Gives a list: the result, then anything that its gradient needs. */
  VtgAttention: {
    inputs: 'query' | 'key' | 'value';
    optional: never;
    attrs: {
      mask?: Mask;
      heads: number;
      keyHeads?: number;
      scale: number;
      causal: boolean;
      attentionMask?: readonly StepSpan[];
      draw?: DropoutDraw;
      needsGradient?: boolean;
    };
  };
  VtgCharacteristic: { inputs: 'x'; optional: never; attrs: { knots: number; spacing: number } };
  VtgCrossEntropy: { inputs: 'logits'; optional: never; attrs: { labels: readonly number[]; mask?: Mask } };
  VtgDepthwiseConv1d: { inputs: 'x' | 'weight'; optional: 'bias'; attrs: { mask: Mask; dilation: number } };
  VtgDropout: { inputs: 'x'; optional: 'residual'; attrs: DropoutDraw };
  VtgEmbedding: { inputs: 'table'; optional: never; attrs: { ids: readonly number[] } };
  VtgGatedSilu: { inputs: 'gate' | 'x'; optional: never; attrs: None };
  VtgLayerNorm: { inputs: 'x' | 'weight' | 'bias'; optional: never; attrs: { epsilon: number } };
  VtgLinear: { inputs: 'x' | 'weight'; optional: 'bias'; attrs: None };
  /** `gates` is the inputs' share of each gate. Gives a list, as `VtgAttention` does. */
  VtgLstm: { inputs: 'gates' | 'weight'; optional: never; attrs: { mask: Mask; reverse: boolean } };
  VtgRmsNorm: { inputs: 'x' | 'weight'; optional: never; attrs: { epsilon: number } };
  VtgRotary: { inputs: 'x' | 'table'; optional: never; attrs: None };
  VtgSoftmax: { inputs: 'x'; optional: never; attrs: { mask?: Mask; log: boolean } };
  /** Gives a list, as `VtgAttention` does. */
  VtgSpanMax: { inputs: 'x'; optional: never; attrs: { mask: Mask; spans: readonly StepSpan[] } };
  /** With an `activation`, it has no gradient. */
  VtgStoredLinear: {
    inputs: 'x';
    optional: 'bias' | 'residual';
    attrs: { weight: StoredWeight; activation?: Activation };
  };
  VtgStoredRows: { inputs: never; optional: never; attrs: { weight: StoredWeight; ids: readonly number[] } };
  VtgSumOfSquares: { inputs: `${number}`; optional: never; attrs: None };
  /** Changes `buffer`, and gives an empty list. It has no gradient. */
  VtgWriteRows: { inputs: 'buffer' | 'rows'; optional: never; attrs: { start: number } };
}

type Inputs<Name extends keyof FusedKernels> = Record<FusedKernels[Name]['inputs'], tf.Tensor> &
  Partial<Record<FusedKernels[Name]['optional'], tf.Tensor>>;

/** Whether the active backend has a fused kernel. */
export const hasFused = (name: keyof FusedKernels): boolean => Boolean(tf.getKernel(name, tf.getBackend()));

/** Runs the fused kernel `name` if the active backend has it, and otherwise `portable`, which defines the result. */
export function runFused<Name extends keyof FusedKernels, Result extends tf.Tensor | tf.Tensor[]>(
  name: Name,
  inputs: Inputs<Name>,
  attrs: FusedKernels[Name]['attrs'],
  portable: () => Result,
): Result {
  const present: tf.NamedTensorMap = {};
  for (const key in inputs) {
    const tensor = (inputs as Record<string, tf.Tensor | undefined>)[key];
    if (tensor === undefined) continue;
    if (tensor.dtype !== 'float32') {
      throw new TypeError(`${name.slice('Vtg'.length)}: ${key} must be float32, but is ${tensor.dtype}.`);
    }
    present[key] = tensor;
  }
  if (!hasFused(name)) return tidy(portable);
  return tf.engine().runKernel(name, present, attrs as tf.NamedAttrMap) as Result;
}
