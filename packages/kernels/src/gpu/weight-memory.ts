import type { StoredWeight, WeightType } from '@vtg/core';
import { type HeldBytes, ON_A_GPU, PACKED_ROWS, packedBytes, type WeightMemory } from '@vtg/core/internal';
import { roundUp } from './commands.js';
import { webGpuFault } from './faults.js';
import type { GpuLauncher } from './launcher.js';
import type { Memory } from './program.js';
import type { Runtime } from './runtime.js';

/** Some whole rows of a stored weight, in the layout of core's `packing.ts`. */
export interface WeightPart<In extends Memory = Memory> {
  readonly first: number;
  readonly rows: number;
  readonly memory: In;
}

interface OnDevice extends HeldBytes {
  readonly runtime?: Runtime;
  readonly parts?: readonly WeightPart[];
}

/** Cuts a weight into parts of at most `mostBytes`, and lets `send` put each on the device. */
function split<In extends Memory>(
  bytes: Uint8Array,
  [rows, columns]: readonly [number, number],
  dtype: WeightType,
  mostBytes: number,
  send: (words: Uint8Array<ArrayBuffer>) => In,
): WeightPart<In>[] {
  const bytesBefore = (row: number): number => packedBytes([row, columns], dtype);
  const most = bytes.length <= mostBytes ? rows : PACKED_ROWS * Math.floor(mostBytes / bytesBefore(PACKED_ROWS));
  if (most === 0) throw webGpuFault('TOO_LARGE', `Rows of ${columns} weights are too long for this WebGPU device.`);
  return Array.from({ length: Math.ceil(rows / most) }, (_, at) => {
    const [first, end] = [at * most, Math.min(rows, (at + 1) * most)];
    let part = bytes.subarray(bytesBefore(first), bytesBefore(end));
    if (part.length % 4 !== 0) {
      const padded = new Uint8Array(roundUp(part.length, 4));
      padded.set(part);
      part = padded;
    }
    return { first, rows: end - first, memory: send(part as Uint8Array<ArrayBuffer>) };
  });
}

/** Apart from `hold`, so that its closure does not keep the host's bytes alive. */
const onDevice = (runtime: Runtime, parts: WeightPart<Required<GPUBufferBinding>>[]): OnDevice => ({
  runtime,
  parts,
  free() {
    runtime.commands.submit();
    for (const { memory } of parts) memory.buffer.destroy();
  },
});

/** Keeps stored weights on the device alone, as they are packed, in parts of at most `mostBytes`. */
export function weightMemoryOf(runtime: Runtime, mostBytes = runtime.mostBytes): WeightMemory {
  const { device } = runtime.backend;
  function send(words: Uint8Array<ArrayBuffer>): Required<GPUBufferBinding> {
    const size = words.length;
    const buffer = device.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, words);
    // Until a submission, the driver keeps a copy of all that was written.
    device.queue.submit([]);
    return { buffer, offset: 0, size };
  }
  return {
    allocate: (bytes) => new Uint8Array(bytes),
    hold: (bytes, shape, dtype) => onDevice(runtime, split(bytes, shape, dtype, mostBytes, send)),
  };
}

/** A weight's parts. One that was stored for the CPU is sent for this call alone. */
export function partsOf(launcher: GpuLauncher, { held, shape, dtype }: StoredWeight): readonly WeightPart[] {
  if (!held) throw new TypeError('StoredWeight: this weight has been disposed.');
  const { runtime, parts } = held as OnDevice;
  if (parts && runtime === launcher.runtime) return parts;
  if (!held.view) throw new TypeError(ON_A_GPU);
  return split(held.view(), shape, dtype, launcher.runtime.mostBytes, (words) => launcher.borrow(words));
}
