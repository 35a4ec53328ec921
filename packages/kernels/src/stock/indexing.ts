// `gather` and `stridedSlice`, written in tfjs's own ops so that they serve any backend.
import * as tf from '@tensorflow/tfjs';

const { sizeFromShape } = tf.util;

/** The reverse of `gather`: adds each slice of `dy` to the place in `shape` that it was read from. */
function scatterBack(dy: tf.Tensor, indices: tf.Tensor, shape: number[], axis: number, batchDims = 0): tf.Tensor {
  if (dy.size === 0) return tf.zeros(shape);
  const [B, outer, inner] = [shape.slice(0, batchDims), shape.slice(batchDims, axis), shape.slice(axis + 1)].map(
    sizeFromShape,
  );
  const N = indices.size / B;
  const rows = Int32Array.from({ length: B * N }, (_, at) => Math.floor(at / N));
  const places = tf.concat([tf.tensor2d(rows, [B * N, 1], 'int32'), tf.reshape(indices, [B * N, 1])], 1);
  const slices = tf.transpose(tf.reshape(dy, [B, outer, N, inner]), [0, 2, 1, 3]);
  const sums = tf.scatterND(places, tf.reshape(slices, [B * N, outer * inner]), [B, shape[axis], outer * inner]);
  return tf.reshape(tf.transpose(tf.reshape(sums, [B, shape[axis], outer, inner]), [0, 2, 1, 3]), shape);
}

/** The `axis` and `batchDims` of a `gather`, counted from the start. */
function gatherAxes([x, indices]: readonly tf.Tensor[], attrs: unknown): [axis: number, batchDims: number] {
  const { axis, batchDims } = attrs as tf.GatherV2Attrs;
  return [tf.util.parseAxisParam(axis ?? 0, x.shape)[0], batchDims < 0 ? batchDims + indices.rank : batchDims];
}

/** A `gather` with `batchDims`, as one without. wasm's own reads the wrong indices for every row but the first. */
export function batchedGather([x, indices]: readonly tf.Tensor[], attrs: unknown): tf.Tensor {
  const [axis, batchDims] = gatherAxes([x, indices], attrs);
  const { batchSize, outerSize, dimSize, sliceSize, outputShape } =
    tf.backend_util.segment_util.collectGatherOpShapeInfo(x, indices, axis, batchDims);
  const given = indices.dataSync();
  const wrong = given.find((index) => index < 0 || index >= dimSize);
  if (wrong !== undefined) throw new RangeError(`gather: the index ${wrong} is not from 0 to ${dimSize - 1}.`);
  if (sizeFromShape(outputShape) === 0) return tf.zeros(outputShape, x.dtype);
  const N = given.length / batchSize;
  const rows = Int32Array.from({ length: batchSize * outerSize * N }, (_, at) => {
    const block = Math.floor(at / N);
    return block * dimSize + given[Math.floor(block / outerSize) * N + (at % N)];
  });
  return tf.reshape(tf.gather(tf.reshape(x, [-1, sliceSize]), tf.tensor1d(rows, 'int32')), outputShape);
}

/** tfjs's own needs a kernel that wasm lacks, and does not handle every `batchDims`. */
export const gatherGradient: tf.GradConfig = {
  kernelName: tf.GatherV2,
  inputsToSave: ['x', 'indices'],
  gradFunc: (dy, [x, indices], attrs) => ({
    x: () => scatterBack(dy as tf.Tensor, indices, x.shape, ...gatherAxes([x, indices], attrs)),
    indices: () => tf.zeros(indices.shape),
  }),
};

/** The positions that a strided slice reads along each axis of its input, and the shape of its result. */
function stridedPositions(shape: number[], attrs: unknown): { positions: number[][]; finalShape: number[] } {
  const given = attrs as tf.StridedSliceAttrs;
  const masks = [given.beginMask, given.endMask, given.ellipsisMask, given.newAxisMask, given.shrinkAxisMask] as const;
  const { begin, end, strides, finalShape } = tf.slice_util.sliceInfo(
    shape,
    given.begin,
    given.end,
    given.strides,
    ...masks,
  );
  const positions = shape.map((_, axis) => {
    const length = Math.max(Math.ceil((end[axis] - begin[axis]) / strides[axis]), 0);
    return Array.from({ length }, (_, at) => begin[axis] + at * strides[axis]);
  });
  return { positions, finalShape };
}

const isWhole = (positions: readonly number[], size: number): boolean =>
  positions.length === size && positions[0] === 0;

/** tfjs's own reads out of range when one axis is shrunk and another has a stride. */
export function stridedSlice([x]: readonly tf.Tensor[], attrs: unknown): tf.Tensor {
  const { positions, finalShape } = stridedPositions(x.shape, attrs);
  if (sizeFromShape(finalShape) === 0) return tf.zeros(finalShape, x.dtype);
  const picked = positions.reduce(
    (rest, read, axis) => (isWhole(read, x.shape[axis]) ? rest : tf.gather(rest, tf.tensor1d(read, 'int32'), axis)),
    x,
  );
  return tf.reshape(picked, finalShape);
}

export const stridedSliceGradient: tf.GradConfig = {
  kernelName: tf.StridedSlice,
  inputsToSave: ['x'],
  gradFunc: (dy, [{ shape }], attrs) => ({
    x() {
      const { positions } = stridedPositions(shape, attrs);
      const spread = (part: tf.Tensor, read: number[], axis: number): tf.Tensor => {
        if (isWhole(read, shape[axis])) return part;
        const wider = part.shape.map((size, at) => (at === axis ? shape[axis] : size));
        return scatterBack(part, tf.tensor1d(read, 'int32'), wider, axis);
      };
      const sizes = positions.map(({ length }) => length);
      return positions.reduce(spread, tf.reshape(dy as tf.Tensor, sizes));
    },
  }),
};
