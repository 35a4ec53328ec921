const GATHER = 'Use tf.gather, with batchDims for the indices of each row';
const SCATTER = 'Multiply by a tf.oneHot matrix of the indices, with tf.matMul';
const CONVOLUTION = 'Use conv1d or depthwiseConv1d of @vtg/core';

/** By tfjs's name for the kernel: the op that a user calls, and what to write in its place. */
const REPLACEMENTS: Readonly<Record<string, readonly [op: string, advice: string]>> = {
  _FusedMatMul: ['fused.matMul', 'Use linear of @vtg/core'],
  Cumprod: ['cumprod', 'For positive values, use tf.exp(tf.cumsum(tf.log(x)))'],
  DepthToSpace: ['depthToSpace', 'Use tf.reshape and tf.transpose'],
  Diag: ['diag', 'Use tf.mul(x, tf.eye(x.size))'],
  FlipLeftRight: ['image.flipLeftRight', 'Use tf.reverse'],
  GatherNd: ['gatherND', GATHER],
  MaxPoolWithArgmax: ['maxPoolWithArgmax', 'Use poolBlocks or spanMax of @vtg/core'],
  ScatterNd: ['scatterND', SCATTER],
  SparseToDense: ['sparseToDense', SCATTER],
  TensorScatterUpdate: ['tensorScatterUpdate', 'Use tf.where'],
  TopK: ['topk', 'Use tf.gather(x, stopGradient(x, (x) => tf.topk(x, k).indices), -1, x.rank - 1)'],
};

/** The same, for the ops whose gradient fails only for some arguments or on some backends. */
const PARTIAL: typeof REPLACEMENTS = {
  BatchMatMul: ['matMul', 'Call useFastBackend() of @vtg/kernels first, or use linear of @vtg/core'],
  Conv2D: ['conv1d or tf.conv2d', CONVOLUTION],
  Cumsum: ['cumsum', 'Move its axis to the end with tf.transpose'],
  DepthwiseConv2dNative: ['depthwiseConv2d', CONVOLUTION],
  Tile: ['tile', 'Reshape its input to at most 4 axes, or let tf.add or tf.mul broadcast it'],
};

/** The ops that `@vtg/kernels` gives a gradient. */
const CORRECTED: Readonly<Record<string, string>> = {
  Einsum: 'einsum',
  GatherV2: 'gather',
  Maximum: 'maximum',
  Minimum: 'minimum',
  SquaredDifference: 'squaredDifference',
  StridedSlice: 'stridedSlice',
};

/** The kernels that have no gradient on any backend, but have a replacement. */
export const WITHOUT_GRADIENT: readonly string[] = /* @__PURE__ */ Object.keys(REPLACEMENTS);

/** The error for a kernel that has no gradient, or none that works here. It says what to use. */
export function missingGradient(kernelName: string, cause?: unknown): Error {
  const reason = cause instanceof Error ? ` here (${cause.message.replace(/\.$/, '')})` : '';
  const [op, advice] = REPLACEMENTS[kernelName] ?? PARTIAL[kernelName] ?? [CORRECTED[kernelName]];
  const remedy =
    advice ??
    (op
      ? 'Call useFastBackend(), useWebGpu() or useCpuBackend() of @vtg/kernels first'
      : 'If its result is a constant, compute it inside stopGradient');
  return new TypeError(`${op ? `tf.${op}` : kernelName} has no gradient${reason}. ${remedy}.`, { cause });
}

/** Whether tfjs's gradient of a kernel is known to fail in some cases. */
export const hasPartialGradient = (kernelName: string): boolean => kernelName in PARTIAL || kernelName in CORRECTED;
