import { axesOf, type Launcher, type Tensor, wholeNumber } from '../runtime/launch.js';
import type { Fused } from './definition.js';

function turn(launcher: Launcher, x: Tensor, turns: Tensor, direction: 1 | -1): Tensor {
  const [rows, width] = axesOf('The input', x, 2);
  const [, , half] = axesOf('The turns', turns, 3);
  const heads = wholeNumber('The number of heads', width / (2 * half), 1);
  const out = launcher.allocate(x.shape);
  launcher.run(
    'rotary',
    rows * width,
    [
      [out, rows * width],
      [x, rows * width],
      [turns, rows * 2 * half],
    ],
    [rows, heads, half, direction],
  );
  return out;
}

export const rotary: Fused<'VtgRotary', 'turns'> = {
  name: 'VtgRotary',
  forward: (launcher, { x, turns }) => turn(launcher, x, turns, 1),
  saves: ['turns'],
  backward: (launcher, { dy, turns }) => ({ x: () => turn(launcher, dy, turns, -1) }),
};
