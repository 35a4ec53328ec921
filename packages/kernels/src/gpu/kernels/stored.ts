import type { StoredWeight } from '@vtg/core';
import { asRows, type Tensor } from '../../runtime/launch.js';
import { roundUp } from '../commands.js';
import type { GpuFused, GpuLauncher } from '../launcher.js';
import { partsOf } from '../weight-memory.js';
import { sumRows } from './column-sums.js';
import { type Matrix, matrixOf, readerOf } from './matrix.js';
import { multiply, multiplyInto } from './product.js';

/** The columns of an int8 weight are rotated in blocks of this many. */
const BLOCK = 64;

const storedWidth = ({ shape, dtype }: StoredWeight): number =>
  dtype === 'int8' ? roundUp(shape[1], BLOCK) : shape[1];

/** A weight's parts, each with the number of its first row. */
const matricesOf = (launcher: GpuLauncher, weight: StoredWeight): (Matrix & { first: number })[] =>
  partsOf(launcher, weight).map((part) => ({ ...part, columns: storedWidth(weight), dtype: weight.dtype }));

/** Multiplies the 64 values in `words` by the Hadamard matrix. Value `b` of word `w` is column `w + 16 b`. */
const HADAMARD = `
  for (var stage = 0u; stage < 4; stage++) {
    for (var pair = 0u; pair < 8; pair++) {
      let low = ((pair >> stage) << (stage + 1)) + (pair & ((1u << stage) - 1));
      let high = low + (1u << stage);
      let difference = words[low] - words[high];
      words[low] += words[high];
      words[high] = difference;
    }
  }
  for (var w = 0u; w < 16; w++) {
    let once = words[w].xxzz + words[w].yyww * vec4f(1, -1, 1, -1);
    words[w] = once.xyxy + once.zwzw * vec4f(1, 1, -1, -1);
  }`;

const overBlock = (statement: string): string => `
  for (var w = 0u; w < 16; w++) {
    for (var b = 0u; b < 4; b++) {
      let column = i % p.blocks * ${BLOCK} + w + 16 * b;
      let at = i / p.blocks * p.width + column;
      if (column < p.width) { ${statement} }
    }
  }`;

const ROTATIONS = {
  there: `${overBlock('words[w][b] = plain[at];')} ${HADAMARD} for (var w = 0u; w < 16; w++) { rotated[16 * i + w] = words[w]; }`,
  back: `for (var w = 0u; w < 16; w++) { words[w] = rotated[16 * i + w]; } ${HADAMARD} ${overBlock('plain[at] = words[w][b];')}`,
};

/** Takes rows to the columns in which an int8 weight is stored, or back from them. Other types need nothing. */
function rotate(launcher: GpuLauncher, x: Tensor, weight: StoredWeight, way: keyof typeof ROTATIONS): Tensor {
  if (weight.dtype !== 'int8') return x;
  const [width, blocks] = [weight.shape[1], storedWidth(weight) / BLOCK];
  const out = launcher.allocate([...x.shape.slice(0, -1), way === 'there' ? BLOCK * blocks : width]);
  const plain = { plain: way === 'there' ? x : out };
  const rotated = { rotated: { memory: way === 'there' ? out : x, type: 'vec4f' } };
  launcher.run({
    name: 'Hadamard rotation',
    ...(way === 'there' ? { outputs: rotated, inputs: plain } : { outputs: plain, inputs: rotated }),
    sizes: { width, blocks },
    count: asRows(x)[0] * blocks,
    body: `var words: array<vec4f, 16>; ${ROTATIONS[way]}`,
  });
  return out;
}

export const storedLinear: GpuFused<'VtgStoredLinear'> = {
  name: 'VtgStoredLinear',
  forward(launcher, { x, bias, residual }, { weight, activation }) {
    const parts = matricesOf(launcher, weight);
    const shape = [...x.shape.slice(0, -1), weight.shape[0]];
    const product = { a: matrixOf(rotate(launcher, x, weight, 'there')), transposeB: true, bias, activation, residual };
    if (parts.length === 1) return multiply(launcher, shape, { ...product, b: parts[0] });
    const out = launcher.allocate(shape);
    for (const b of parts) multiplyInto(launcher, out, b.first, { ...product, b });
    return out;
  },
  backward(launcher, { dy }, { weight, activation }) {
    if (activation) throw new TypeError('A stored linear map has no gradient through its own activation.');
    const [width] = weight.shape;
    return {
      x() {
        const shape = [...dy.shape.slice(0, -1), storedWidth(weight)];
        let sum: Tensor | undefined;
        for (const b of matricesOf(launcher, weight)) {
          const a = { ...matrixOf(dy), columns: b.rows, within: { first: b.first, width } };
          sum = multiply(launcher, shape, { a, b, residual: sum });
        }
        return rotate(launcher, sum as Tensor, weight, 'back');
      },
      bias: () => sumRows(launcher, [width], dy),
      residual: () => launcher.alias(dy),
    };
  },
};

export const storedRows: GpuFused<'VtgStoredRows'> = {
  name: 'VtgStoredRows',
  forward(launcher, _, { weight, ids }) {
    const out = launcher.allocate([ids.length, storedWidth(weight)]);
    const quads = Math.ceil(storedWidth(weight) / 4);
    for (const part of matricesOf(launcher, weight)) {
      const { operand, sizes, declarations } = readerOf('table', part);
      launcher.run({
        name: 'stored rows',
        outputs: { out },
        inputs: { table: operand, ids: Uint32Array.from(ids) },
        sizes: { ...sizes, quads, first: part.first },
        count: ids.length * quads,
        declarations,
        body: `
          let row = ids[i / p.quads] - p.first; // A row of an earlier part wraps round.
          if (row >= p.tableRows) { return; }
          let column = i % p.quads * 4;
          let four = tableQuad(row, column);
          for (var j = 0u; j < min(4, p.tableColumns - column); j++) { out[i / p.quads * p.tableColumns + column + j] = four[j]; }`,
      });
    }
    return rotate(launcher, out, weight, 'back');
  },
};
