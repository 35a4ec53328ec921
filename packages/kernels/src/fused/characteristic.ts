import { axesOf, wholeNumber } from '../runtime/launch.js';
import type { Fused } from './definition.js';

export const characteristic: Fused<'VtgCharacteristic'> = {
  name: 'VtgCharacteristic',
  forward(launcher, { x }, { knots, spacing }) {
    const [N, M] = axesOf('The samples', x, 2);
    const out = launcher.allocate([2, wholeNumber('The number of knots', knots, 1), M]);
    launcher.run(
      'characteristic',
      N * M * knots,
      [
        [out, 2 * knots * M],
        [x, N * M],
      ],
      [N, M, knots, spacing],
    );
    return out;
  },
  backward: (launcher, { dy, x }, { knots, spacing }) => ({
    x() {
      const [N, M] = x.shape;
      const dx = launcher.allocate([N, M]);
      launcher.run(
        'characteristic_gradient',
        N * M * knots,
        [
          [dx, N * M],
          [dy, 2 * knots * M],
          [x, N * M],
        ],
        [N, M, knots, spacing],
      );
      return dx;
    },
  }),
};
