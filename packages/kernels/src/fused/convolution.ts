import type { FusedKernels } from '@vtg/core/internal';
import { axesOf, type Launcher, type Tensor, wholeNumber } from '../runtime/launch.js';
import { sumMiddle } from '../runtime/products.js';
import { type Fused, maskOperand } from './definition.js';

function convolve(
  launcher: Launcher,
  { x, weight, bias }: { x: Tensor; weight: Tensor; bias?: Tensor },
  { mask, dilation }: FusedKernels['VtgDepthwiseConv1d']['attrs'],
  backward: boolean,
): Tensor {
  const [B, T, D] = axesOf('The input', x, 3);
  const [, , K] = axesOf('The weight', weight, 3);
  wholeNumber('The dilation', dilation, 1, Math.floor(2 ** 30 / (K + 1)));
  const out = launcher.allocate(x.shape);
  launcher.run(
    'depthwise',
    (B * T * D * K) / 2,
    [[out, B * T * D], [x, B * T * D], [weight, D * K], [bias, D], maskOperand(mask, B * T)],
    [B, T, D, K, dilation, Number(backward)],
  );
  return out;
}

export const depthwiseConv1d: Fused<'VtgDepthwiseConv1d'> = {
  name: 'VtgDepthwiseConv1d',
  forward: (launcher, inputs, attrs) => convolve(launcher, inputs, attrs, false),
  backward(launcher, { dy, x, weight }, attrs) {
    const [B, T, D] = x.shape;
    const [, , K] = weight.shape;
    return {
      x: () => convolve(launcher, { x: dy, weight }, attrs, true),
      bias: () => sumMiddle(launcher, [D], dy, [1, B * T, D]),
      weight() {
        const shares = launcher.allocate([B, D, K]);
        launcher.run(
          'depthwise_weight_gradient',
          (B * T * D * K) / 2,
          [[shares, B * D * K], [dy, B * T * D], [x, B * T * D], maskOperand(attrs.mask, B * T)],
          [B, T, D, K, attrs.dilation],
        );
        return sumMiddle(launcher, weight.shape, shares, [1, B, D * K]);
      },
    };
  },
};
