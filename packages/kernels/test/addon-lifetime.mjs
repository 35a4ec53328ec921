// `node --expose-gc addon-lifetime.mjs ADDON`: the pool outlives the workers that loaded the addon, and a mapped file
// does not outlive its array. A fault here ends the process, so this is a program of its own.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { isMainThread, Worker } from 'node:worker_threads';

const script = fileURLToPath(import.meta.url);

function load() {
  const module = { exports: {} };
  process.dlopen(module, process.argv[2]);
  return module.exports;
}

/** Multiplies eight rows of ones by eight columns of twos, in four parts that each take scratch memory. */
function multiply({ builds, kernelNames }) {
  const matmul = kernelNames.split(' ').indexOf('matmul');
  const call = Float64Array.of(matmul, 4, 5, 6, ...[4, 256, -1, 256, -2, 256, 0, 0, 0, 0], ...[1, 8, 8, 8, 0, 0]);
  const factors = [1, 2].map((value) => new Uint8Array(new Float32Array(64).fill(value).buffer));
  for (const build of builds) {
    for (let round = 0; round < 50; round++) {
      const heap = new Float32Array(65);
      assert.ok(build.run(new Uint8Array(heap.buffer), call, factors));
      assert.deepEqual(heap.subarray(1), new Float32Array(64).fill(16));
    }
  }
}

async function checkUnmapping(addon) {
  const isMapped = () => readFileSync('/proc/self/maps', 'utf8').includes(script);
  assert.equal(Buffer.from(addon.map(Buffer.from(`${script}\0`), 2)).toString(), '//');
  if (process.platform !== 'linux') return;
  assert.ok(isMapped());
  for (let tries = 0; tries < 100 && isMapped(); tries++) await setTimeout(10, globalThis.gc());
  assert.ok(!isMapped());
}

if (isMainThread) {
  for (const together of [1, 2]) {
    const workers = Array.from({ length: together }, () => new Worker(script, { argv: [process.argv[2]] }));
    await Promise.all(workers.map((worker) => once(worker, 'exit')));
  }
  const addon = load();
  multiply(addon);
  await checkUnmapping(addon);
  console.log(addon.builds.map(({ label }) => label).join(', '));
} else multiply(load());
