import { open, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { VtgError } from '@vtg/metrics';
import type { FileSource } from '../contracts.js';

/** One read takes under 2 GB, and may give less than it was asked for. */
const MOST_BYTES_PER_READ = 2 ** 30;

const FAULTS: Record<string, string> = {
  ENOENT: 'no such file or folder.',
  ENOTDIR: 'no such file or folder.',
  EISDIR: 'this is a folder, not a file.',
  ERR_FS_FILE_TOO_LARGE: 'the file is larger than the 2 GB that can be read at once.',
  EACCES: 'permission to read it is denied.',
};

/** Rethrows a file system error in plain words. Callers add the path. */
export function plainly(cause: NodeJS.ErrnoException): never {
  const code = cause.code === 'ENOENT' || cause.code === 'ENOTDIR' ? 'NOT_FOUND' : 'BAD_INPUT';
  throw new VtgError(
    cause.code === 'ERR_FS_FILE_TOO_LARGE' ? 'TOO_LARGE' : code,
    FAULTS[cause.code ?? ''] ?? cause.message,
    { cause },
  );
}

async function readRange(path: string, start: number, end: number, into?: Uint8Array): Promise<Uint8Array> {
  const file = await open(path);
  try {
    const bytes = into?.subarray(0, end - start) ?? new Uint8Array(end - start);
    let filled = 0;
    while (filled < bytes.length) {
      const length = Math.min(bytes.length - filled, MOST_BYTES_PER_READ);
      const { bytesRead } = await file.read(bytes, filled, length, start + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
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
      (range ? readRange(locate(name), range.start, range.end, range.into) : readFile(locate(name))).catch(plainly),
  };
}
