import { resolve } from 'node:path';
import { build } from 'vite';

/** Writes the playground to `outDir`, as static files that work from any path. The packages must have been built. */
export async function buildPlayground(outDir) {
  await build({
    root: import.meta.dirname,
    configFile: false,
    base: './',
    logLevel: 'error',
    // The default models need no ONNX Runtime, which is installed here for the tests.
    worker: { format: 'es', rollupOptions: { external: ['@huggingface/transformers'] } },
    build: { outDir: resolve(outDir), emptyOutDir: true, reportCompressedSize: false },
  });
}
