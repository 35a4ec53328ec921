import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { naming } from '@vtg/core/internal';
import { folderSource } from '@vtg/core/node';
import { VtgError } from '@vtg/metrics';
import type { ModelFiles, ModelFilesOptions } from '../model-files.js';
import { checkPath } from '../name.js';
import { isLfsPointer, START_BYTES } from '../remote-file.js';
import { noSuchFile } from '../server.js';
import { cacheFolder } from './cache-folder.js';
import { FileHashes } from './file-hashes.js';

/** The files of a model that lies in a folder. */
export function folderFiles(path: string, options: ModelFilesOptions = {}): ModelFiles {
  const folder = resolve(path);
  const source = folderSource(folder);
  const hashes = new FileHashes(cacheFolder(options.cache));
  const locate = (file: string): string => source.locate(checkPath(file));
  const has = async (file: string): Promise<boolean> =>
    // A file that cannot be looked at is not taken for an absent one: reading it names the cause.
    stat(locate(file)).then(
      (stats) => stats.isFile(),
      ({ code }) => code !== 'ENOENT' && code !== 'ENOTDIR',
    );

  async function check(file: string): Promise<void> {
    if (!(await has(file))) throw noSuchFile(folder, file);
    const start = await naming(
      locate(file),
      () => source.read(file, { start: 0, end: START_BYTES }),
      'MODEL_UNAVAILABLE',
    );
    if (isLfsPointer(new TextDecoder().decode(start)))
      throw new VtgError(
        'MODEL_UNAVAILABLE',
        `${locate(file)} is only a Git LFS pointer. Run git lfs pull in its folder.`,
      );
  }

  return {
    location: folder,
    folder,
    locate,
    has,
    size: async (file) => source.size(checkPath(file)),
    read: async (file, range) => source.read(checkPath(file), range),
    async sha256(file) {
      await check(file);
      return hashes.of(locate(file), 'sha256');
    },
    async download(files, signal) {
      signal?.throwIfAborted();
      for (const file of files) await check(file);
    },
  };
}
