import type { FusedKernels } from '@vtg/core/internal';
import { sizeOf, type Tensor } from '../../runtime/launch.js';
import type { GpuFused, GpuLauncher } from '../launcher.js';
import type { Program } from '../program.js';
import { ACTIVATIONS, activated, drawNumbers, KEPT_SHARE } from './snippets.js';

/** A new tensor `out`, with one run of the body for each of its elements. */
export function elementwise(
  launcher: GpuLauncher,
  shape: number[],
  program: Omit<Program, 'outputs' | 'count'>,
): Tensor {
  const out = launcher.allocate(shape);
  launcher.run({ ...program, outputs: { out }, count: sizeOf(shape) });
  return out;
}

export const activation: GpuFused<'VtgActivation'> = {
  name: 'VtgActivation',
  forward: (launcher, { x }, { kind }) =>
    elementwise(launcher, x.shape, {
      name: kind,
      inputs: { x },
      declarations: ACTIVATIONS,
      body: `out[i] = ${activated(kind, 'x[i]')}.x;`,
    }),
  backward: (launcher, { dy, x }, { kind }) => ({
    x: () =>
      elementwise(launcher, x.shape, {
        name: `${kind} gradient`,
        inputs: { dy, x },
        declarations: ACTIVATIONS,
        body: `out[i] = dy[i] * ${activated(kind, 'x[i]')}.y;`,
      }),
  }),
};

export const gatedSilu: GpuFused<'VtgGatedSilu'> = {
  name: 'VtgGatedSilu',
  forward: (launcher, { gate, x }) =>
    elementwise(launcher, x.shape, {
      name: 'gated SiLU',
      inputs: { gate, x },
      declarations: ACTIVATIONS,
      body: 'out[i] = siluOf(gate[i]).x * x[i];',
    }),
  backward: (launcher, { dy, gate, x }) => ({
    'gate x'() {
      const [dGate, dx] = [launcher.allocate(x.shape), launcher.allocate(x.shape)];
      launcher.run({
        name: 'gated SiLU gradient',
        outputs: { dGate, dx },
        inputs: { dy, gate, x },
        count: sizeOf(x.shape),
        declarations: ACTIVATIONS,
        body: 'let silu = siluOf(gate[i]); dGate[i] = dy[i] * x[i] * silu.y; dx[i] = dy[i] * silu.x;',
      });
      return [dGate, dx];
    },
  }),
};

const drop = (launcher: GpuLauncher, draw: FusedKernels['VtgDropout']['attrs'], x: Tensor, residual?: Tensor): Tensor =>
  elementwise(launcher, x.shape, {
    name: 'dropout',
    inputs: { x, residual },
    ...drawNumbers(draw),
    declarations: KEPT_SHARE,
    body: `out[i] = x[i] * keptShare(i)${residual ? ' + residual[i]' : ''};`,
  });

export const dropout: GpuFused<'VtgDropout'> = {
  name: 'VtgDropout',
  forward: (launcher, { x, residual }, draw) => drop(launcher, draw, x, residual),
  backward: (launcher, { dy }, draw) => ({ x: () => drop(launcher, draw, dy), residual: () => launcher.alias(dy) }),
};

const rotate = (launcher: GpuLauncher, x: Tensor, table: Tensor, direction: 1 | -1): Tensor =>
  elementwise(launcher, x.shape, {
    name: 'rotary positions',
    inputs: { x, table },
    sizes: { width: x.shape[1], pairs: table.shape[2] },
    floats: { direction },
    body: `
      let angle = i / p.width * 2 * p.pairs + i % p.pairs;
      let isFirst = i / p.pairs % 2 == 0;
      let partner = x[select(i - p.pairs, i + p.pairs, isFirst)];
      out[i] = x[i] * table[angle] + select(partner, -partner, isFirst) * p.direction * table[angle + p.pairs];`,
  });

export const rotary: GpuFused<'VtgRotary'> = {
  name: 'VtgRotary',
  forward: (launcher, { x, table }) => rotate(launcher, x, table, 1),
  backward: (launcher, { dy, table }) => ({ x: () => rotate(launcher, dy, table, -1) }),
};

/** The one kernel that changes an input. It has no output. */
export const writeRows: GpuFused<'VtgWriteRows'> = {
  name: 'VtgWriteRows',
  forward(launcher, { buffer, rows }, { start }) {
    // Rows that are the whole buffer are in place already, and a shader may not read what it also writes.
    if (rows.dataId === buffer.dataId) return [];
    launcher.run({
      name: 'write rows',
      outputs: { out: buffer },
      inputs: { rows },
      sizes: { start: start * buffer.shape[1] },
      count: sizeOf(rows.shape),
      body: 'out[p.start + i] = rows[i];',
    });
    launcher.runtime.markChanged(buffer.dataId);
    return [];
  },
};
