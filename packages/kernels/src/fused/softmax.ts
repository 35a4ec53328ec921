import type { FusedKernels } from '@vtg/core/internal';
import { asRows, axesOf, type Launcher, type Tensor } from '../runtime/launch.js';
import { type Fused, indexOperand, maskOperand } from './definition.js';

function overRows(
  launcher: Launcher,
  kernel: 'softmax' | 'softmax_gradient',
  inputs: Tensor[],
  { mask, log }: FusedKernels['VtgSoftmax']['attrs'],
): Tensor {
  const { shape } = inputs[0];
  const [rows, length] = asRows(inputs[0]);
  const batch = shape.length > 1 ? shape[0] : 1;
  const out = launcher.allocate(shape);
  const operands = [out, ...inputs].map((tensor) => [tensor, rows * length] as const);
  const numbers = [rows, length, batch && rows / batch, Number(log)];
  launcher.run(kernel, rows * (3 * length + 64), [...operands, maskOperand(mask, batch * length)], numbers);
  return out;
}

export const softmax: Fused<'VtgSoftmax'> = {
  name: 'VtgSoftmax',
  forward: (launcher, { x }, attrs) => overRows(launcher, 'softmax', [x], attrs),
  backward: (launcher, { dy, outputs }, attrs) => ({
    x: () => overRows(launcher, 'softmax_gradient', [dy, outputs[0]], attrs),
  }),
};

/** The loss of each row or, given `dy`, the gradient of the logits. */
function entropy(
  launcher: Launcher,
  logits: Tensor,
  { labels, mask }: FusedKernels['VtgCrossEntropy']['attrs'],
  dy?: Tensor,
): Tensor {
  const [rows, length] = axesOf('The logits', logits, 2);
  const size = rows * length;
  const out = launcher.allocate(dy ? logits.shape : [rows]);
  launcher.run(
    'cross_entropy',
    3 * size,
    [[out, dy ? size : rows], [logits, size], maskOperand(mask, size), [dy, rows], indexOperand(labels, rows, length)],
    [rows, length],
  );
  return out;
}

export const crossEntropy: Fused<'VtgCrossEntropy'> = {
  name: 'VtgCrossEntropy',
  forward: (launcher, { logits }, attrs) => entropy(launcher, logits, attrs),
  backward: (launcher, { dy, logits }, attrs) => ({ logits: () => entropy(launcher, logits, attrs, dy) }),
};
