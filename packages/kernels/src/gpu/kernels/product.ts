// The matrix product, on weights of any type, with what follows it in a linear layer.
import type { Activation } from '@vtg/core';
import type { Tensor } from '../../runtime/launch.js';
import { roundUp } from '../commands.js';
import type { GpuLauncher } from '../launcher.js';
import type { Program } from '../program.js';
import { sumRows } from './column-sums.js';
import { type Matrix, readerOf } from './matrix.js';
import { ACTIVATIONS, activated } from './snippets.js';

/** `activation(a b + bias) + residual`. */
export interface Product {
  readonly a: Matrix;
  readonly b: Matrix;
  readonly transposeA?: boolean;
  readonly transposeB?: boolean;
  readonly bias?: Tensor;
  readonly activation?: Activation;
  readonly residual?: Tensor;
}

/** About as many workgroups as a large GPU has processors. */
const BUSY_GROUPS = 128;

/** A sum is shared among workgroups only if each gets this many terms. */
const LEAST_SHARE = 256;

/** Up to this many rows, the time goes into reading the weight, and tiles would be mostly empty. */
const FEW_ROWS = 4;

const range = (length: number): number[] => Array.from({ length }, (_, at) => at);

/**
 * A workgroup of 16 × 16 threads makes a square tile of the result. Each thread keeps `quads` × `quads` blocks of 4 × 4
 * sums in registers. Slices of both factors pass through 16 KB of shared memory, which every device has. Half of the
 * threads fetch `a` and half `b`, one block each, and they do so a slice ahead of the arithmetic.
 */
function tileBody(quads: number, isDepthLast: readonly [a: boolean, b: boolean]): string {
  const [side, across, slice] = [64 * quads, 16 * quads, 32 / quads];
  const sums = range(quads).flatMap((i) =>
    range(quads).flatMap((j) => range(4).map((r) => ({ i, j, r, name: `sum${i}${j}${r}` }))),
  );
  // A block's place in its slice: its quad along the tile's side, and its quad along the depth.
  const [placeA, placeB] = isDepthLast.map((last) =>
    last ? `vec2u(slot / ${slice / 4}, slot % ${slice / 4})` : `vec2u(slot % ${across}, slot / ${across})`,
  );
  const [blockA, blockB] = ['a', 'b'].map((name, at) =>
    isDepthLast[at]
      ? `transpose(mat4x4f(${range(4).map((r) => `${name}Quad(edge + ${r}, deep)`)}))`
      : `mat4x4f(${range(4).map((r) => `${name}Quad(deep + ${r}, edge)`)})`,
  );
  const fetch = (depth: string): string =>
    `{ let deep = ${depth} + 4 * place.y; if (isA) { block = ${blockA}; } else { block = ${blockB}; } }`;
  return `
  let tilesAcross = (p.columns + ${side - 1}) / ${side};
  let tiles = tilesAcross * ((p.rows + ${side - 1}) / ${side});
  let share = group / tiles;
  let corner = vec2u(group % tiles / tilesAcross, group % tilesAcross) * ${side};
  let isA = lane < 128;
  let slot = lane % 128;
  let place = select(${placeB}, ${placeA}, isA);
  let edge = select(corner.y, corner.x, isA) + 4 * place.x;
  let home = select(512u, 0u, isA) + place.y * ${4 * across} + place.x;
  let end = min(p.depth, (share + 1) * p.shareDepth);
  ${sums.map(({ name }) => `var ${name} = vec4f();`).join(' ')}
  var block: mat4x4f;
  ${fetch('share * p.shareDepth')}
  for (var depth = share * p.shareDepth; depth < end; depth += ${slice}) {
    ${range(4)
      .map((r) => `slices[home + ${r * across}] = block[${r}];`)
      .join(' ')}
    workgroupBarrier();
    if (depth + ${slice} < end) ${fetch(`depth + ${slice}`)}
    for (var k = 0u; k < ${slice}; k++) {
      ${range(quads)
        .map((i) => `let a${i} = slices[k * ${across} + lane / 16 + ${16 * i}];`)
        .join(' ')}
      ${range(quads)
        .map((j) => `let b${j} = slices[k * ${across} + lane % 16 + ${512 + 16 * j}];`)
        .join(' ')}
      ${sums.map(({ i, j, r, name }) => `${name} += a${i}[${r}] * b${j};`).join(' ')}
    }
    workgroupBarrier();
  }
  let mine = corner + 4 * vec2u(lane / 16, lane % 16);
  ${sums.map(({ i, j, r, name }) => `emitQuad(share, mine.x + ${64 * i + r}, mine.y + ${64 * j}, ${name});`).join('\n')}`;
}

const TILE_DECLARATIONS = `
var<workgroup> slices: array<vec4f, 1024>;
fn emitQuad(share: u32, row: u32, column: u32, sums: vec4f) {
  for (var j = 0u; j < 4; j++) { emit(share, row, column + j, sums[j]); }
}`;

const tileBodies = new Map<string, string>();

