// Bundles one import at a time, prints the sizes, and fails if a bundle holds what that import does not need.
import assert from 'node:assert/strict';
import { isBuiltin } from 'node:module';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';

const PAPERS = ['@vtg/f2g', '@vtg/hero'];
const LANGUAGE = ['@huggingface/tokenizers', '@huggingface/jinja'];
const HUB = ['hash-wasm'];

/** `without` names the packages that must add nothing to what a page loads first. */
const IMPORTS = [
  { names: 'iou', from: '@vtg/metrics', without: ['@vtg/core', 'zod'] },
  { names: 'SpanEvidenceEncoder', from: '@vtg/f2g', without: ['@vtg/hero', 'zod', ...LANGUAGE] },
  { names: 'SemanticGuidedVisualFilter', from: '@vtg/hero', without: ['@vtg/f2g', 'zod'] },
  { names: 'f2g', from: '@vtg/f2g', without: ['@vtg/hero'] },
  { names: 'hero', from: '@vtg/hero', without: ['@vtg/f2g'] },
  { names: 'loadModel', from: '@vtg/core', without: PAPERS },
  { names: 'useFastBackend', from: '@vtg/kernels', without: PAPERS },
  { names: 'SiglipVisionModel', from: '@vtg/models', without: [...PAPERS, ...LANGUAGE, ...HUB] },
  { names: 'createFinder', from: '@vtg/pipeline', without: HUB },
];

async function bundle({ names, from }) {
  const entry = {
    name: 'entry',
    enforce: 'pre',
    resolveId(id, importer) {
      // The `browser` field of seedrandom's manifest turns its one built-in off.
      if (isBuiltin(id) && !importer.includes('/seedrandom/')) throw new Error(`${id} is only in Node: ${importer}`);
      return id === 'entry' ? id : undefined;
    },
    load: (id) => (id === 'entry' ? `export { ${names} } from '${from}';` : undefined),
  };
  const external = [/^@tensorflow\//, '@huggingface/transformers'];
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    plugins: [entry],
    build: { write: false, rollupOptions: { input: 'entry', external, preserveEntrySignatures: 'strict' } },
  });
  return output.filter(({ type }) => type === 'chunk');
}

/** The entry's chunk, and those that it imports statically. */
function loadedFirst(chunks) {
  const first = new Set(chunks.filter(({ isEntry }) => isEntry));
  for (const { imports } of first) for (const chunk of chunks) if (imports.includes(chunk.fileName)) first.add(chunk);
  return [...first];
}

const holds = (chunks, name) =>
  chunks
    .flatMap(({ modules }) => Object.entries(modules))
    .some(([id, { renderedLength }]) => renderedLength > 0 && id.includes(`node_modules/${name}/`));

const kilobytes = (chunks, pack) =>
  Number((chunks.reduce((sum, { code }) => sum + pack(code).length, 0) / 1000).toFixed(1));

const sizes = {};
const faults = [];
for (const one of IMPORTS) {
  const chunks = await bundle(one);
  const first = loadedFirst(chunks);
  const later = chunks.filter((chunk) => !first.includes(chunk));
  assert.ok(holds(first, one.from), `${one.from} is not in the bundle of ${one.names}.`);
  faults.push(...one.without.filter((name) => holds(first, name)).map((name) => `${one.names} bundles ${name}`));
  sizes[one.names] = {
    'minified kB': kilobytes(first, Buffer.from),
    'gzip kB': kilobytes(first, gzipSync),
    'on demand, gzip kB': kilobytes(later, gzipSync),
  };
}
console.table(sizes);
assert.deepEqual(faults, []);
