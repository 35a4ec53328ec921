import * as tf from '@tensorflow/tfjs';
import { BufferPool } from './buffer-pool.js';
import { ALIGNMENT, Commands, DISPATCHES_PER_SUBMISSION } from './commands.js';
import { Faults, webGpuFault } from './faults.js';
import { Reader } from './reader.js';
import type { DataId, TensorData, TfjsBackend } from './tfjs-internals.js';

const tensorUsage = (): number => GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
const bytesOf = (shape: number[]): number => 4 * tf.util.sizeFromShape(shape);
const valuesOf = (bytes: ArrayBuffer, { dtype }: TensorData): tf.backend_util.BackendValues =>
  tf.util.convertBackendValuesAndArrayBuffer(bytes, dtype) as tf.backend_util.BackendValues;
const megabytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20);

/** Takes over the memory, the submissions and the reads of tfjs's WebGPU backend, for its own kernels and for ours. */
export class Runtime {
  /** The size of the largest tensor. */
  readonly mostBytes: number;
  readonly commands: Commands;
  readonly faults: Faults;
  readonly pool: BufferPool;

  constructor(readonly backend: TfjsBackend) {
    const { device } = backend;
    // A read's buffer is a little larger than its tensor.
    this.mostBytes = Math.min(device.limits.maxBufferSize - ALIGNMENT, device.limits.maxStorageBufferBindingSize);
    if (backend.commandEncoder) {
      backend.endComputePassEncoder();
      backend.submitQueue();
    }
    this.faults = new Faults(device);
    this.commands = new Commands(backend);
    this.pool = new BufferPool(device, this.commands, this.mostBytes);
    this.replaceCommands();
    this.replaceMemory();
    this.replaceReads();
  }

  /** Where a tensor lies on the device. Values that are still on the host are sent first. */
  place(dataId: DataId): Required<GPUBufferBinding> {
    const data = this.backend.tensorMap.get(dataId);
    data.resource ??= this.bufferFor(data);
    return { buffer: data.resource as GPUBuffer, offset: data.offset ?? 0, size: bytesOf(data.shape) };
  }

  /** Forgets what the host has read of a tensor that a shader changes in place. */
  markChanged(dataId: DataId): void {
    const data = this.backend.tensorMap.get(dataId);
    if (data.resource) Object.assign(data, { values: null, changes: (data.changes ?? 0) + 1 });
  }

  /** A buffer of the pool that holds `values`. */
  upload(values: ArrayBufferView): GPUBuffer {
    const buffer = this.pool.acquireForUpload(values.byteLength, tensorUsage());
    // Dawn takes no view of shared memory, such as the heap of the wasm kernels.
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const plain = (bytes.buffer instanceof ArrayBuffer ? bytes : bytes.slice()) as Uint8Array<ArrayBuffer>;
    if (plain.length > 0) this.backend.device.queue.writeBuffer(buffer, 0, plain);
    return buffer;
  }

  private bufferFor(data: TensorData): GPUBuffer {
    const values = data.values as ArrayLike<number> | null | undefined;
    if (!values) return this.pool.acquireBuffer(bytesOf(data.shape), tensorUsage());
    data.values = null;
    const Words = data.dtype === 'float32' ? Float32Array : Int32Array;
    return this.upload(values instanceof Words ? values : new Words(values));
  }

  private replaceCommands(): void {
    const { backend, commands } = this;
    const { makeUniforms } = backend;
    tf.env().set('WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE', DISPATCHES_PER_SUBMISSION);
    backend.submitQueue = () => commands.submit();
    // tfjs lays out a kernel's uniforms and writes them to a buffer of their own. This stand-in stages them instead.
    let staged: GPUBufferBinding;
    const standIn = {
      bufferManager: { acquireBuffer: () => undefined },
      uniformPendingDisposal: { push: () => undefined },
      queue: {
        writeBuffer(_buffer: unknown, _offset: number, bytes: ArrayBuffer): void {
          [staged] = commands.stage([new Uint8Array(bytes)]);
        },
      },
    };
    backend.makeUniforms = (uniforms) => {
      makeUniforms.call(standIn, uniforms);
      return staged;
    };
  }

