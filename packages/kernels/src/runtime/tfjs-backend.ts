// Starts tfjs's wasm backend from its SIMD build, with a heap that our threads can share. tfjs's threaded build would
// not serve: it does not start in Node, and runs a pool of its own.
import * as tf from '@tensorflow/tfjs';
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import { VtgError } from '@vtg/metrics';
import { withSharedMemory } from './shared-memory.js';

type Runtime = BackendWasm['wasm'];

/** That of the factory which ours replaces. */
const PRIORITY = 2;

export interface BackendOptions {
  readonly wasmPath?: string;
  /**
   * Whether to try for a shared heap. Copies to and from one are slower, so only the wasm kernels get it. They do on one
   * thread too, since a later call may ask for more.
   */
  readonly shared: boolean;
}

export interface StartedBackend {
  readonly backend: BackendWasm;
  /** Why the heap is not shared, should it not be. */
  readonly whyUnshared: string;
}

async function readWasm(wasmPath: string | undefined): Promise<Uint8Array<ArrayBuffer>> {
  if (wasmPath === undefined) return (await import('./tfjs-wasm.js')).tfjsWasm;
  const url = wasmPath.replace(/\/?$/, '/tfjs-backend-wasm-simd.wasm');
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Does what `init` of tfjs's backend_wasm.ts does, which takes no bytes. */
async function loadRuntime(bytes: Uint8Array<ArrayBuffer>): Promise<Runtime> {
  const { default: create } = await import('@tensorflow/tfjs-backend-wasm/wasm-out/tfjs-backend-wasm.js');
  const runtime = await new Promise<Runtime>((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) =>
      WebAssembly.instantiate(bytes, imports)
        .then(({ instance }) => receive(instance))
        .catch(reject);
    create({ instantiateWasm }).then(resolve, reject);
  });
  const { asm } = runtime as unknown as { asm: Record<string, () => never> };
  runtime.tfjs = {
    init: asm.init,
    initWithThreadsCount: asm.init_with_threads_count,
    getThreadsCount: asm.get_threads_count,
    registerTensor: asm.register_tensor,
    disposeData: asm.dispose_data,
    dispose: asm.dispose,
  };
  return runtime;
}

/** Makes the wasm backend the active one. If the app has started it, it stays as it is, with its tensors. */
export async function startTfjsBackend({ wasmPath, shared }: BackendOptions): Promise<StartedBackend> {
  const { BackendWasm } = await import('@tensorflow/tfjs-backend-wasm');
  let whyUnshared = 'the backend was first started without shared memory';
  let failure: unknown;

  async function createBackend(): Promise<BackendWasm> {
    const bytes = await readWasm(wasmPath);
    try {
      if (shared) return new BackendWasm(await loadRuntime(withSharedMemory(bytes, 'defined')));
    } catch (error) {
      whyUnshared = `shared memory could not be reserved (${(error as Error).message})`;
    }
    return new BackendWasm(await loadRuntime(bytes));
  }

  if (!tf.engine().registry.wasm) {
    if (tf.findBackendFactory('wasm')) tf.removeBackend('wasm');
    // tfjs only logs what a factory throws.
    const keepFailure = (error: unknown): never => {
      failure = error;
      throw error;
    };
    tf.registerBackend('wasm', () => createBackend().catch(keepFailure), PRIORITY);
  }
  if (!(await tf.setBackend('wasm'))) {
    const cause = failure instanceof Error ? ` (${failure.message})` : '';
    throw new VtgError(
      'SETUP',
      `tfjs's wasm backend did not start${cause}. It needs WebAssembly with SIMD, and in a page with a Content Security Policy, 'wasm-unsafe-eval'.`,
      { cause: failure },
    );
  }
  return { backend: tf.backend() as BackendWasm, whyUnshared };
}
