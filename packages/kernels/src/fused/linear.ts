import { asRows, axesOf } from '../runtime/launch.js';
import { multiply, sumMiddle } from '../runtime/products.js';
import type { Fused } from './definition.js';

export const linear: Fused<'VtgLinear'> = {
  name: 'VtgLinear',
  forward(launcher, { x, weight, bias }) {
    const [rows] = asRows(x);
    const [columns, depth] = axesOf('The weight', weight, 2);
    const shape = [...x.shape.slice(0, -1), columns];
    return multiply(launcher, shape, x, weight, { rows, columns, depth, transposeB: true, bias });
  },
  backward(launcher, { dy, x, weight }) {
    const [rows] = asRows(x);
    const [outputs, inputs] = weight.shape;
    return {
      x: () => multiply(launcher, x.shape, dy, weight, { rows, columns: inputs, depth: outputs }),
      weight: () =>
        multiply(launcher, weight.shape, dy, x, { rows: outputs, columns: inputs, depth: rows, transposeA: true }),
      bias: () => sumMiddle(launcher, [outputs], dy, [1, rows, outputs]),
    };
  },
};
