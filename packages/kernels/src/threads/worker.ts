// A worker's side of the pool, and what the two sides share.

/** The places in the pool's shared array. */
export const UNCLAIMED = 0;
export const UNFINISHED = 1;
export const SLEEPERS = 2;
export const TRAPPED = 3;
export const HEAP_PAGES = 4;
export const CONTROL_LENGTH = 5;

/** How long a thread with nothing to do spins before it sleeps. Kernels usually follow one another sooner. */
export const SPIN_MILLISECONDS = 0.3;

/** The size of a `Task` of `c/hosts/wasm.c`, padded to a cache line. */
export const TASK_BYTES = 64;

/** Addresses in the heap of what one thread alone uses. */
export interface ThreadMemory {
  readonly stackTop: number;
  readonly scratch: number;
}

/** The one message that a worker gets. */
export interface WorkerSetup extends ThreadMemory {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  /** The address of the first task. */
  readonly tasks: number;
  readonly control: Int32Array;
}

/** It is text, since a bundler may rewrite a function to call helpers that the worker would not have. */
export const WORKER_SOURCE = `(port) => {
  port.onmessage = ({ data: { module, memory, tasks, control, stackTop, scratch } }) => {
    const { run, __stack_pointer: stackPointer } = new WebAssembly.Instance(module, { env: { memory } }).exports;
    stackPointer.value = stackTop;
    let pages = 0;

    function runTask(task) {
      try {
        // An engine may tell this thread late that the heap has grown. Growing by nothing makes it look.
        if (control[${HEAP_PAGES}] > pages) pages = memory.grow(0);
        run(tasks + task * ${TASK_BYTES}, scratch);
      } catch {
        stackPointer.value = stackTop;
        Atomics.store(control, ${TRAPPED}, 1);
      }
      if (Atomics.sub(control, ${UNFINISHED}, 1) === 1) Atomics.notify(control, ${UNFINISHED});
    }

    function workUntilIdle() {
      for (let until = performance.now() + ${SPIN_MILLISECONDS}; ; ) {
        const left = Atomics.load(control, ${UNCLAIMED});
        if (left === 0) {
          if (performance.now() > until) return;
        } else if (Atomics.compareExchange(control, ${UNCLAIMED}, left, left - 1) === left) {
          runTask(left - 1);
          until = performance.now() + ${SPIN_MILLISECONDS};
        }
      }
    }

    port.postMessage('ready');
    for (;; workUntilIdle()) {
      Atomics.add(control, ${SLEEPERS}, 1);
      Atomics.wait(control, ${UNCLAIMED}, 0);
      Atomics.sub(control, ${SLEEPERS}, 1);
    }
  };
}`;
