import * as tf from '@tensorflow/tfjs';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import { VtgError } from '@vtg/metrics';
import { attention } from './fused/attention.js';
import { characteristic } from './fused/characteristic.js';
import { depthwiseConv1d } from './fused/convolution.js';
import type { Fused } from './fused/definition.js';
import { activation, dropout, gatedSilu } from './fused/elementwise.js';
import { embedding } from './fused/embedding.js';
import { layerNorm, rmsNorm } from './fused/layer-norm.js';
import { linear } from './fused/linear.js';
import { lstm } from './fused/lstm.js';
import { adamw, sumOfSquares } from './fused/optimizer.js';
import { registerBackward, registerFused } from './fused/register.js';
import { rotary } from './fused/rotary.js';
import { crossEntropy, softmax } from './fused/softmax.js';
import { spanMax } from './fused/span-max.js';
import { storedLinear, storedRows } from './fused/stored.js';
import { writeRows } from './fused/write-rows.js';
import { guardHeap } from './runtime/heap.js';
import { type Host, KERNEL_SETS, type KernelSet } from './runtime/host.js';
import { Launcher } from './runtime/launch.js';
import { loadWasmHost } from './runtime/wasm-host.js';
import { arithmetic } from './stock/arithmetic.js';
import { correctMatMulGradient } from './stock/mat-mul.js';
import { movement } from './stock/movement.js';
import { registerReplacement } from './stock/register.js';

/** Options of {@link useFastBackend}. */
export interface FastBackendOptions {
  /** The kernels to use; it is an error if they cannot run here. Default: the fastest that can. */
  readonly kernels?: KernelSet;
  /** The threads of the native kernels, from 1 to 64. Results do not depend on it. Default: one a core, up to 8. */
  readonly threads?: number;
  /**
   * In a browser, the URL of a folder that serves the `.wasm` files of `@tensorflow/tfjs-backend-wasm`. Default: a copy
   * in this package, which is loaded through a `blob:` URL.
   */
  readonly wasmPath?: string;
}

/** What {@link useFastBackend} turned on. */
export interface FastBackend {
  readonly kernels: KernelSet;
  readonly threads: number;
  /** One line for a person. It says why, if the native kernels are not in use. */
  readonly description: string;
}

/** The native kernels, or the reason why they cannot be had. */
export type NativeChoice = Host | string;

const FUSED = [
  ...[activation, adamw, attention, characteristic, crossEntropy, depthwiseConv1d, dropout],
  ...[embedding, gatedSilu, layerNorm, linear, lstm, rmsNorm, rotary, softmax, spanMax, sumOfSquares, writeRows],
  ...[storedLinear, storedRows],
];

let installed: Promise<{ launcher: Launcher; wasmHost: Host }> | undefined;

/** Gives the URL of tfjs's SIMD wasm file, where tfjs cannot find that by itself. */
type LocateWasm = () => Promise<string>;

async function installOnce(wasmPath: string | undefined, locate?: LocateWasm): NonNullable<typeof installed> {
  const { setWasmPaths } = await import('@tensorflow/tfjs-backend-wasm');
  if (wasmPath !== undefined) setWasmPaths(wasmPath.replace(/\/?$/, '/'));
  else if (locate) {
    // tfjs wants all three named. Our kernels run only beside the SIMD one.
    const url = await locate();
    setWasmPaths({
      'tfjs-backend-wasm.wasm': url,
      'tfjs-backend-wasm-simd.wasm': url,
      'tfjs-backend-wasm-threaded-simd.wasm': url,
    });
  }
  // The threaded build has shared memory, which our module cannot import.
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  if (!(await tf.setBackend('wasm'))) {
    throw new VtgError(
      'SETUP',
      "tfjs's wasm backend did not start. It needs WebAssembly with SIMD. If a page forbids blob: URLs, serve tfjs's .wasm files and pass `wasmPath`.",
    );
  }
  const backend = tf.backend() as BackendWasm;
  const heap = guardHeap(backend);
  const wasmHost = await loadWasmHost(heap);
  const launcher = new Launcher(backend, heap, wasmHost);
  registerBackward(launcher);
  for (const fused of FUSED) registerFused(launcher, fused as unknown as Fused<never>);
  for (const [name, kernel] of Object.entries({ ...movement, ...arithmetic })) {
    registerReplacement(launcher, name, kernel);
  }
  correctMatMulGradient();
  return { launcher, wasmHost };
}

export function checkOptions({ kernels, threads }: FastBackendOptions): void {
  if (kernels !== undefined && !Object.hasOwn(KERNEL_SETS, kernels)) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `useFastBackend: kernels must be wasm, avx2, avx512 or neon, but is ${JSON.stringify(kernels)}.`,
    );
  }
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1 && threads <= 64)) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `useFastBackend: threads must be a whole number from 1 to 64, but is ${threads}.`,
    );
  }
}

/** Makes tfjs's wasm backend the active one, with our kernels on it. A later call may change which of them run. */
export async function install(
  options: FastBackendOptions,
  native: NativeChoice,
  locate?: LocateWasm,
): Promise<FastBackend> {
  if (typeof native === 'string' && (options.kernels ?? 'wasm') !== 'wasm') {
    throw new VtgError('SETUP', `useFastBackend: the ${options.kernels} kernels cannot run, because ${native}.`);
  }
  installed ??= installOnce(options.wasmPath, locate).catch((error: unknown) => {
    installed = undefined;
    throw error;
  });
  const { launcher, wasmHost } = await installed;
  await tf.setBackend('wasm');
  launcher.host = typeof native === 'string' ? wasmHost : native;
  Object.assign(tf.backend(), { weightMemory: launcher.weightMemory() });
  const { kernels, threads } = launcher.host;
  const description =
    typeof native === 'string'
      ? `wasm SIMD kernels on 1 thread, because ${native}`
      : `native ${native.label} kernels on ${threads} thread${threads > 1 ? 's' : ''}`;
  return { kernels, threads, description };
}
