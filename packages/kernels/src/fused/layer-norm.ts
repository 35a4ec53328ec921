import { asRows } from '../runtime/launch.js';
import { sumMiddle } from '../runtime/products.js';
import type { Fused } from './definition.js';

/** The gradients of weight and bias are summed over chunks of this many rows, whatever the number of threads. */
const CHUNK = 64;

export const layerNorm: Fused<'VtgLayerNorm', 'x' | 'weight'> = {
  name: 'VtgLayerNorm',
  forward(launcher, { x, weight, bias }, { epsilon }) {
    const [rows, dim] = asRows(x);
    const out = launcher.allocate(x.shape);
    const size = rows * dim;
    launcher.run(
      'layer_norm',
      2 * size,
      [
        [out, size],
        [x, size],
        [weight, dim],
        [bias, dim],
      ],
      [rows, dim, epsilon],
    );
    return out;
  },
  saves: ['x', 'weight'],
  backward: (launcher, { dy, x, weight }, { epsilon }) => ({
    'x weight bias'() {
      const [rows, dim] = asRows(x);
      const [size, chunks] = [rows * dim, Math.ceil(rows / CHUNK)];
      const dx = launcher.allocate(x.shape);
      const shares = [0, 1].map(() => launcher.allocate([chunks, dim]));
      launcher.run(
        'layer_norm_gradient',
        4 * size,
        [
          [dx, size],
          [shares[0], chunks * dim],
          [shares[1], chunks * dim],
          [dy, size],
          [x, size],
          [weight, dim],
        ],
        [rows, dim, CHUNK, epsilon],
      );
      return [dx, ...shares.map((share) => sumMiddle(launcher, [dim], share, [1, chunks, dim]))];
    },
  }),
};
