import type * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';

export type DataId = tf.TensorInfo['dataId'];
type Values = tf.backend_util.BackendValues;

/** What tfjs's backend knows of a tensor. */
export interface TensorData {
  readonly shape: number[];
  readonly dtype: tf.DataType;
  values?: Values | null;
  resource?: GPUBuffer | GPUTexture | GPUExternalTexture | null;
  /** Set for a buffer that the app owns. */
  readonly external?: boolean;
  /** Ours: where the tensor starts, in bytes, if it shares its buffer with others. */
  offset?: number;
  /** Ours: how often it has been changed in place. */
  changes?: number;
}

/** The members of tfjs's WebGPU backend that we use or replace. Many are private, which is why its version is pinned. */
export interface TfjsBackend
  extends Pick<
    WebGPUBackend,
    'device' | 'write' | 'move' | 'read' | 'readSync' | 'readToGPU' | 'makeTensorInfo' | 'incRef' | 'disposeData'
  > {
  readonly tensorMap: { get(dataId: DataId): TensorData; has(dataId: DataId): boolean };
  bufferManager: object;
  commandEncoder: GPUCommandEncoder | null;
  computePassEncoder: GPUComputePassEncoder | null;
  dispatchCountInPass: number;
  /** The tensors whose buffers it would keep until the next submission. */
  commandQueueOwnedIds: Pick<WeakSet<DataId>, 'has'> & { add(dataId: DataId): void };
  endComputePassEncoder(): void;
  submitQueue(): void;
  makeUniforms(uniforms: unknown): GPUBufferBinding;
  uploadToGPU(dataId: DataId): void;
  releaseResource(dataId: DataId): void;
  tensorToBinding(tensor: tf.TensorInfo): GPUBindingResource;
}
