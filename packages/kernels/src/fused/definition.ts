import type { Mask } from '@vtg/core';
import type { FusedKernels } from '@vtg/core/internal';
import { type Launcher, type Operand, type Tensor, wholeNumber } from '../runtime/launch.js';

type Required<Name extends keyof FusedKernels> = FusedKernels[Name]['inputs'];
type Attrs<Name extends keyof FusedKernels> = FusedKernels[Name]['attrs'];

/** One of core's fused ops, with its gradient. */
export interface Fused<Name extends keyof FusedKernels, Saved extends Required<Name> = Required<Name>> {
  readonly name: Name;
  forward(
    launcher: Launcher,
    inputs: Record<Required<Name>, Tensor> & Partial<Record<FusedKernels[Name]['optional'], Tensor>>,
    attrs: Attrs<Name>,
  ): Tensor | Tensor[];
  /** The inputs that `backward` reads. */
  readonly saves?: readonly Saved[];
  /** How many outputs it reads. */
  readonly savesOutputs?: number;
  /**
   * The gradient of each input, computed only if it is asked for. Inputs whose gradients come from one pass share a
   * key, such as `'x weight'`, and get a list in that order.
   */
  backward?(
    launcher: Launcher,
    saved: Record<Saved | 'dy', Tensor> & { outputs: Tensor[] },
    attrs: Attrs<Name>,
  ): Record<string, () => Tensor | Tensor[]>;
}

export function maskOperand(mask: Mask | undefined, count: number): Operand {
  return [mask && !mask.isFull ? mask.toFlags() : undefined, count];
}

/** Indices that C will follow, each checked to lie below `size`. */
export function indexOperand(indices: readonly number[], count: number, size: number): Operand {
  return [Int32Array.from(indices, (index) => wholeNumber('An index', index, 0, size - 1)), count];
}

/** The arguments of `next_draw` in C. */
export function drawNumbers(draw?: Attrs<'VtgDropout'>): number[] {
  if (!draw) return [0, 0, 1];
  return [draw.seed >>> 0, wholeNumber('The dropout threshold', draw.threshold, 0, 2 ** 24), draw.scale];
}
