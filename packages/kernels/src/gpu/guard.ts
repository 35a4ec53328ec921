import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { VtgError } from '@vtg/metrics';

/** tfjs keeps every freed buffer for a tensor of the very same size. With batches of many lengths that never ends. */
const MOST_IDLE_BYTES = 2 ** 29;

const ERROR_KINDS = ['validation', 'out-of-memory', 'internal'] as const;

/** The internals of tfjs's buffer pool that we use, which is why its version is pinned. */
interface Pool {
  freeBuffers: Map<string, GPUBuffer[]>;
  numFreeBuffers: number;
  numBytesAllocated: number;
  numBytesUsed: number;
  acquireBuffer(...request: [number, number, boolean?, boolean?]): GPUBuffer;
}

const megabytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20);

/** Gives the limit in bytes. */
function refuseLargeTensors(backend: WebGPUBackend): number {
  const { maxBufferSize, maxStorageBufferBindingSize } = backend.device.limits;
  const limit = Math.min(maxBufferSize, maxStorageBufferBindingSize);
  const check = (shape: number[]): void => {
    const bytes = 4 * tf.util.sizeFromShape(shape);
    if (bytes <= limit) return;
    throw new VtgError(
      'TOO_LARGE',
      `A [${shape.join(', ')}] tensor takes ${megabytes(bytes)} MB, and this WebGPU device allows ${megabytes(limit)} MB. Use a smaller batch or fewer steps.`,
    );
  };
  const { write, move } = backend;
  backend.write = (values, shape, dtype) => {
    check(shape);
    return write.call(backend, values, shape, dtype);
  };
  backend.move = (dataId, values, shape, dtype, refCount) => {
    check(shape);
    move.call(backend, dataId, values, shape, dtype, refCount);
  };
  return limit;
}

/** A device reports its faults only later, and drops the work that they touch. From then on, every read throws. */
function failReadsAfterFaults(backend: WebGPUBackend): void {
  const { device, read } = backend;
  const watch = (): void => {
    for (const kind of ERROR_KINDS) device.pushErrorScope(kind);
  };
  let fault: Promise<GPUError | null | undefined> = Promise.resolve(undefined);
  watch();
  backend.read = async (dataId) => {
    const values = await read.call(backend, dataId);
    fault = Promise.all([fault, ...ERROR_KINDS.map(() => device.popErrorScope())]).then((errors) =>
      errors.find(Boolean),
    );
    watch();
    const error = await fault;
    if (error)
      throw new VtgError(
        error instanceof GPUOutOfMemoryError ? 'TOO_LARGE' : 'SETUP',
        `The WebGPU device failed, so its results cannot be trusted: ${error.message}`,
      );
    return values;
  };
}

function boundIdleBuffers(pool: Pool): void {
  const { acquireBuffer } = pool;
  pool.acquireBuffer = (...request) => {
    if (pool.numBytesAllocated - pool.numBytesUsed > MOST_IDLE_BYTES) {
      for (const buffers of pool.freeBuffers.values()) for (const buffer of buffers.splice(0)) buffer.destroy();
      Object.assign(pool, { numFreeBuffers: 0, numBytesAllocated: pool.numBytesUsed });
    }
    return acquireBuffer.apply(pool, request);
  };
}

/** Makes the backend throw where it would give zeros, and gives the size in bytes of the largest tensor. */
export function guardDevice(backend: WebGPUBackend): number {
  failReadsAfterFaults(backend);
  boundIdleBuffers(backend.bufferManager as unknown as Pool);
  return refuseLargeTensors(backend);
}
