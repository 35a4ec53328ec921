import type * as tf from '@tensorflow/tfjs';
import { conv1d, depthwiseConv1d } from '../ops/convolution.js';
import { expectCounts } from '../ops/expect.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { Module, type Seeded } from './module.js';
import { parameter, xavier } from './parameter.js';

interface KernelOptions extends Seeded {
  /** The steps that a convolution spans. */
  readonly kernelSize: number;
  /** The distance, in steps, from one tap of the kernel to the next. Default 1. */
  readonly dilation?: number;
  /** Whether a learned bias is added. Default true. */
  readonly bias?: boolean;
}

/** Options of {@link Conv1d}. */
export interface Conv1dOptions extends KernelOptions {
  /** The width of the input. */
  readonly inputDim: number;
  /** The width of the output. */
  readonly outputDim: number;
}

/** Options of {@link DepthwiseConv1d}. */
export interface DepthwiseConv1dOptions extends KernelOptions {
  /** The width of the input and of the output. */
  readonly dim: number;
}

/**
 * Convolution over time, with the weights of `torch.nn.Conv1d(padding='same')`. Masked steps count as zeros.
 *
 * ```math
 * y_t = b + \sum_{k=0}^{K-1} W_k \, x_{t + dk - \lfloor d(K-1)/2 \rfloor}
 * ```
 *
 * `K` is the kernel's size, and `d` the dilation.
 *
 * @example
 * new Conv1d({ inputDim: 16, outputDim: 4, kernelSize: 3 }).forward(video).values.shape; // [2, 9, 4]
 */
export class Conv1d extends Module {
  readonly weight: tf.Variable;
  readonly bias?: tf.Variable;
  protected readonly dilation: number;

  constructor({ inputDim, outputDim, kernelSize, dilation = 1, bias = true, seed }: Conv1dOptions) {
    super();
    expectCounts('Conv1d', { outputDim, inputDim, kernelSize, dilation });
    const initial = xavier(inputDim * kernelSize, outputDim * kernelSize, new Rng(seed));
    this.weight = parameter([outputDim, inputDim, kernelSize], initial);
    if (bias) this.bias = parameter([outputDim], 0);
    this.dilation = dilation;
  }

  /** `[B, T, inputDim]` to `[B, T, outputDim]`. */
  forward(x: Sequence): Sequence {
    return conv1d(x, this.weight, this.bias, this.dilation);
  }
}

/**
 * A {@link Conv1d} with one kernel for each channel, as PyTorch's `groups=dim`.
 *
 * ```math
 * y_t = b + \sum_{k=0}^{K-1} w_k \odot x_{t + dk - \lfloor d(K-1)/2 \rfloor}
 * ```
 *
 * @example
 * new DepthwiseConv1d({ dim: 16, kernelSize: 7 }).forward(video).values.shape; // [2, 9, 16]
 */
export class DepthwiseConv1d extends Conv1d {
  constructor({ dim, ...kernel }: DepthwiseConv1dOptions) {
    expectCounts('DepthwiseConv1d', { dim });
    super({ ...kernel, inputDim: 1, outputDim: dim });
  }

  /** `[B, T, dim]` to the same shape. */
  override forward(x: Sequence): Sequence {
    return depthwiseConv1d(x, this.weight, this.bias, this.dilation);
  }
}
