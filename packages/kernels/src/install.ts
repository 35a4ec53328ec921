import * as tf from '@tensorflow/tfjs';
import { VtgError } from '@vtg/metrics';
import { attention } from './fused/attention.js';
import { characteristic } from './fused/characteristic.js';
import { depthwiseConv1d } from './fused/convolution.js';
import { activation, dropout, gatedSilu } from './fused/elementwise.js';
import { embedding } from './fused/embedding.js';
import { layerNorm, rmsNorm } from './fused/layer-norm.js';
import { linear } from './fused/linear.js';
import { lstm } from './fused/lstm.js';
import { adamw, sumOfSquares } from './fused/optimizer.js';
import { registerFused } from './fused/register.js';
import { rotary } from './fused/rotary.js';
import { crossEntropy, softmax } from './fused/softmax.js';
import { spanMax } from './fused/span-max.js';
import { storedLinear, storedRows } from './fused/stored.js';
import { writeRows } from './fused/write-rows.js';
import { guardHeap, type Heap } from './runtime/heap.js';
import { defaultThreads, type Host, KERNEL_SETS, type KernelSet } from './runtime/host.js';
import { Launcher } from './runtime/launch.js';
import { hasRelaxedSimd } from './runtime/relaxed-simd.js';
import { type BackendOptions, startTfjsBackend } from './runtime/tfjs-backend.js';
import { WasmHost } from './runtime/wasm-host.js';
import { arithmetic } from './stock/arithmetic.js';
import { correctStockOps } from './stock/corrections.js';
import { movement } from './stock/movement.js';
import { registerReplacement } from './stock/register.js';
import type { Platform } from './threads/platform.js';

/** Options of {@link useFastBackend}. */
export interface FastBackendOptions {
  /** The kernels to use; it is an error if they cannot run here. Default: the fastest that can. */
  readonly kernels?: KernelSet;
  /**
   * The number of threads, from 1 to 64. Results do not depend on it. A page has more than one only if it is
   * cross-origin isolated. Default: one a core, up to 8.
   */
  readonly threads?: number;
  /**
   * In a browser, the URL of a folder that serves the `.wasm` files of `@tensorflow/tfjs-backend-wasm`. Default: a copy
   * in this package.
   */
  readonly wasmPath?: string;
}

/** What {@link useFastBackend} turned on. */
export interface FastBackend {
  readonly kernels: KernelSet;
  readonly threads: number;
  /** One line for a person. It says why, if the native kernels are not in use or threads could not be had. */
  readonly description: string;
}

/** The native kernels, or the reason why they cannot be had. */
export type NativeChoice = Host | string;

const FUSED = [
  ...[activation, adamw, attention, characteristic, crossEntropy, depthwiseConv1d, dropout],
  ...[embedding, gatedSilu, layerNorm, linear, lstm, rmsNorm, rotary, softmax, spanMax, sumOfSquares, writeRows],
  ...[storedLinear, storedRows],
];

interface Installed {
  readonly launcher: Launcher;
  readonly heap: Heap;
  readonly whyUnshared: string;
  /** Loaded at the first call that wants the wasm kernels. */
  wasmHost?: Promise<WasmHost>;
}

let installed: Promise<Installed> | undefined;

const loadWasmHost = (heap: Heap): Promise<WasmHost> => WasmHost.load(heap, hasRelaxedSimd());

async function installOnce(options: BackendOptions, native: NativeChoice): Promise<Installed> {
  const { backend, whyUnshared } = await startTfjsBackend(options);
  const heap = guardHeap(backend);
  const wasmHost = typeof native === 'string' ? loadWasmHost(heap) : undefined;
  const launcher = new Launcher(backend, heap, (await wasmHost) ?? (native as Host));
  registerFused('wasm', launcher, FUSED);
  for (const [name, kernel] of Object.entries({ ...movement, ...arithmetic })) {
    registerReplacement(launcher, name, kernel);
  }
  correctStockOps('wasm');
  return { launcher, heap, whyUnshared, wasmHost };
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

/** Gives the wasm kernels `threads` threads, or leaves them one and says why. */
async function startThreads(
  host: WasmHost,
  threads: number,
  platform: Platform,
  whyUnshared: string,
): Promise<string | undefined> {
  if (threads > 1 && !host.canHaveThreads) return platform.whyNoThreads ?? whyUnshared;
  return host.setThreads(threads, platform).then(
    () => undefined,
    (error: Error) => `the workers did not start (${error.message})`,
  );
}

function describe({ kernels, threads, label }: Host, reasons = ''): FastBackend {
  const build = kernels === 'wasm' ? label : `native ${label}`;
  return { kernels, threads, description: `${build} kernels on ${threads} thread${threads > 1 ? 's' : ''}${reasons}` };
}

/** Makes tfjs's wasm backend the active one, with our kernels on it. A later call may change which of them run. */
export async function install(
  options: FastBackendOptions,
  native: NativeChoice,
  platform: Platform,
): Promise<FastBackend> {
  if (typeof native === 'string' && (options.kernels ?? 'wasm') !== 'wasm') {
    throw new VtgError('SETUP', `useFastBackend: the ${options.kernels} kernels cannot run, because ${native}.`);
  }
  const shared = typeof native === 'string' && !platform.whyNoThreads;
  installed ??= installOnce({ wasmPath: options.wasmPath, shared }, native).catch((error: unknown) => {
    installed = undefined;
    throw error;
  });
  const state = await installed;
  let host = native as Host;
  let reasons = '';
  if (typeof native === 'string') {
    state.wasmHost ??= loadWasmHost(state.heap);
    const wasmHost = await state.wasmHost;
    const { threads = defaultThreads(platform.cores) } = options;
    const whyOneThread = await startThreads(wasmHost, threads, platform, state.whyUnshared);
    host = wasmHost;
    reasons = `, because ${native}${whyOneThread ? `; more threads cannot run, because ${whyOneThread}` : ''}`;
  }
  await tf.setBackend('wasm');
  state.launcher.host = host;
  Object.assign(tf.backend(), { weightMemory: state.launcher.weightMemory() });
  return describe(host, reasons);
}
