// The built package in processes of its own. Each must end by itself, with its workers still there.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { isNativeExpected } from '../../../test/native-expected.js';

const PROBE = JSON.stringify(new URL('threads-probe.mjs', import.meta.url));

/** A script that prints what `body` returns. It gets the packages by `load`, which is `import` or `require`. */
const script = (load, body) => `(async () => {
  const tf = await ${load}('@tensorflow/tfjs');
  const { linear } = await ${load}('@vtg/core');
  const { useFastBackend } = await ${load}('@vtg/kernels');
  const probe = async () => (await import(${PROBE})).probeThreads({ tf, linear, useFastBackend });
  console.log(JSON.stringify(await (async () => { ${body} })()));
})()`;

async function run(source, flags = []) {
  const options = { cwd: new URL('../../..', import.meta.url), timeout: 100_000 };
  return JSON.parse((await promisify(execFile)(process.execPath, [...flags, '-e', source], options)).stdout);
}

const inWorker = (source) => `new (require('node:worker_threads').Worker)(${JSON.stringify(source)}, { eval: true })`;

test.each([
  ['as ESM', script('import', 'return probe();'), ['--input-type=module']],
  ['as CommonJS, in a worker thread', inWorker(script('require', 'return probe();')), []],
  // A thread then goes by its own idea of the heap's size.
  ['where the engine checks every address', script('require', 'return probe();'), ['--wasm-enforce-bounds-checks']],
])('workers help, in a heap that grows, %s', async (_, source, flags) => {
  expect(await run(source, flags)).toMatchObject({ threads: 2, helped: 3, same: true, plain: true });
});

test('one thread remains if shared memory cannot be reserved', async () => {
  const body = `
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...args) => {
      const result = await instantiate(...args);
      if (result.instance.exports.memory?.buffer instanceof SharedArrayBuffer) throw new RangeError('Out of memory');
      return result;
    };
    return probe();`;
  const description = expect.stringMatching(/on 1 thread, .* shared memory could not be reserved \(Out of memory\)$/);
  expect(await run(script('require', body))).toMatchObject({ threads: 1, same: true, description });
});

test('a backend that the app started keeps its tensors, and has one thread', async () => {
  const body = `
    require('@tensorflow/tfjs-backend-wasm');
    await tf.setBackend('wasm');
    const x = tf.tensor([[1, 2]]);
    return { ...(await useFastBackend({ kernels: 'wasm', threads: 2 })), y: linear(x, x).arraySync() };`;
  const description = expect.stringContaining('first started without shared memory');
  expect(await run(script('require', body))).toMatchObject({ threads: 1, y: [[5]], description });
});

test.runIf(isNativeExpected())('the native kernels need no worker, shared heap or wasm kernels', async () => {
  const body = `
    const seen = { workers: 0, modules: 0 };
    process.on('worker', () => seen.workers++);
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = (...args) => (seen.modules++, instantiate(...args));
    await useFastBackend({ threads: 2 });
    await new Promise(setImmediate);
    return { ...seen, shared: tf.backend().wasm.HEAPU8.buffer instanceof SharedArrayBuffer };`;
  expect(await run(script('require', body))).toEqual({ workers: 0, modules: 1, shared: false });
});
