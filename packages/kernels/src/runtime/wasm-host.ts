/// <reference path="./wasm.d.ts" />
import { VtgError } from '@vtg/metrics';
import type { Platform } from '../threads/platform.js';
import { Pool } from '../threads/pool.js';
import { TASK_BYTES, type ThreadMemory } from '../threads/worker.js';
import type { Heap } from './heap.js';
import { DESCRIPTION_LENGTH, type Host, MOST_PARTS } from './host.js';
import { isShared, withSharedMemory } from './shared-memory.js';

/** No kernel recurses, and the largest frame is a few KB. */
const STACK_BYTES = 2 ** 16;

/** Each thread keeps this much scratch memory. A part that needs more borrows it for one call. */
const KEPT_SCRATCH_FLOATS = 2 ** 18;

const PAGE_BYTES = 2 ** 16;

/** The place in a description of its number of parts; see `c/call.h`. */
const HEAD_PARTS = 1;

/** The fields of a `Task` of `c/hosts/wasm.c`. */
const [DESCRIPTION, PART, SCRATCH, FLOATS] = [0, 1, 2, 3];

interface Exports {
  run(task: number, ownScratch: number): void;
  __stack_pointer: WebAssembly.Global;
}

/** A part that stopped for lack of scratch memory. */
interface Shortage {
  readonly part: number;
  readonly floats: number;
}

/** Runs the wasm kernels inside tfjs's own memory, so that tensors are never copied. */
export class WasmHost implements Host {
  readonly kernels = 'wasm';
  private readonly description: number;
  private readonly tasks: number;
  /** This thread's, and then each worker's. They are kept when the workers stop. */
  private readonly threadMemories: ThreadMemory[] = [];
  private pool: Pool | undefined;
  private resizing: Promise<unknown> = Promise.resolve();

  /** @param relaxed - Whether to load the build for engines with relaxed SIMD. */
  static async load(heap: Heap, relaxed: boolean): Promise<WasmHost> {
    const { memory } = heap.asm;
    if (!memory) {
      throw new VtgError(
        'SETUP',
        'tfjs has already loaded its threaded wasm build. Call useFastBackend() before any use of tfjs.',
      );
    }
    const { default: bytes } = await (relaxed ? import('./kernels-relaxed.wasm') : import('./kernels.wasm'));
    const { module, instance } = await WebAssembly.instantiate(
      isShared(memory) ? withSharedMemory(bytes, 'imported') : bytes,
      { env: { memory } },
    );
    const label = relaxed ? 'wasm relaxed SIMD' : 'wasm SIMD';
    return new WasmHost(label, heap, memory, module, instance.exports as unknown as Exports);
  }

  private constructor(
    readonly label: string,
    private readonly heap: Heap,
    private readonly memory: WebAssembly.Memory,
    private readonly module: WebAssembly.Module,
    private readonly exports: Exports,
  ) {
    this.description = heap._malloc(8 * DESCRIPTION_LENGTH);
    this.tasks = heap._malloc(MOST_PARTS * TASK_BYTES);
    exports.__stack_pointer.value = this.memoryOf(0).stackTop;
  }

  get threads(): number {
    return 1 + (this.pool?.workers ?? 0);
  }

  get canHaveThreads(): boolean {
    return isShared(this.memory);
  }

  /** Starts or stops workers. If they cannot start it rejects, and one thread remains. */
  setThreads(threads: number, platform: Platform): Promise<void> {
    const resize = async (): Promise<void> => {
      if (threads === this.threads) return;
      this.pool?.stop();
      if (threads === 1) return;
      const { module, memory, tasks } = this;
      const setups = Array.from({ length: threads - 1 }, (_, at) => ({
        module,
        memory,
        tasks,
        ...this.memoryOf(at + 1),
      }));
      this.pool = await Pool.start(platform, setups);
    };
    const resized = this.resizing.then(resize, resize);
    this.resizing = resized;
    return resized;
  }

  run(_: Uint8Array, description: Float64Array): boolean {
    const parts = description[HEAD_PARTS];
    if (parts > MOST_PARTS) throw new RangeError(`A call may have ${MOST_PARTS} parts, but has ${parts}.`);
    this.heap.HEAPF64.set(description, this.description / 8);
    for (let part = 0; part < parts; part++) this.writeTask(part, part, 0, KEPT_SCRATCH_FLOATS);
    const waiting = this.runTasks(parts);
    while (waiting.length > 0) if (!this.runOnLoans(waiting)) return false;
    return true;
  }

  /** Runs a `waiting` part on each thread that the heap has room for, so a call that fits on one thread fits on all. */
  private runOnLoans(waiting: Shortage[]): boolean {
    const loans: number[] = [];
    try {
      for (const { part, floats } of waiting.slice(0, this.threads)) {
        const loan = this.borrow(4 * floats);
        if (!loan) break;
        this.writeTask(loans.length, part, loan, floats);
        loans.push(loan);
      }
      if (loans.length > 0) waiting.splice(0, loans.length, ...this.runTasks(loans.length));
      return loans.length > 0;
    } finally {
      for (const loan of loans) this.heap._free(loan);
    }
  }

  private borrow(bytes: number): number | undefined {
    try {
      return this.heap._malloc(bytes);
    } catch {
      return undefined; // The caller reports it, with the kernel's name.
    }
  }

  private writeTask(task: number, part: number, scratch: number, floats: number): void {
    const [words, at] = [this.heap.HEAPU32, (this.tasks + task * TASK_BYTES) / 4];
    words[at + DESCRIPTION] = this.description;
    words[at + PART] = part;
    words[at + SCRATCH] = scratch;
    words[at + FLOATS] = floats;
  }

  private runTasks(count: number): Shortage[] {
    const { pool, heap } = this;
    if (count > 1 && pool?.workers) pool.run(count, heap.HEAPU8.length / PAGE_BYTES, this.runHere);
    else for (let task = 0; task < count; task++) this.runHere(task);
    const shortages: Shortage[] = [];
    for (let task = 0; task < count; task++) {
      const at = (this.tasks + task * TASK_BYTES) / 4;
      const floats = heap.HEAPU32[at + FLOATS];
      if (floats > 0) shortages.push({ part: heap.HEAPU32[at + PART], floats });
    }
    return shortages;
  }

  private readonly runHere = (task: number): void => {
    const { stackTop, scratch } = this.threadMemories[0];
    try {
      this.exports.run(this.tasks + task * TASK_BYTES, scratch);
    } catch (error) {
      this.exports.__stack_pointer.value = stackTop; // A trap leaves it where it was.
      throw error;
    }
  };

  private memoryOf(thread: number): ThreadMemory {
    if (!this.threadMemories[thread]) {
      // The stack grows down from where the scratch memory begins.
      const middle = this.heap._malloc(STACK_BYTES + 4 * KEPT_SCRATCH_FLOATS) + STACK_BYTES;
      this.threadMemories[thread] = { stackTop: middle, scratch: middle };
    }
    return this.threadMemories[thread];
  }
}
