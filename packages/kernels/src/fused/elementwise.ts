import type { Activation } from '@vtg/core';
import type { FusedKernels } from '@vtg/core/internal';
import { type Launcher, sizeOf, type Tensor, wholeNumber } from '../runtime/launch.js';
import { drawNumbers, type Fused } from './definition.js';

/** In the order of the enum in `c/activation.h`. */
const ACTIVATIONS: readonly Activation[] = ['relu', 'gelu', 'sigmoid', 'silu', 'tanh', 'geluTanh'];

export const activationNumber = (kind: Activation): number =>
  wholeNumber('The activation', ACTIVATIONS.indexOf(kind), 0);

function elementwise(
  launcher: Launcher,
  kernel: 'activation' | 'dropout' | 'gated_silu',
  x: Tensor,
  other: Tensor | undefined,
  numbers: number[],
): Tensor {
  const out = launcher.allocate(x.shape);
  const size = sizeOf(x.shape);
  const operands = [out, x, other].map((tensor) => [tensor, size] as const);
  launcher.run(kernel, size, operands, [size, ...numbers]);
  return out;
}

/** `f(x)`, or `dy · f'(x)`. */
export function activate(launcher: Launcher, kind: Activation, x: Tensor, dy?: Tensor): Tensor {
  return elementwise(launcher, 'activation', x, dy, [activationNumber(kind)]);
}

export const activation: Fused<'VtgActivation'> = {
  name: 'VtgActivation',
  forward: (launcher, { x }, { kind }) => activate(launcher, kind, x),
  backward: (launcher, { dy, x }, { kind }) => ({ x: () => activate(launcher, kind, x, dy) }),
};

export const gatedSilu: Fused<'VtgGatedSilu'> = {
  name: 'VtgGatedSilu',
  forward: (launcher, { gate, x }) => elementwise(launcher, 'gated_silu', gate, x, []),
  backward: (launcher, { dy, gate, x }) => ({
    'gate x'() {
      const size = sizeOf(x.shape);
      const gradients = [gate, x].map(({ shape }) => launcher.allocate(shape));
      launcher.run(
        'gated_silu_gradient',
        2 * size,
        [...gradients, dy, gate, x].map((tensor) => [tensor, size] as const),
        [size],
      );
      return gradients;
    },
  }),
};

const drop = (launcher: Launcher, draw: FusedKernels['VtgDropout']['attrs'], x: Tensor, residual?: Tensor): Tensor =>
  elementwise(launcher, 'dropout', x, residual, drawNumbers(draw));

export const dropout: Fused<'VtgDropout'> = {
  name: 'VtgDropout',
  forward: (launcher, { x, residual }, draw) => drop(launcher, draw, x, residual),
  backward: (launcher, { dy }, draw) => ({
    x: () => drop(launcher, draw, dy),
    residual: () => launcher.alias(dy, dy.shape),
  }),
};
