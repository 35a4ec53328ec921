import { sizeOf, type Tensor } from '../../runtime/launch.js';
import type { GpuLauncher } from '../launcher.js';
import type { Program } from '../program.js';

/** A workgroup sums this many columns, each with this many lanes. Eight floats are what a GPU fetches at once. */
const [COLUMNS, ROW_LANES] = [8, 32];

/** Up to this many rows, one thread sums a column. */
const FEW_ROWS = 64;

/** More rows than this are summed in two stages, in chunks of the second size. */
const [MANY_ROWS, CHUNK_ROWS] = [4096, 1024];

/** A matrix that is never stored. Its `declarations` define `term(row, column)`. */
export type Terms = Pick<Program, 'name' | 'inputs' | 'sizes' | 'floats' | 'declarations'>;

const IN_ONE_THREAD = `
  var sum = 0.0;
  for (var row = 0u; row < p.rows; row++) { sum += term(row, i); }
  sums[i] = sum;`;

const IN_LANES = `
  let across = (p.columns + ${COLUMNS - 1}) / ${COLUMNS};
  let chunk = group / across;
  let column = group % across * ${COLUMNS} + lane % ${COLUMNS};
  var sum = 0.0;
  if (column < p.columns) {
    let end = min(p.rows, (chunk + 1) * p.chunkRows);
    for (var row = chunk * p.chunkRows + lane / ${COLUMNS}; row < end; row += ${ROW_LANES}) { sum += term(row, column); }
  }
  shares[lane] = sum;
  workgroupBarrier();
  if (lane < ${COLUMNS} && column < p.columns) {
    for (var other = 1u; other < ${ROW_LANES}; other++) { sum += shares[lane + other * ${COLUMNS}]; }
    sums[chunk * p.columns + column] = sum;
  }`;

/** The sum of each column, in a fixed order. The result has `shape`, whose size is the number of columns. */
export function sumTerms(launcher: GpuLauncher, shape: number[], rows: number, terms: Terms): Tensor {
  const columns = sizeOf(shape);
  const chunks = rows > MANY_ROWS ? Math.ceil(rows / CHUNK_ROWS) : 1;
  const sums = launcher.allocate(chunks > 1 ? [chunks, columns] : shape);
  const sizes = { ...terms.sizes, rows, columns, chunkRows: chunks > 1 ? CHUNK_ROWS : rows };
  const common = { ...terms, outputs: { sums }, sizes };
  if (rows <= FEW_ROWS) launcher.run({ ...common, count: columns, body: IN_ONE_THREAD });
  else
    launcher.run({
      ...common,
      count: chunks * Math.ceil(columns / COLUMNS),
      lanes: COLUMNS * ROW_LANES,
      declarations: `${terms.declarations}\nvar<workgroup> shares: array<f32, ${COLUMNS * ROW_LANES}>;`,
      body: IN_LANES,
    });
  return chunks > 1 ? sumRows(launcher, shape, sums) : sums;
}

/** Sums `x` over its leading axes, which leaves `shape`. */
export const sumRows = (launcher: GpuLauncher, shape: number[], x: Tensor): Tensor =>
  sumTerms(launcher, shape, sizeOf(x.shape) / (sizeOf(shape) || 1), {
    name: 'sum of rows',
    inputs: { x },
    declarations: 'fn term(row: u32, column: u32) -> f32 { return x[row * p.columns + column]; }',
  });
