import type { GpuFused } from '../launcher.js';
import { sumRows } from './column-sums.js';
import { matrixOf } from './matrix.js';
import { multiply } from './product.js';

export const linear: GpuFused<'VtgLinear'> = {
  name: 'VtgLinear',
  forward(launcher, { x, weight, bias }) {
    const shape = [...x.shape.slice(0, -1), weight.shape[0]];
    return multiply(launcher, shape, { a: matrixOf(x), b: matrixOf(weight), transposeB: true, bias });
  },
  backward: (launcher, { dy, x, weight }) => ({
    x: () => multiply(launcher, x.shape, { a: matrixOf(dy), b: matrixOf(weight) }),
    weight: () => multiply(launcher, weight.shape, { a: matrixOf(dy), b: matrixOf(x), transposeA: true }),
    bias: () => sumRows(launcher, [weight.shape[0]], dy),
  }),
};
