// An app that loads every entry both as CommonJS and as ESM, and has no optional package. Run it with source maps on.
const assert = require('node:assert/strict');

const PACKAGES = ['metrics', 'core', 'kernels', 'models', 'f2g', 'hero', 'pipeline', 'library'];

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
  const cues = [{ start: 0, end: 2, text: 'a person sits down' }];
  const index = async (text) => (await createFinder({ frames: false, text, cache: 'cache' })).index({ cues });
  assert.equal((await (await index('bert')).find('a person')).length, 1);
  // This one is an ONNX export.
  await assert.rejects(index('text-model'), /npm install .*@huggingface\/transformers/);

  // A plain install has none of the database's packages.
  const { openLibrary } = await load('@vtg/library');
  await assert.rejects(openLibrary({ db: 'no-library' }), /npm install @electric-sql\/pglite/);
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
  console.log(`${entries.filter((entry) => !entry.endsWith('/internal')).length} entries`);
}

main();
