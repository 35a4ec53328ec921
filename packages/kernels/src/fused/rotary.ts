import { axesOf, type Launcher, type Tensor, wholeNumber } from '../runtime/launch.js';
import type { Fused } from './definition.js';

function rotate(launcher: Launcher, x: Tensor, table: Tensor, direction: 1 | -1): Tensor {
  const [rows, width] = axesOf('The input', x, 2);
  const [, , half] = axesOf('The table', table, 3);
  const heads = wholeNumber('The number of heads', width / (2 * half), 1);
  const out = launcher.allocate(x.shape);
  launcher.run(
    'rotary',
    rows * width,
    [
      [out, rows * width],
      [x, rows * width],
      [table, rows * 2 * half],
    ],
    [rows, heads, half, direction],
  );
  return out;
}

export const rotary: Fused<'VtgRotary'> = {
  name: 'VtgRotary',
  forward: (launcher, { x, table }) => rotate(launcher, x, table, 1),
  backward: (launcher, { dy, table }) => ({ x: () => rotate(launcher, dy, table, -1) }),
};
