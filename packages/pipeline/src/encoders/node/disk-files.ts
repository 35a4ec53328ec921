import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ModelFiles } from '../describe.js';

/** The files of the model in `folder`, which is an absolute path. */
export function diskFiles(folder: string, threads: number): ModelFiles {
  return {
    label: folder,
    digestsVision: true,
    threads,
    text: async (path) => (existsSync(join(folder, path)) ? readFile(join(folder, path), 'utf8') : undefined),
    async weights(subfolder, [graph]) {
      if (!existsSync(join(folder, subfolder, graph))) return [];
      // ONNX Runtime finds the weights beside a graph, in model.onnx_data and so on, declared or not.
      const names = await readdir(join(folder, subfolder));
      return names.filter((name) => name.startsWith(graph)).map((name) => join(subfolder, name));
    },
    async hash(preamble, paths) {
      const hash = createHash('sha256').update(preamble);
      for (const path of paths) {
        for await (const chunk of createReadStream(join(folder, path), { highWaterMark: 2 ** 20 })) hash.update(chunk);
      }
      return hash.digest('hex');
    },
    lend: (_, open) => open(folder),
  };
}
