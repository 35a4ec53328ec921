import type { StoredWeight } from '@vtg/core';
import { packedBytes, WEIGHT_TYPES } from '@vtg/core/internal';
import { asRows, type Operand } from '../runtime/launch.js';
import { sumMiddle } from '../runtime/products.js';
import { type Fused, indexOperand } from './definition.js';
import { activationNumber } from './elementwise.js';

/** The buffer and the numbers that `next_stored` reads in C. */
function storedArguments({ held, shape, dtype }: StoredWeight): [Operand, number[]] {
  if (!held) throw new TypeError('StoredWeight: this weight has been disposed.');
  return [
    [held, packedBytes(shape, dtype)],
    [...shape, WEIGHT_TYPES.indexOf(dtype)],
  ];
}

/** Reading the weight costs about as much as multiplying a few more rows. */
const workOf = (rows: number, { shape }: StoredWeight): number => ((rows + 8) * shape[0] * shape[1]) / 16;

export const storedLinear: Fused<'VtgStoredLinear', never> = {
  name: 'VtgStoredLinear',
  forward(launcher, { x, bias, residual }, { weight, activation }) {
    const [rows] = asRows(x);
    const [outputs, inputs] = weight.shape;
    const [bytes, sizes] = storedArguments(weight);
    const out = launcher.allocate([...x.shape.slice(0, -1), outputs]);
    launcher.run(
      'stored_linear',
      workOf(rows, weight),
      [[out, rows * outputs], [x, rows * inputs], [bias, outputs], [residual, rows * outputs], bytes],
      [...sizes, rows, activation ? activationNumber(activation) : -1],
    );
    return out;
  },
  backward(launcher, { dy }, { weight, activation }) {
    if (activation) throw new TypeError('A stored linear map has no gradient through its own activation.');
    const [rows] = asRows(dy);
    const [outputs, inputs] = weight.shape;
    return {
      x() {
        const [bytes, sizes] = storedArguments(weight);
        const dx = launcher.allocate([...dy.shape.slice(0, -1), inputs]);
        const operands: Operand[] = [[dx, rows * inputs], [dy, rows * outputs], bytes];
        launcher.run('stored_linear_gradient', workOf(rows, weight), operands, [...sizes, rows]);
        return dx;
      },
      bias: () => sumMiddle(launcher, [outputs], dy, [1, rows, outputs]),
      residual: () => launcher.alias(dy, dy.shape),
    };
  },
};

export const storedRows: Fused<'VtgStoredRows'> = {
  name: 'VtgStoredRows',
  forward(launcher, _, { weight, ids }) {
    const [[V, D], N] = [weight.shape, ids.length];
    const [bytes, sizes] = storedArguments(weight);
    const out = launcher.allocate([N, D]);
    launcher.run('stored_rows', N * D, [[out, N * D], indexOperand(ids, N, V), bytes], [...sizes, N]);
    return out;
  },
};
