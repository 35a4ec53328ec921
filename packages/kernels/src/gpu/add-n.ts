import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';

/** The stock `addN` binds all its terms to one shader, which fails past the device's limit, often 7. This adds in groups. */
export function addInGroups(device: GPUDevice): void {
  const stock = tf.getKernel(tf.AddN, 'webgpu');
  const most = device.limits.maxStorageBuffersPerShaderStage - 1; // One is for the sum.
  const kernelFunc: tf.KernelFunc = (call) => {
    const add = (terms: tf.TensorInfo[]): tf.TensorInfo =>
      stock.kernelFunc({ ...call, inputs: terms as unknown as tf.NamedTensorInfoMap }) as tf.TensorInfo;
    const rest = Object.values(call.inputs) as tf.TensorInfo[];
    let sum = add(rest.splice(0, most));
    while (rest.length > 0) {
      const partial = sum;
      sum = add([partial, ...rest.splice(0, most - 1)]);
      (call.backend as WebGPUBackend).disposeData(partial.dataId);
    }
    return sum;
  };
  tf.unregisterKernel(tf.AddN, 'webgpu');
  tf.registerKernel({ ...stock, kernelFunc });
}
