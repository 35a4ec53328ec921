import { type Launcher, sizeOf, type Tensor, wholeNumber } from '../runtime/launch.js';

/** `MAX_RANK` in `c/strided.c`. */
const MAX_RANK = 16;

/** A way to read a tensor under another shape: an index lies at `offset + Σ index · strides`. */
export interface View {
  readonly tensor: Tensor;
  readonly strides: readonly number[];
  readonly offset: number;
}

/** The block of `tensor` that starts at `begin`. */
export function viewOf(tensor: Tensor, begin: readonly number[] = [], shape = tensor.shape): View {
  const strides = new Array<number>(shape.length);
  let offset = 0;
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--]) {
    strides[axis] = stride;
    offset += stride * (begin[axis] ?? 0);
  }
  return { tensor, strides, offset };
}

/** `tensor` repeated along its missing axes and those of size 1, up to `rank` axes. */
export function broadcastView(tensor: Tensor, rank: number): View {
  const own = viewOf(tensor).strides.map((stride, axis) => (tensor.shape[axis] === 1 ? 0 : stride));
  return { tensor, strides: [...new Array<number>(rank - own.length).fill(0), ...own], offset: 0 };
}

function expectInside(shape: readonly number[], { tensor, strides, offset }: View): void {
  const last = sizeOf(tensor.shape) - 1;
  let end = wholeNumber("A view's start", offset, 0, last);
  for (let axis = 0; axis < shape.length; axis++) {
    end += (wholeNumber("A view's size", shape[axis], 1) - 1) * wholeNumber("A view's stride", strides[axis], 0);
  }
  wholeNumber("A view's end", end, 0, last);
}

/** The arguments of `start_walk` in C. Axes that both views cross without a jump are merged, to give long runs. */
export function walkNumbers(shape: readonly number[], a: View, b: View): number[] {
  expectInside(shape, a);
  expectInside(shape, b);
  const axes: number[] = []; // The size and both strides of each.
  shape.forEach((size, axis) => {
    if (size === 1) return;
    const [left, right, at] = [a.strides[axis], b.strides[axis], axes.length - 3];
    if (at >= 0 && axes[at + 1] === size * left && axes[at + 2] === size * right) {
      axes.splice(at, 3, axes[at] * size, left, right);
    } else axes.push(size, left, right);
  });
  if (axes.length === 0) axes.push(1, 0, 0);
  return [a.offset, b.offset, wholeNumber('The number of axes', axes.length / 3, 1, MAX_RANK), ...axes];
}

export function copyView(launcher: Launcher, shape: readonly number[], to: View, from: View): Tensor {
  const size = sizeOf(shape);
  const operands = [to, from].map(({ tensor }) => [tensor, sizeOf(tensor.shape)] as const);
  if (size > 0) launcher.run('copy', size, operands, walkNumbers(shape, to, from));
  return to.tensor;
}
