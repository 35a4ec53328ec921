import { type Launcher, sizeOf, type Tensor } from './launch.js';

/** `[rows, depth] · [depth, columns]`; a transposed factor is stored the other way round. */
export interface Product {
  readonly rows: number;
  readonly columns: number;
  readonly depth: number;
  readonly transposeA?: boolean;
  readonly transposeB?: boolean;
  readonly bias?: Tensor;
  /** The batch axes of `a` and of `b`, equal in number. An axis of size 1 is broadcast. */
  readonly batches?: readonly [readonly number[], readonly number[]];
}

/** For each product of a broadcast batch, which matrix of `a` and which of `b` it takes. */
function pairUp(a: readonly number[], b: readonly number[]): number[][] {
  let pairs = [[0, 0]];
  a.forEach((left, axis) => {
    const right = b[axis];
    const length = left === 1 ? right : left;
    pairs = pairs.flatMap(([i, j]) =>
      Array.from({ length }, (_, k) => [i * left + (k % left), j * right + (k % right)]),
    );
  });
  return pairs;
}

export function multiply(launcher: Launcher, shape: number[], a: Tensor, b: Tensor, product: Product): Tensor {
  const { rows, columns, depth, transposeA = false, transposeB = false, bias, batches = [[], []] } = product;
  const pairs = batches[0].some((size, axis) => size !== batches[1][axis]) ? pairUp(...batches) : undefined;
  const count = pairs?.length ?? sizeOf(batches[0]);
  const out = launcher.allocate(shape);
  launcher.run(
    'matmul',
    (count * rows * columns * depth) / 16,
    [
      [out, count * rows * columns],
      [a, sizeOf(batches[0]) * rows * depth],
      [b, sizeOf(batches[1]) * depth * columns],
      [bias, columns],
      [pairs && Int32Array.from(pairs.flat()), 2 * count],
    ],
    [count, rows, columns, depth, Number(transposeA), Number(transposeB)],
  );
  return out;
}

/** Sums `x`, seen as `[outer, count, inner]`, over its middle axis. */
export function sumMiddle(launcher: Launcher, shape: number[], x: Tensor, sizes: [number, number, number]): Tensor {
  const [outer, , inner] = sizes;
  const out = launcher.allocate(shape);
  launcher.run(
    'sum',
    sizeOf(sizes) / 2,
    [
      [out, outer * inner],
      [x, sizeOf(sizes)],
    ],
    sizes,
  );
  return out;
}
