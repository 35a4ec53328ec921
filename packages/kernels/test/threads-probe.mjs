// Watches the wasm threads from outside the package, in Node or in a browser.

/** Counts the parts of kernels that this thread runs itself. */
function countOwnParts() {
  const counter = { parts: 0 };
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const result = await instantiate(...args);
    const { exports } = result.instance;
    if (!exports.run) return result;
    const run = (...args) => {
      counter.parts++;
      exports.run(...args);
    };
    return { ...result, instance: { exports: { ...exports, run } } };
  };
  return counter;
}

/** Multiplies matrices on one thread, and then on two until a worker has done half, each time in newly grown memory. */
export async function probeThreads({ tf, linear, useFastBackend }) {
  const own = countOwnParts();
  await useFastBackend({ kernels: 'wasm', threads: 1 });
  const product = (x) => tf.tidy(() => linear(x, x).dataSync());
  const matrix = () =>
    tf.tensor(
      new Float32Array(512 * 512).map((_, at) => Math.sin(at)),
      [512, 512],
    );
  const alone = product(matrix());

  const { threads, description } = await useFastBackend({ kernels: 'wasm', threads: 2 });
  const seen = { threads, description, helped: 0, same: true, plain: alone.buffer instanceof ArrayBuffer };
  for (let tries = 0; tries < (threads > 1 ? 300 : 1) && seen.helped < 3; tries++) {
    // These blocks are never touched, so they take no real memory.
    const { wasm } = tf.backend();
    for (const before = wasm.HEAPU8.length; tries < 10 && wasm.HEAPU8.length === before; ) wasm._malloc(2 ** 20);
    const x = matrix();
    own.parts = 0;
    seen.same &&= product(x).every((value, at) => Object.is(value, alone[at]));
    if (own.parts < threads) seen.helped++;
    x.dispose();
  }
  return seen;
}
