import type { ModelFiles } from '@vtg/models';
import { toHex } from '@vtg/models/internal';
import type { OnnxHost } from './adapter.js';
import { lendBlobs } from './lend.js';
import { importTransformers } from './transformers.js';

/** Has ONNX Runtime take the wasm file that the bundler wrote. transformers.js points it at a CDN, unless the app has set a path. */
async function avoidCdn(): Promise<void> {
  const { wasm } = (await importTransformers()).env.backends.onnx;
  if (wasm && String(Object(wasm.wasmPaths).wasm).startsWith('https://cdn.jsdelivr.net/')) wasm.wasmPaths = undefined;
}

const blobOf = async (files: ModelFiles, path: string): Promise<Blob> =>
  new Blob([(await files.read(path)) as BlobPart]);

export const browserHost: OnnxHost = {
  async hash(files, preamble, paths) {
    const blobs = await Promise.all(paths.map((path) => blobOf(files, path)));
    return toHex(await crypto.subtle.digest('SHA-256', await new Blob([preamble, ...blobs]).arrayBuffer()));
  },
  async lend(files, paths, open) {
    await avoidCdn();
    const blobs = await Promise.all(paths.map(async (path) => [path, await blobOf(files, path)] as const));
    return lendBlobs(new Map(blobs), open);
  },
};
