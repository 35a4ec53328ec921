import type { WeightType } from '@vtg/core';
import { asRows, type Tensor } from '../../runtime/launch.js';
import type { Memory, Operand } from '../program.js';

/** A matrix as it lies in memory. The columns of an `int8` one are the rotated ones, in the order of its bytes. */
export interface Matrix {
  readonly memory: Memory;
  readonly rows: number;
  readonly columns: number;
  /** Default `f32`. */
  readonly dtype?: WeightType;
  /** For some columns of a wider matrix: the first of them, and its whole width. */
  readonly within?: { readonly first: number; readonly width: number };
}

export function matrixOf(tensor: Tensor): Matrix {
  const [rows, columns] = asRows(tensor);
  return { memory: tensor, rows, columns };
}

/** What a program needs to read a matrix. */
export interface MatrixReader {
  readonly operand: Operand;
  readonly sizes: Record<string, number>;
  readonly declarations: string;
}

/** The WGSL type of a matrix's array, and the statements that give the four values from `at` on. */
function fetchOf(name: string, dtype: WeightType, isAligned: boolean): [type: string, statements: string] {
  if (dtype === 'int8')
    return [
      'u32',
      `let head = row / 16 * (32 + 4 * p.${name}Columns) + row % 16;
      let levels = (vec4i(bitcast<i32>(${name}[head + 32 + 4 * column])) << vec4u(24, 16, 8, 0)) >> vec4u(24);
      return vec4f(levels) * bitcast<f32>(${name}[head]);`,
    ];
  if (isAligned && dtype === 'f32') return ['vec4f', `return ${name}[at / 4];`];
  if (isAligned) return ['vec2u', `return bitcast<vec4f>((${name}[at / 4].xxyy >> vec4u(0, 16, 0, 16)) << vec4u(16));`];
  const value = (at: string): string =>
    dtype === 'f32' ? `${name}[${at}]` : `bitcast<f32>((${name}[${at} / 2] >> (${at} % 2 * 16)) << 16)`;
  return [
    dtype === 'f32' ? 'f32' : 'u32',
    `let four = vec4f(${value('at')}, ${value('(at + 1)')}, ${value('(at + 2)')}, ${value('(at + 3)')});
    return select(vec4f(), four, column + vec4u(0, 1, 2, 3) < vec4u(p.${name}Columns));`,
  ];
}

/** Declares `${name}Quad(row, column)`: four values from a column that is a multiple of 4, with zeros past the edges. */
export function readerOf(name: string, { memory, rows, columns, dtype = 'f32', within }: Matrix): MatrixReader {
  const { first = 0, width = columns } = within ?? {};
  const [type, statements] = fetchOf(name, dtype, (first | width | columns) % 4 === 0);
  return {
    operand: { memory, type },
    sizes: { [`${name}Rows`]: rows, [`${name}Columns`]: columns, [`${name}First`]: first, [`${name}Width`]: width },
    declarations: `
fn ${name}Quad(row: u32, column: u32) -> vec4f {
  if (row >= p.${name}Rows || column >= p.${name}Columns) { return vec4f(); }
  let at = row * p.${name}Width + p.${name}First + column;
  ${statements}
}`,
  };
}
