import type { ModelFiles } from '@vtg/models';
import { toHex } from '@vtg/models/internal';
import type { OnnxHost } from './adapter.js';
import { lendBlobs } from './lend.js';

const blobOf = async (files: ModelFiles, path: string): Promise<Blob> =>
  new Blob([(await files.read(path)) as BlobPart]);

export const browserHost: OnnxHost = {
  async hash(files, preamble, paths) {
    const blobs = await Promise.all(paths.map((path) => blobOf(files, path)));
    return toHex(await crypto.subtle.digest('SHA-256', await new Blob([preamble, ...blobs]).arrayBuffer()));
  },
  async lend(files, paths, open) {
    const blobs = await Promise.all(paths.map(async (path) => [path, await blobOf(files, path)] as const));
    return lendBlobs(new Map(blobs), open);
  },
};
