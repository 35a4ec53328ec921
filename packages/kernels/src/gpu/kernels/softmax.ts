// Softmax over the real entries of each row, and the cross-entropy built on it.
import type { Mask } from '@vtg/core';
import { asRows, type Tensor } from '../../runtime/launch.js';
import type { GpuFused, GpuLauncher } from '../launcher.js';
import type { Program } from '../program.js';
import { acrossLanes, isReal, lanesFor, maskBits, overRow } from './snippets.js';

/** A loop over a row's entries, which knows whether each is `real`. Each row of the mask serves `repeats` rows. */
const overEntries = (statements: string): string =>
  overRow(`let real = isReal(group / p.repeats * p.length + j); ${statements}`);

/** Finds `top`, the largest real logit, and `total`, the sum of `e^(logit - top)`. */
const MEASURE_ROW = `
  var top = -3.4e38;
  ${overEntries('if (real) { top = max(top, x[at]); }')}
  top = maxOfLanes(top, lane);
  var total = 0.0;
  ${overEntries('if (real) { total += exp(x[at] - top); }')}
  total = sumOfLanes(total, lane);`;

/** A new tensor `out` of `shape`, with a workgroup for each row of the input `x`. */
function byRows(
  launcher: GpuLauncher,
  shape: number[],
  hiding: Mask | undefined,
  { name, inputs, body }: Pick<Program, 'name' | 'inputs' | 'body'> & { inputs: { x: Tensor } },
): Tensor {
  const [count, length] = asRows(inputs.x);
  const [out, mask, lanes] = [launcher.allocate(shape), maskBits(hiding), lanesFor(length)];
  const sizes = { length, repeats: hiding ? count / hiding.shape[0] : 1 };
  const declarations = acrossLanes(lanes) + isReal(mask);
  launcher.run({ name, outputs: { out }, inputs: { ...inputs, mask }, sizes, count, lanes, declarations, body });
  return out;
}

export const softmax: GpuFused<'VtgSoftmax'> = {
  name: 'VtgSoftmax',
  forward(launcher, { x }, { mask, log }) {
    const result = log
      ? 'select(-1e30, x[at] - top - log(total), real)'
      : 'select(0.0, exp(x[at] - top) / total, real)';
    const body = MEASURE_ROW + overEntries(`out[at] = ${result};`);
    return byRows(launcher, x.shape, mask, { name: 'softmax', inputs: { x }, body });
  },
  // Here `x` is the forward result.
  backward: (launcher, { dy, outputs: [x] }, { mask, log }) => ({
    x: () =>
      byRows(launcher, x.shape, mask, {
        name: 'softmax gradient',
        inputs: { x, dy },
        body: `
          var total = 0.0;
          ${overEntries(`if (real) { total += ${log ? 'dy[at]' : 'dy[at] * x[at]'}; }`)}
          total = sumOfLanes(total, lane);
          ${overEntries(`out[at] = select(0.0, ${log ? 'dy[at] - exp(x[at]) * total' : 'x[at] * (dy[at] - total)'}, real);`)}`,
      }),
  }),
};

export const crossEntropy: GpuFused<'VtgCrossEntropy'> = {
  name: 'VtgCrossEntropy',
  forward: (launcher, { logits }, { labels, mask }) =>
    byRows(launcher, [logits.shape[0]], mask, {
      name: 'cross-entropy',
      inputs: { x: logits, labels: Uint32Array.from(labels) },
      body: `${MEASURE_ROW} if (lane == 0) { out[group] = log(total) - (x[group * p.length + labels[group]] - top); }`,
    }),
  backward: (launcher, { dy, logits }, { labels, mask }) => ({
    logits: () =>
      byRows(launcher, logits.shape, mask, {
        name: 'cross-entropy gradient',
        inputs: { x: logits, dy, labels: Uint32Array.from(labels) },
        body: `${MEASURE_ROW}
          ${overEntries('out[at] = dy[group] * (select(0.0, exp(x[at] - top) / total, real) - f32(j == labels[group]));')}`,
      }),
  }),
};
