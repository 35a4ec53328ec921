// An app that loads every entry both as CommonJS and as ESM, and has no optional package. Run it with source maps on.
const assert = require('node:assert/strict');

const PACKAGES = ['metrics', 'core', 'kernels', 'f2g', 'hero', 'pipeline'];

const entries = PACKAGES.flatMap((name) =>
  Object.keys(require(`@vtg/${name}/package.json`).exports)
    .filter((path) => path !== './package.json')
    .map((path) => `@vtg/${name}${path.slice(1)}`),
);

async function use(load) {
  const { useFastBackend } = await load('@vtg/kernels');
  assert.notEqual((await useFastBackend()).kernels, 'wasm', 'The package must carry the addon.');

  const { SpanEvidenceEncoder } = await load('@vtg/f2g');
  assert.throws(() => new SpanEvidenceEncoder({ dim: 32, heads: 5 }), { stack: /span-evidence-encoder\.ts:\d+/ });

  const { createFinder } = await load('@vtg/pipeline');
  const finder = await createFinder({ frames: false, text: 'text-model', cache: 'cache' });
  const cues = [{ start: 0, end: 2, text: 'a person sits down' }];
  await assert.rejects(finder.index({ cues }), /npm install .*@huggingface\/transformers/);
}

async function main() {
  for (const entry of entries) {
    assert.deepEqual(Object.keys(require(entry)).sort(), Object.keys(await import(entry)), entry);
  }
  await use(require);
  await use((entry) => import(entry));

  const [cjs, esm] = [require('@vtg/core'), await import('@vtg/core')];
  assert.notEqual(esm.Module, cjs.Module);
  class Mixed extends esm.Module {
    inner = new cjs.Linear({ inputDim: 2, outputDim: 2 });
  }
  assert.deepEqual(Object.keys(new Mixed().parameters()), ['inner.weight', 'inner.bias']);
  console.log(`${entries.length} entries`);
}

main();
