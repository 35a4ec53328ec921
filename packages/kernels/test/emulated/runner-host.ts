import { execFileSync, spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Of `Outcome` in c/hosts/job.h. */
const DONE = 0;
const MALFORMED = 2;

/** The two ends of a pipe that blocks. A kernel's call is synchronous, and Node's own pipes are not. */
function openPipe() {
  const folder = mkdtempSync(join(tmpdir(), 'vtg-'));
  const path = join(folder, 'pipe');
  execFileSync('mkfifo', [path]);
  const both = openSync(path, 'r+'); // Or opening one end would wait for the other.
  const ends = { reader: openSync(path, 'r'), writer: openSync(path, 'w') };
  closeSync(both);
  rmSync(folder, { recursive: true });
  return ends;
}

/** Starts a program, which ends with this process, when its input does. */
function start([command, ...args]) {
  const [input, output] = [openPipe(), openPipe()];
  spawn(command, args, { stdio: [input.reader, output.writer, 'inherit'] }).unref();
  closeSync(input.reader);
  closeSync(output.writer);
  const receive = (bytes) => {
    for (let filled = 0; filled < bytes.length; ) {
      const count = readSync(output.reader, bytes.subarray(filled));
      if (count === 0) throw new Error(`${[command, ...args].join(' ')} has ended.`);
      filled += count;
    }
    return bytes;
  };
  return { send: (parts) => writeFileSync(input.writer, Buffer.concat(parts)), receive };
}

const doubles = (...numbers) => new Uint8Array(Float64Array.from(numbers).buffer);

/** The buffers of a call that lie in the heap. The runner judges the rest. */
function piecesOf(heap, description) {
  const pairs = Array.from({ length: description[2] }, (_, i) => description.subarray(4 + 2 * i, 6 + 2 * i));
  return pairs
    .filter(([offset, bytes]) => offset > 0 && bytes >= 0 && offset + bytes <= heap.length)
    .map(([offset, bytes]) => ({ offset, data: heap.subarray(offset, offset + bytes) }));
}

/** A host for each build that runner.c offers when `command` runs it. */
export function runnerHosts(command) {
  const { send, receive } = start(command);
  let listing = '\n';
  while (!listing.endsWith('\n\n')) listing += receive(Buffer.alloc(1));

  const run = (build, heap, description, outside = []) => {
    const pieces = piecesOf(heap, description);
    send([
      doubles(build, heap.length, description.length, ...description, outside.length),
      ...outside.flatMap((data) => [doubles(data.byteOffset % 4, data.length), data]),
      doubles(pieces.length),
      ...pieces.flatMap(({ offset, data }) => [doubles(offset, data.length), data]),
    ]);
    const [outcome] = new Float64Array(receive(doubles(0)).buffer);
    for (const { data } of pieces) receive(data);
    if (outcome === MALFORMED) throw new RangeError('The runner refused a call that is malformed or leaves the heap.');
    return outcome === DONE;
  };

  const lines = listing.split('\n').filter(Boolean);
  return lines.map((line, build) => {
    const [kernels, label] = line.split(',');
    const memory = { allocate: (bytes) => new Uint8Array(bytes), map: (path) => new Uint8Array(readFileSync(path)) };
    return { kernels, label, threads: 1, run: (...call) => run(build, ...call), ...memory };
  });
}

/** Each Arm build, on an emulated processor for which it must be the best. An instruction beyond that ends the runner. */
export function armHosts(runner) {
  return Object.entries({ 'cortex-a53': 'NEON', 'neoverse-n1': 'NEON dot-product' }).map(([cpu, label]) => {
    const best = runnerHosts(['qemu-aarch64', '-cpu', cpu, runner]).at(-1);
    if (best?.label !== label) throw new Error(`A ${cpu} must get the ${label} build, but got ${best?.label}.`);
    return best;
  });
}
