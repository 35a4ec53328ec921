import { resolve } from 'node:path';
import { build } from 'vite';

/** Writes the playground to `outDir`, as static files that work from any path. The packages must have been built. */
export async function buildPlayground(outDir) {
  await build({
    root: import.meta.dirname,
    configFile: false,
    base: './',
    logLevel: 'error',
    // ONNX Runtime without WebGPU, which the finder does not use, is half the size.
    resolve: { alias: { 'onnxruntime-web/webgpu': 'onnxruntime-web/wasm' } },
    // tfjs looks for its wasm file by name, beside the worker.
    worker: { format: 'es', rollupOptions: { output: { assetFileNames: 'assets/[name][extname]' } } },
    build: { outDir: resolve(outDir), emptyOutDir: true, reportCompressedSize: false },
  });
}
