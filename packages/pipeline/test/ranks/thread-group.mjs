// Ranks that are worker threads of one process, and sum through shared memory.

const SLOT_BYTES = 2 ** 22;
const PATIENCE_MS = 100_000;

export const sharedMemory = (size) => new SharedArrayBuffer(8 + size * SLOT_BYTES);

/** One rank's `RankGroup`. Each rank writes its values into its own slot, and then adds up all the slots. */
export function threadGroup(memory, rank, size) {
  const [ARRIVED, ROUND] = [0, 1];
  const counters = new Int32Array(memory, 0, 2);
  function barrier() {
    const round = Atomics.load(counters, ROUND);
    if (Atomics.add(counters, ARRIVED, 1) < size - 1) {
      while (Atomics.load(counters, ROUND) === round)
        if (Atomics.wait(counters, ROUND, round, PATIENCE_MS) === 'timed-out') throw new Error('A rank never came.');
      return;
    }
    Atomics.store(counters, ARRIVED, 0);
    Atomics.add(counters, ROUND, 1);
    Atomics.notify(counters, ROUND);
  }
  function allReduce(values) {
    const slot = (owner) => new values.constructor(memory, 8 + owner * SLOT_BYTES, values.length);
    slot(rank).set(values);
    barrier();
    values.fill(0);
    for (let owner = 0; owner < size; owner++) {
      const part = slot(owner);
      for (let at = 0; at < values.length; at++) values[at] += part[at];
    }
    barrier();
  }
  return { rank, size, allReduce };
}
