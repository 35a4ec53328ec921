// One direction of an LSTM. A workgroup takes one row of the batch through all the steps, and its lanes share the units.
import type { GpuFused } from '../launcher.js';
import { matrixOf } from './matrix.js';
import { multiply } from './product.js';
import { ACTIVATIONS, isReal, maskBits } from './snippets.js';

const LANES = 128;

const overUnits = (statements: string): string =>
  `for (var unit = lane; unit < p.dim; unit += ${LANES}) { ${statements} }`;

/** A step keeps its input, forget, candidate and output gates, and then the cell that it began with. */
const KEPT = `
fn keptAt(row: u32, part: u32, unit: u32) -> u32 { return (5 * row + part) * p.dim + unit; }
fn gateAt(row: u32, gate: u32, unit: u32) -> u32 { return (4 * row + gate) * p.dim + unit; }
fn rowOf(group: u32, turn: u32) -> u32 { return group * p.steps + select(turn, p.steps - 1 - turn, p.reverse == 1); }`;

const FORWARD = `
  ${overUnits('let row = rowOf(group, 0); earlier[row * p.dim + unit] = 0; kept[keptAt(row, 4, unit)] = 0;')}
  for (var turn = 0u; turn < p.steps; turn++) {
    storageBarrier();
    let row = rowOf(group, turn);
    ${overUnits(`
      var sums = vec4f();
      for (var gate = 0u; gate < 4; gate++) { sums[gate] = gates[gateAt(row, gate, unit)]; }
      for (var k = 0u; k < p.dim; k++) {
        let at = unit * p.dim + k;
        let apart = p.dim * p.dim;
        sums += earlier[row * p.dim + k] * vec4f(weight[at], weight[at + apart], weight[at + 2 * apart], weight[at + 3 * apart]);
      }
      let opened = vec4f(sigmoidOf(sums.x).x, sigmoidOf(sums.y).x, tanhOf(sums.z).x, sigmoidOf(sums.w).x);
      for (var gate = 0u; gate < 4; gate++) { kept[keptAt(row, gate, unit)] = opened[gate]; }
      var cell = kept[keptAt(row, 4, unit)];
      var hidden = earlier[row * p.dim + unit];
      if (isReal(row)) { cell = opened.y * cell + opened.x * opened.z; hidden = opened.w * tanhOf(cell).x; }
      out[row * p.dim + unit] = select(0.0, hidden, isReal(row));
      if (turn + 1 < p.steps) {
        let next = rowOf(group, turn + 1);
        earlier[next * p.dim + unit] = hidden;
        kept[keptAt(next, 4, unit)] = cell;
      }`)}
  }`;

/** `carried` has the gradients of each unit's hidden state and cell. */
const BACKWARD = `
  ${overUnits('carried[group * p.dim + unit] = vec2f();')}
  for (var left = p.steps; left > 0; left--) {
    let row = rowOf(group, left - 1);
    ${overUnits(`
      var d = vec4f();
      if (isReal(row)) {
        var opened: vec4f;
        for (var gate = 0u; gate < 4; gate++) { opened[gate] = kept[keptAt(row, gate, unit)]; }
        let before = kept[keptAt(row, 4, unit)];
        let squashed = tanhOf(opened.y * before + opened.x * opened.z);
        let upstream = dy[row * p.dim + unit] + carried[group * p.dim + unit].x;
        let dCell = carried[group * p.dim + unit].y + upstream * opened.w * squashed.y;
        let slopes = vec4f(opened.xy * (1 - opened.xy), 1 - opened.z * opened.z, opened.w * (1 - opened.w));
        d = slopes * vec4f(dCell * opened.z, dCell * before, dCell * opened.x, upstream * squashed.x);
        carried[group * p.dim + unit] = vec2f(0, dCell * opened.y);
      }
      for (var gate = 0u; gate < 4; gate++) { dGates[gateAt(row, gate, unit)] = d[gate]; }`)}
    storageBarrier();
    ${overUnits(`
      var sum = 0.0;
      for (var k = 0u; k < 4 * p.dim; k++) { sum += dGates[4 * row * p.dim + k] * weight[k * p.dim + unit]; }
      carried[group * p.dim + unit].x += sum;`)}
  }`;

export const lstm: GpuFused<'VtgLstm'> = {
  name: 'VtgLstm',
  forward(launcher, { gates, weight }, attrs) {
    const [[batch, steps], [, dim], mask] = [gates.shape, weight.shape, maskBits(attrs.mask)];
    // The result, what each step keeps for its gradient, and the hidden state that it began with.
    const [out, kept, earlier] = [dim, 5 * dim, dim].map((width) => launcher.allocate([batch, steps, width]));
    launcher.run({
      name: 'LSTM',
      outputs: { out, kept, earlier },
      inputs: { gates, weight, mask },
      sizes: { steps, dim, reverse: Number(attrs.reverse) },
      count: steps && batch,
      lanes: LANES,
      declarations: ACTIVATIONS + isReal(mask) + KEPT,
      body: FORWARD,
    });
    return [out, kept, earlier];
  },
  backward: (launcher, { dy, weight, outputs: [, kept, earlier] }, attrs) => ({
    'gates weight'() {
      const [[batch, steps, dim], mask] = [earlier.shape, maskBits(attrs.mask)];
      const dGates = launcher.allocate([batch, steps, 4 * dim]);
      launcher.run({
        name: 'LSTM gradient',
        outputs: { dGates, carried: { memory: launcher.allocate([batch, dim, 2]), type: 'vec2f' } },
        inputs: { dy, kept, weight, mask },
        sizes: { steps, dim, reverse: Number(attrs.reverse) },
        count: batch,
        lanes: LANES,
        declarations: ACTIVATIONS + isReal(mask) + KEPT,
        body: BACKWARD,
      });
      return [
        dGates,
        multiply(launcher, weight.shape, { a: matrixOf(dGates), b: matrixOf(earlier), transposeA: true }),
      ];
    },
  }),
};
