import { asRows, type Tensor } from '../../runtime/launch.js';
import type { GpuFused, GpuLauncher } from '../launcher.js';
import { sumRows, sumTerms } from './column-sums.js';
import { acrossLanes, lanesFor, overRow } from './snippets.js';

/** What both passes share: a workgroup for each row, which first finds its `mean` and its `scale`. */
function overRows(x: Tensor, epsilon: number, centres: boolean, rest: string) {
  const [count, length] = asRows(x);
  const lanes = lanesFor(length);
  const body = `
    let n = f32(p.length);
    ${centres ? `var sum = 0.0; ${overRow('sum += x[at];')} let mean = sumOfLanes(sum, lane) / n;` : 'let mean = 0.0;'}
    var squares = 0.0;
    ${overRow('let centred = x[at] - mean; squares += centred * centred;')}
    let scale = inverseSqrt(sumOfLanes(squares, lane) / n + p.epsilon);
    ${rest}`;
  return { count, lanes, sizes: { length }, floats: { epsilon }, declarations: acrossLanes(lanes), body };
}

/** Without a bias it is an RMS norm, which does not centre. */
function normalize(
  launcher: GpuLauncher,
  inputs: { x: Tensor; weight: Tensor; bias?: Tensor },
  epsilon: number,
): Tensor {
  const { x, weight, bias } = inputs;
  const out = launcher.allocate(x.shape);
  const rest = overRow(`out[at] = (x[at] - mean) * scale * weight[j]${bias ? ' + bias[j]' : ''};`);
  launcher.run({
    name: 'norm',
    outputs: { out },
    inputs: { x, weight, bias },
    ...overRows(x, epsilon, Boolean(bias), rest),
  });
  return out;
}

/** The gradients of the input, the weight and, if it centres, the bias. */
function differentiate(
  launcher: GpuLauncher,
  { dy, x, weight }: Record<'dy' | 'x' | 'weight', Tensor>,
  epsilon: number,
  centres: boolean,
): Tensor[] {
  const [rows] = asRows(x);
  const dx = launcher.allocate(x.shape);
  const statistics = { memory: launcher.allocate([rows, 2]), type: 'vec2f' };
  const rest = `
    var plain = 0.0;
    var aligned = 0.0;
    ${overRow('let upstream = dy[at] * weight[j]; plain += upstream; aligned += upstream * (x[at] - mean) * scale;')}
    let shift = ${centres ? 'sumOfLanes(plain, lane) / n' : '0.0'};
    let slope = sumOfLanes(aligned, lane) / n;
    ${overRow('dx[at] = scale * (dy[at] * weight[j] - shift - (x[at] - mean) * scale * slope);')}
    if (lane == 0) { statistics[group] = vec2f(mean, scale); }`;
  launcher.run({
    name: 'norm gradient',
    outputs: { dx, statistics },
    inputs: { dy, x, weight },
    ...overRows(x, epsilon, centres, rest),
  });
  const dWeight = sumTerms(launcher, weight.shape, rows, {
    name: 'norm weight gradient',
    inputs: { dy, x, statistics },
    declarations: `
      fn term(row: u32, column: u32) -> f32 {
        let at = row * p.columns + column;
        return dy[at] * (x[at] - statistics[row].x) * statistics[row].y;
      }`,
  });
  return centres ? [dx, dWeight, sumRows(launcher, weight.shape, dy)] : [dx, dWeight];
}

export const layerNorm: GpuFused<'VtgLayerNorm'> = {
  name: 'VtgLayerNorm',
  forward: (launcher, inputs, { epsilon }) => normalize(launcher, inputs, epsilon),
  backward: (launcher, saved, { epsilon }) => ({
    'x weight bias': () => differentiate(launcher, saved, epsilon, true),
  }),
};

export const rmsNorm: GpuFused<'VtgRmsNorm'> = {
  name: 'VtgRmsNorm',
  forward: (launcher, inputs, { epsilon }) => normalize(launcher, inputs, epsilon),
  backward: (launcher, saved, { epsilon }) => ({ 'x weight': () => differentiate(launcher, saved, epsilon, false) }),
};
