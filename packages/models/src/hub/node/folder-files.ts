import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { folderSource } from '@vtg/core/node';
import type { ModelFiles } from '../model-files.js';

/** The files of a model that lies in a folder. */
export function folderFiles(path: string): ModelFiles {
  const folder = resolve(path);
  const source = folderSource(folder);
  return {
    ...source,
    location: folder,
    folder,
    has: async (file) => existsSync(source.locate(file)),
    async sha256(file) {
      const hash = createHash('sha256');
      for await (const chunk of createReadStream(source.locate(file), { highWaterMark: 2 ** 20 })) hash.update(chunk);
      return hash.digest('hex');
    },
    download: async () => undefined,
  };
}
