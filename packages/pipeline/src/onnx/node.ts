import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, posix } from 'node:path';
import { isModelName } from '@vtg/models';
import type { OnnxHost } from './adapter.js';

export const nodeHost = (threads = Math.min(availableParallelism(), 8)): OnnxHost => ({
  threads,
  async filesOf({ location, folder = location }, declared) {
    if (isModelName(location)) return [...declared];
    // ONNX Runtime finds the weights beside a graph, in model.onnx_data and so on, declared or not.
    const { dir, base } = posix.parse(declared[0]);
    return (await readdir(join(folder, dir)))
      .filter((name) => name.startsWith(base))
      .map((name) => posix.join(dir, name));
  },
  async hash({ location, folder = location }, preamble, paths) {
    const hash = createHash('sha256').update(preamble);
    for (const path of paths) {
      for await (const chunk of createReadStream(join(folder, path), { highWaterMark: 2 ** 20 })) hash.update(chunk);
    }
    return hash.digest('hex');
  },
  lend: ({ location, folder = location }, _, open) => open(folder),
});
