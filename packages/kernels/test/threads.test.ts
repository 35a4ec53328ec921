import { once } from 'node:events';
import * as tf from '@tensorflow/tfjs';
import { attention, gelu, gradients, layerNorm, linear, Rng } from '@vtg/core';
import { beforeEach, expect, test, vi } from 'vitest';
import { install } from '../src/install.js';
import { nodePlatform } from '../src/node/node-platform.js';
import { withSharedMemory } from '../src/runtime/shared-memory.js';
import { WasmHost } from '../src/runtime/wasm-host.js';
import { Pool } from '../src/threads/pool.js';
import { SLEEPERS, UNCLAIMED } from '../src/threads/worker.js';

const node = nodePlatform();
const use = (threads, platform = node) => install({ threads }, 'of the test', platform);
const runs = vi.spyOn(WasmHost.prototype, 'run');

/** Node, with one change to the workers' code. */
const altered = (from, to) => ({
  ...node,
  startWorker: (source, ...rest) => node.startWorker(source.replace(from, to), ...rest),
});

/** Runs `work`, and holds this thread back in each call until the workers have taken every other part. */
function onWorkers(work) {
  const { run } = Pool.prototype;
  const held = vi.spyOn(Pool.prototype, 'run').mockImplementation(function (count, pages, runHere) {
    run.call(this, count, pages, (task) => {
      while (Atomics.load(this.control, UNCLAIMED) > 0) Atomics.wait(this.control, UNCLAIMED, 1, 0.1);
      runHere(task);
    });
  });
  try {
    const result = work();
    expect(held).toHaveBeenCalled();
    return result;
  } finally {
    held.mockRestore();
  }
}

function random(shape, seed) {
  const rng = new Rng(seed);
  return tf.tensor(
    Float32Array.from({ length: tf.util.sizeFromShape(shape) }, () => rng.normal()),
    shape,
  );
}

const bitsOf = (tensor) => Buffer.from(tensor.dataSync().buffer).toString('base64');

/** The bits of a small block's gradients. */
const step = () =>
  tf.tidy(() => {
    const [x, weight, scale] = [[5, 211, 66], [66, 66], [66]].map(random);
    const loss = () => {
      const y = linear(layerNorm(x, scale, scale), weight);
      return tf.sum(gelu(attention({ query: y, key: x, value: y, heads: 3 })));
    };
    return Object.values(gradients(loss, { x, weight, scale }).gradients).map(bitsOf).join();
  });

/** Each part of this needs 5 MB of scratch memory, which is more than a thread keeps. */
const longAttention = (key) => tf.tidy(() => bitsOf(attention({ query: random([4, 8, 32], 1), key, value: key })));

beforeEach(() => use(1));

test('any number of threads gives the same bits', async () => {
  const alone = step();
  for (const threads of [2, 5, 3]) {
    expect(await use(threads)).toMatchObject({
      threads,
      description: expect.stringContaining(`on ${threads} threads`),
    });
    expect([step() === alone, onWorkers(step) === alone]).toEqual([true, true]);
  }
});

test('calls that overlap leave the number that was asked for last', async () => {
  const [, last] = await Promise.all([use(3), use(2)]);
  expect(last.threads).toBe(2);
});

test('idle workers sleep', async () => {
  await use(3);
  onWorkers(step);
  const { control } = runs.mock.contexts.at(-1).pool;
  await expect.poll(() => Atomics.load(control, SLEEPERS), { timeout: 30_000 }).toBe(2);
});

