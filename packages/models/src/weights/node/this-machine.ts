import { totalmem } from 'node:os';
import type { ModelFilesOptions } from '../../hub/model-files.js';
import { cacheFolder } from '../../hub/node/cache-folder.js';
import type { Machine } from '../machine.js';
import { ConvertedCopies } from './converted-copies.js';

/** What is free now does not count: it changes by the minute, and the system gives up its file cache for a model. */
function memoryOf(): Machine['memory'] {
  // With no limit, Node gives undefined, 0 or 2^64, by its version and the system.
  const [limit, total] = [process.constrainedMemory() || Infinity, totalmem()];
  return limit < total ? { bytes: limit, owner: 'container' } : { bytes: total, owner: 'machine' };
}

export function thisMachine({ cache, onWarning }: ModelFilesOptions): Machine {
  const copies = new ConvertedCopies(cacheFolder(cache), onWarning);
  return { memory: memoryOf(), fillFromCopy: (request) => copies.fill(request) };
}