function cachedTileBody(quads: number, { transposeA = false, transposeB = false }: Product): string {
  const key = `${quads} ${transposeA} ${transposeB}`;
  const body = tileBodies.get(key) ?? tileBody(quads, [!transposeA, transposeB]);
  tileBodies.set(key, body);
  return body;
}

/** A workgroup makes 16 results of one row, each with 16 lanes. Neighbouring lanes read neighbouring words of `b`. */
function fewRowsBody({ dtype }: Matrix): string {
  const [result, turn] = dtype === 'int8' ? ['lane % 16', 'lane / 16'] : ['lane / 16', 'lane % 16'];
  return `
  let row = group % p.rows;
  let first = group / p.rows * 16;
  var sum = vec4f();
  for (var depth = 4 * (${turn}); depth < p.depth; depth += 64) { sum += aQuad(row, depth) * bQuad(first + ${result}, depth); }
  shares[(${turn}) * 16 + ${result}] = sum.x + sum.y + sum.z + sum.w;
  workgroupBarrier();
  if (lane < 16) {
    var total = 0.0;
    for (var other = 0u; other < 16; other++) { total += shares[other * 16 + lane]; }
    emit(0, row, first + lane, total);
  }`;
}

/** `emit` finishes and stores one sum. Of the shares of a sum, the first gets the bias and the residual. */
const emitOf = ({ bias, activation, residual }: Product): string => `
${activation ? ACTIVATIONS : ''}
fn emit(share: u32, row: u32, column: u32, sum: f32) {
  if (row >= p.rows || column >= p.columns) { return; }
  let at = (share * p.rows + row) * p.outWidth + p.outFirst + column;
  var value = sum;
  if (share == 0) {
    ${bias ? 'value += bias[p.outFirst + column];' : ''}
    ${activation ? `value = ${activated(activation, 'value')}.x;` : ''}
    ${residual ? 'value += residual[at];' : ''}
  }
  out[at] = value;
}`;

function sizesOf({ a, b, transposeA, transposeB }: Product): Record<'rows' | 'columns' | 'depth', number> {
  const [rows, depth] = transposeA ? [a.columns, a.rows] : [a.rows, a.columns];
  return { rows, depth, columns: transposeB ? b.rows : b.columns };
}

/** How the work is divided among workgroups. */
function planOf(
  product: Product,
  mayShare: boolean,
): Pick<Program, 'count' | 'body' | 'declarations'> & { shares: number } {
  const { rows, columns, depth } = sizesOf(product);
  if (rows <= FEW_ROWS && product.transposeB && !product.transposeA) {
    const declarations = 'var<workgroup> shares: array<f32, 256>;';
    return { count: rows * Math.ceil(columns / 16), shares: 1, declarations, body: fewRowsBody(product.b) };
  }
  const tilesOf = (side: number): number => Math.ceil(rows / side) * Math.ceil(columns / side);
  const quads = Math.min(rows, columns) > 64 && tilesOf(128) >= BUSY_GROUPS ? 2 : 1;
  const tiles = tilesOf(64 * quads);
  // A weight's gradient has few tiles and long sums, which would leave most of a GPU idle.
  const shares = mayShare ? Math.max(1, Math.floor(Math.min(BUSY_GROUPS / tiles, depth / LEAST_SHARE))) : 1;
  return { count: tiles * shares, shares, declarations: TILE_DECLARATIONS, body: cachedTileBody(quads, product) };
}

function launch(
  launcher: GpuLauncher,
  out: Tensor,
  product: Product,
  plan: ReturnType<typeof planOf>,
  { first, width }: NonNullable<Matrix['within']>,
): void {
  const [a, b] = [readerOf('a', product.a), readerOf('b', product.b)];
  const sizes = sizesOf(product);
  const shareDepth = roundUp(sizes.depth / plan.shares, 32);
  launcher.run({
    name: 'matrix product',
    outputs: { out },
    inputs: { a: a.operand, b: b.operand, bias: product.bias, residual: product.residual },
    sizes: { ...sizes, ...a.sizes, ...b.sizes, shareDepth, outFirst: first, outWidth: width },
    count: plan.count,
    lanes: 256,
    declarations: a.declarations + b.declarations + emitOf(product) + plan.declarations,
    body: plan.body,
  });
}

/** The product as a new tensor of `shape`. */
export function multiply(launcher: GpuLauncher, shape: number[], product: Product): Tensor {
  const plan = planOf(product, !product.activation);
  const out = launcher.allocate(plan.shares > 1 ? [plan.shares, ...shape] : shape);
  launch(launcher, out, product, plan, { first: 0, width: sizesOf(product).columns });
  return plan.shares > 1 ? sumRows(launcher, shape, out) : out;
}

/** Fills the columns of `out` from `first` on. The bias and the residual are as wide as `out`. */
export function multiplyInto(launcher: GpuLauncher, out: Tensor, first: number, product: Product): void {
  launch(launcher, out, product, planOf(product, false), { first, width: out.shape[out.shape.length - 1] });
}
