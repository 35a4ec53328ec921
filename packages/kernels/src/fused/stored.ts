import type { StoredWeight } from '@vtg/core';
import { packedBytes, WEIGHT_TYPES } from '@vtg/core/internal';
import { asRows, type Launcher, type Operand, type Tensor } from '../runtime/launch.js';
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

/** Up to this many rows, each part of an int8 product rounds them itself. */
const FEW_ROWS = 8;

/** The inputs of an int8 product as `c/rounding.h` has them: their words, with room for any build's, and their steps. */
function roundRows(launcher: Launcher, x: Tensor, rows: number, depth: number): Operand[] {
  const sizes = [24 * Math.ceil(rows / 24) * 32 * Math.ceil(depth / 64), rows];
  if (rows <= FEW_ROWS) return sizes.map((size) => [undefined, size]);
  const rounded = sizes.map((size): Operand => [launcher.allocate([size]), size]);
  launcher.run('round_rows', 4 * rows * depth, [...rounded, [x, rows * depth]], [rows, depth]);
  return rounded;
}

export const storedLinear: Fused<'VtgStoredLinear'> = {
  name: 'VtgStoredLinear',
  forward(launcher, { x, bias, residual }, { weight, activation }) {
    const [rows] = asRows(x);
    const [outputs, inputs] = weight.shape;
    const [bytes, sizes] = storedArguments(weight);
    const out = launcher.allocate([...x.shape.slice(0, -1), outputs]);
    const operands: Operand[] = [
      [out, rows * outputs],
      [x, rows * inputs],
      [bias, outputs],
      [residual, rows * outputs],
      bytes,
    ];
    const numbers = [...sizes, rows, activation ? activationNumber(activation) : -1];
    if (weight.dtype !== 'int8') launcher.run('stored_linear', workOf(rows, weight), operands, numbers);
    else
      launcher.run(
        'integer_linear',
        workOf(rows, weight),
        [...operands, ...roundRows(launcher, x, rows, inputs)],
        numbers,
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
