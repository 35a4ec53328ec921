// An app that loads core both as CommonJS and as ESM.
const assert = require('node:assert');
const { Linear, Module } = require('@vtg/core');
const { useFastBackend } = require('@vtg/kernels');

async function main() {
  assert.notEqual((await useFastBackend()).kernels, 'wasm', 'The tarball must carry the addon.');
  const esm = await import('@vtg/core');
  assert.notEqual(esm.Module, Module);
  class Mixed extends esm.Module {
    inner = new Linear({ inputDim: 2, outputDim: 2 });
  }
  assert.deepEqual(Object.keys(new Mixed().parameters()), ['inner.weight', 'inner.bias']);
}

main();
