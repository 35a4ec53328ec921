import * as tf from '@tensorflow/tfjs';
import { VtgError } from '@vtg/metrics';
import { installOnWebGpu, launcherOf } from './gpu/install.js';

export { findWebGpuFault } from './gpu/faults.js';

/** What {@link useWebGpu} turned on. */
export interface WebGpu {
  /** One line for a person. It names the adapter, which may be a software one. */
  readonly description: string;
  /** A larger tensor is refused. A stored weight may be larger, since it is split. */
  readonly maxTensorBytes: number;
}

/** Options of {@link useWebGpu}. */
export interface WebGpuOptions {
  /** Whether a software adapter will do. One is far slower than the CPU's own kernels. Default true. */
  readonly software?: boolean;
}

/** Not every platform marks these as fallbacks. */
const SOFTWARE_ADAPTERS = /swiftshader|llvmpipe|lavapipe|software|basic render|\bwarp\b/i;

const isSoftware = ({ info }: GPUAdapter): boolean =>
  Boolean((info as { isFallbackAdapter?: boolean }).isFallbackAdapter) ||
  SOFTWARE_ADAPTERS.test([info.vendor, info.architecture, info.device, info.description].join(' '));

/** Has tfjs forget a backend whose device has failed, so that it asks for a new one. */
function dropFailedBackend(): void {
  if (!launcherOf(tf.engine().registry.webgpu)?.runtime.faults.first) return;
  const factory = tf.findBackendFactory('webgpu');
  tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', factory);
}

/** Makes tfjs's WebGPU backend the active one, with our kernels, on the page's `navigator.gpu`, or throws. */
export async function useWebGpu({ software = true }: WebGpuOptions = {}): Promise<WebGpu> {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new VtgError('SETUP', 'useWebGpu: there is no WebGPU adapter here.');
  const { vendor, architecture, device } = adapter.info;
  const name = [vendor, architecture, device].filter(Boolean).join(' ') || 'an unnamed adapter';
  if (!software && isSoftware(adapter))
    throw new VtgError('SETUP', `useWebGpu: the only WebGPU adapter here is a software one, ${name}.`);
  // Bundlers let a package be missing only where its import stands in a `try`.
  try {
    await import('@tensorflow/tfjs-backend-webgpu');
  } catch (cause) {
    throw new VtgError('SETUP', 'useWebGpu needs the package @tensorflow/tfjs-backend-webgpu@4.22.0.', { cause });
  }
  dropFailedBackend();
  if (!(await tf.setBackend('webgpu'))) throw new VtgError('SETUP', "useWebGpu: tfjs's WebGPU backend did not start.");
  return { description: `WebGPU on ${name}`, maxTensorBytes: installOnWebGpu().mostBytes };
}
