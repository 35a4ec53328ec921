import type { Mask } from '@vtg/core';
import type { FusedGradients, FusedKernels } from '@vtg/core/internal';
import { type Launcher, type Operand, type Tensor, wholeNumber } from '../runtime/launch.js';

type Required<Name extends keyof FusedKernels> = FusedKernels[Name]['inputs'];
type Attrs<Name extends keyof FusedKernels> = FusedKernels[Name]['attrs'];

type Recipe<Name> = Name extends keyof FusedGradients ? FusedGradients[Name] : never;

/** One of core's fused ops with its gradient, on the backend that `On` launches kernels for. */
export interface Fused<Name extends keyof FusedKernels, On = Launcher> {
  readonly name: Name;
  forward(
    launcher: On,
    inputs: Record<Required<Name>, Tensor> & Partial<Record<FusedKernels[Name]['optional'], Tensor>>,
    attrs: Attrs<Name>,
  ): Tensor | Tensor[];
  /** Each pass of the gradient, computed only if it is asked for. A pass such as `'x weight'` gives a list. */
  backward?(
    launcher: On,
    saved: Record<Recipe<Name>['saves'][number] | 'dy', Tensor> & { outputs: Tensor[] },
    attrs: Attrs<Name>,
  ): Record<Recipe<Name>['passes'][number], () => Tensor | Tensor[]>;
}

export function maskOperand(mask: Mask | undefined, count: number): Operand {
  return [mask && !mask.isFull ? mask.toFlags() : undefined, count];
}

/** Indices that C will follow, each checked to lie below `size`. */
export function indexOperand(indices: readonly number[], count: number, size: number): Operand {
  for (const index of indices) wholeNumber('An index', index, 0, size - 1);
  return [new Int32Array(indices), count];
}

/** The arguments of `next_draw` in C. */
export function drawNumbers(draw?: Attrs<'VtgDropout'>): number[] {
  const { seed = 0, threshold = 0, scale = 1, placement } = draw ?? {};
  const most = Number.MAX_SAFE_INTEGER;
  const { first = 0, run = most, gap = 0 } = placement ?? {};
  return [
    seed >>> 0,
    wholeNumber('The dropout threshold', threshold, 0, 2 ** 24),
    scale,
    wholeNumber("The dropout's first counter", first, 0, most),
    wholeNumber("The dropout's run", run, 1, most),
    wholeNumber("The dropout's gap", gap, 0, most),
  ];
}