  private replaceMemory(): void {
    const { backend, commands } = this;
    const { write, move, releaseResource, tensorToBinding } = backend;
    backend.bufferManager = this.pool;
    backend.commandQueueOwnedIds = { add: () => undefined, has: () => false };
    backend.write = (values, shape, dtype) => {
      this.expectRoomFor(shape);
      return write.call(backend, values, shape, dtype);
    };
    backend.move = (dataId, values, shape, dtype, refCount) => {
      this.expectRoomFor(shape);
      move.call(backend, dataId, values, shape, dtype, refCount);
    };
    backend.uploadToGPU = (dataId) => void this.place(dataId);
    backend.tensorToBinding = (tensor) => {
      if (!(backend.tensorMap.get(tensor.dataId).resource instanceof GPUBuffer))
        return tensorToBinding.call(backend, tensor);
      const place = this.place(tensor.dataId);
      return { ...place, size: place.size || ALIGNMENT };
    };
    backend.releaseResource = (dataId) => {
      const { resource, external } = backend.tensorMap.get(dataId);
      // The host may refill a texture, or the app its own buffer, before the recorded commands have read it.
      if (resource && (external || !(resource instanceof GPUBuffer))) commands.submit();
      releaseResource.call(backend, dataId);
    };
  }

  private replaceReads(): void {
    const { backend, faults } = this;
    const { read, readSync, readToGPU } = backend;
    const reader = new Reader(this.commands, this.pool, faults);
    backend.read = async (dataId) => {
      const data = backend.tensorMap.has(dataId) ? backend.tensorMap.get(dataId) : undefined;
      if (!data?.resource || data.values) return read.call(backend, dataId);
      const { changes } = data;
      const bytes = await reader.read(this.place(dataId));
      const values = valuesOf(bytes, data);
      // As in tfjs, a tensor that has been read can then be read synchronously.
      if (data.changes === changes) data.values = values;
      return values;
    };
    backend.readSync = (dataId) => {
      const data = backend.tensorMap.get(dataId);
      if (!data.resource || data.values) return readSync.call(backend, dataId);
      const source = this.place(dataId);
      const copy = backend.makeTensorInfo([source.size / 4 + 1], 'int32');
      try {
        const fetch = (): ArrayBuffer => (readSync.call(backend, copy.dataId) as Int32Array<ArrayBuffer>).buffer;
        data.values = valuesOf(reader.readNow(source, this.place(copy.dataId).buffer, fetch), data);
      } finally {
        backend.disposeData(copy.dataId);
      }
      return data.values;
    };
    backend.readToGPU = (dataId) => {
      this.unshare(dataId);
      return readToGPU.call(backend, dataId);
    };
  }

  /** Gives a tensor a buffer of its own, since tfjs knows of no offsets. */
  private unshare(dataId: DataId): void {
    const data = this.backend.tensorMap.get(dataId);
    if (data.offset === undefined) return;
    const shared = this.place(dataId);
    const own = this.pool.acquireBuffer(shared.size, tensorUsage());
    this.commands.copy(shared, own, 0);
    this.pool.releaseBuffer(shared.buffer);
    Object.assign(data, { resource: own, offset: undefined });
  }

  /** The bare backend would give zeros. */
  private expectRoomFor(shape: number[]): void {
    const bytes = bytesOf(shape);
    if (bytes <= this.mostBytes) return;
    throw webGpuFault(
      'TOO_LARGE',
      `A [${shape.join(', ')}] tensor takes ${megabytes(bytes)} MB, and this WebGPU device allows ${megabytes(this.mostBytes)} MB. Use a smaller batch or fewer steps.`,
    );
  }
}
