import type { FusedKernels } from '@vtg/core/internal';
import type { Tensor } from '../../runtime/launch.js';
import type { GpuFused } from '../launcher.js';
import { sumRows, sumTerms } from './column-sums.js';
import { elementwise } from './elementwise.js';
import { isReal, maskBits } from './snippets.js';

/** What the three programs share. A `row` is one step of one sequence. */
function layOut(x: Tensor, weight: Tensor, attrs: FusedKernels['VtgDepthwiseConv1d']['attrs']) {
  const [[, steps, dim], [, , taps], { dilation }] = [x.shape, weight.shape, attrs];
  const mask = maskBits(attrs.mask);
  const sizes = { steps, dim, taps, dilation, before: Math.floor(((taps - 1) * dilation) / 2) };
  // A step before the first wraps round to a large number.
  const declarations = `${isReal(mask)}
    fn shiftOf(tap: u32) -> u32 { return tap * p.dilation - p.before; }
    fn seen(row: u32, tap: u32, channel: u32) -> f32 {
      let source = row + shiftOf(tap);
      if (row % p.steps + shiftOf(tap) >= p.steps || !isReal(source)) { return 0; }
      return x[source * p.dim + channel];
    }`;
  return { mask, sizes, declarations };
}

export const depthwiseConv1d: GpuFused<'VtgDepthwiseConv1d'> = {
  name: 'VtgDepthwiseConv1d',
  forward(launcher, { x, weight, bias }, attrs) {
    const { mask, ...shared } = layOut(x, weight, attrs);
    return elementwise(launcher, x.shape, {
      name: 'depthwise convolution',
      inputs: { x, weight, bias, mask },
      ...shared,
      body: `
        let channel = i % p.dim;
        var sum = ${bias ? 'bias[channel]' : '0.0'};
        for (var tap = 0u; tap < p.taps; tap++) { sum += seen(i / p.dim, tap, channel) * weight[channel * p.taps + tap]; }
        out[i] = sum;`,
    });
  },
  backward(launcher, { dy, x, weight }, attrs) {
    const { mask, sizes, declarations } = layOut(x, weight, attrs);
    return {
      x: () =>
        elementwise(launcher, x.shape, {
          name: 'depthwise convolution gradient',
          inputs: { dy, x, weight, mask },
          sizes,
          declarations,
          body: `
            let row = i / p.dim;
            var sum = 0.0;
            for (var tap = 0u; tap < p.taps; tap++) {
              if (row % p.steps - shiftOf(tap) < p.steps) { sum += dy[i - shiftOf(tap) * p.dim] * weight[i % p.dim * p.taps + tap]; }
            }
            out[i] = select(0.0, sum, isReal(row));`,
        }),
      weight: () =>
        sumTerms(launcher, weight.shape, x.shape[0] * sizes.steps, {
          name: 'depthwise weight gradient',
          inputs: { dy, x, mask },
          sizes,
          declarations: `${declarations}
            fn term(row: u32, column: u32) -> f32 {
              return dy[row * p.dim + column / p.taps] * seen(row, column % p.taps, column / p.taps);
            }`,
        }),
      bias: () => sumRows(launcher, [sizes.dim], dy),
    };
  },
};
