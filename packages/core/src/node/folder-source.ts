import { open, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileSource } from '../contracts.js';

const FAULTS: Record<string, string> = {
  ENOENT: 'no such file or folder.',
  ENOTDIR: 'no such file or folder.',
  EISDIR: 'this is a folder, not a file.',
  EACCES: 'permission to read it is denied.',
};

/** Rethrows a file system error in plain words. Callers add the path. */
export function plainly(cause: NodeJS.ErrnoException): never {
  throw new Error(FAULTS[cause.code ?? ''] ?? cause.message, { cause });
}

async function readRange(path: string, start: number, end: number): Promise<Uint8Array> {
  const file = await open(path);
  try {
    const bytes = new Uint8Array(end - start);
    const { bytesRead } = await file.read(bytes, 0, bytes.length, start);
    return bytes.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/** The files of a folder. */
export function folderSource(folder: string): FileSource {
  const locate = (name: string): string => join(folder, name);
  return {
    locate,
    size: async (name) => (await stat(locate(name)).catch(plainly)).size,
    read: (name, range) =>
      (range ? readRange(locate(name), range.start, range.end) : readFile(locate(name))).catch(plainly),
  };
}
