import { asRows, type Launcher, type Tensor } from '../runtime/launch.js';
import { sumMiddle } from '../runtime/products.js';
import type { Fused } from './definition.js';

/** The gradients of weight and bias are summed over chunks of this many rows, whatever the number of threads. */
const CHUNK = 64;

/** Without a bias it is an RMS norm, which does not centre. */
function normalize(launcher: Launcher, x: Tensor, weight: Tensor, bias: Tensor | undefined, epsilon: number): Tensor {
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
}

/** The gradients of the input, the weight and, if it centres, the bias. */
function differentiate(
  launcher: Launcher,
  { dy, x, weight }: Record<'dy' | 'x' | 'weight', Tensor>,
  epsilon: number,
  centres: boolean,
): Tensor[] {
  const [rows, dim] = asRows(x);
  const [size, chunks] = [rows * dim, Math.ceil(rows / CHUNK)];
  const dx = launcher.allocate(x.shape);
  const shares = Array.from({ length: centres ? 2 : 1 }, () => launcher.allocate([chunks, dim]));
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
}

export const layerNorm: Fused<'VtgLayerNorm'> = {
  name: 'VtgLayerNorm',
  forward: (launcher, { x, weight, bias }, { epsilon }) => normalize(launcher, x, weight, bias, epsilon),
  backward: (launcher, saved, { epsilon }) => ({
    'x weight bias': () => differentiate(launcher, saved, epsilon, true),
  }),
};

export const rmsNorm: Fused<'VtgRmsNorm'> = {
  name: 'VtgRmsNorm',
  forward: (launcher, { x, weight }, { epsilon }) => normalize(launcher, x, weight, undefined, epsilon),
  backward: (launcher, saved, { epsilon }) => ({ 'x weight': () => differentiate(launcher, saved, epsilon, false) }),
};