test('parts borrow scratch memory, take turns if it is scarce, and give it back', async () => {
  const key = random([4, 10_000, 32], 2);
  const alone = longAttention(key);
  await use(4);
  const { wasm } = tf.backend();
  const { _malloc: malloc, _free: free } = wasm;
  const loans = new Set();
  let [room, most] = [0, 0];
  wasm._free = (address) => {
    loans.delete(address);
    free(address);
  };
  wasm._malloc = (bytes) => {
    if (bytes < 2 ** 20) return malloc(bytes);
    if (loans.size === room) throw new Error('The heap is full.');
    const address = malloc(bytes);
    most = Math.max(most, loans.add(address).size);
    return address;
  };
  try {
    expect(() => longAttention(key)).toThrow(expect.objectContaining({ code: 'TOO_LARGE' }));
    for (room of [1, 3, 4]) {
      expect(onWorkers(() => longAttention(key)) === alone).toBe(true);
      expect([most, loans.size]).toEqual([room, 0]);
    }
  } finally {
    Object.assign(wasm, { _malloc: malloc, _free: free });
  }
});

test('a trap on every thread is an error, after which work goes on', async () => {
  const alone = step();
  await use(2);
  step();
  const host = runs.mock.contexts.at(-1);
  const x = random([256, 256], 3);
  tf.tidy(() => linear(x, x));
  const [heap, call] = runs.mock.lastCall;
  const OUTPUT = 4;
  const pastTheHeap = Float64Array.from(call).fill(2 ** 32 - 2 ** 20, OUTPUT, OUTPUT + 1);
  expect(() => onWorkers(() => host.run(heap, pastTheHeap))).toThrow('out of bounds');
  expect([host.threads, onWorkers(step) === alone]).toEqual([2, true]);
});

test("a trap on a worker alone is the caller's error", async () => {
  await use(2, altered('run(tasks + task', 'run(-64 + 0 * task'));
  expect(() => onWorkers(step)).toThrow('A wasm kernel trapped on a worker thread.');
});

test('a worker that dies at its work is an error, and then one thread goes on', async () => {
  const alone = step();
  await use(2, altered('run(tasks', 'process.exit(1), run(tasks'));
  // The minute of waiting passes at once.
  let time = 0;
  const fakes = [
    vi.spyOn(performance, 'now').mockImplementation(() => (time += 50)),
    vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out'),
  ];
  try {
    expect(() => onWorkers(step)).toThrow(
      expect.objectContaining({ code: 'SETUP', message: expect.stringContaining('ended in the middle') }),
    );
  } finally {
    for (const fake of fakes) fake.mockRestore();
  }
  expect(step() === alone).toBe(true);
  expect((await use(2)).threads).toBe(2);
  expect(onWorkers(step) === alone).toBe(true);
});

test('a worker that ends while idle loses nothing', async () => {
  const alone = step();
  const [[worker]] = await Promise.all([once(process, 'worker'), use(3)]);
  await worker.terminate();
  expect(step() === alone).toBe(true);
  expect(runs.mock.contexts.at(-1).threads).toBe(1);
  expect((await use(3)).threads).toBe(3);
});

test.each([
  ['throws', altered("port.postMessage('ready')", "throw new Error('no room')"), 'no room'],
  ['exits', altered("port.postMessage('ready')", 'process.exit(3)'), 'exit code 3'],
  ['is refused', { ...node, startWorker: () => expect.unreachable('not allowed') }, 'not allowed'],
])('one thread remains, and the description says why, if a worker %s at its start', async (_, platform, cause) => {
  const alone = step();
  const { threads, description } = await use(3, platform);
  expect(threads).toBe(1);
  expect(description).toMatch(new RegExp(`on 1 thread, .* because the workers did not start \\(.*${cause}`));
  expect(step() === alone).toBe(true);
});

test('only a module with one memory that has a maximum can be made shared', () => {
  const module = (...memory) => Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 5, memory.length, ...memory);
  expect(withSharedMemory(module(1, 1, 2, 9), 'defined')).toEqual(module(1, 3, 2, 9));
  expect(() => withSharedMemory(module(1, 0, 2), 'defined')).toThrow('no single defined memory');
  expect(() => withSharedMemory(module(1, 1, 2, 9), 'imported')).toThrow('no single imported memory');
});
