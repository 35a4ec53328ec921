import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pMemoize from 'p-memoize';
import { writeWholeFile } from '../../node/write-file.js';
import type { Input } from '../contracts.js';
import { fileJournal } from './journal.js';

/** Raise both when the way that tracks are computed changes. */
const FOLDER = 'indexes-2';
const PARTIAL_FOLDER = 'partial-1';

/** Raise it when the way that sound is decoded changes. */
const TRANSCRIPT_FOLDER = 'transcripts-1';

export async function digestOfFile(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20, signal })) hash.update(chunk);
  return hash.digest('hex');
}

/** Keeps what is made of a file by the file's content, so that a moved one is known and a changed one is not. */
export function fileCache(
  path: string,
  cache: string,
  warn: (message: string) => void,
  signal?: AbortSignal,
): Required<Pick<Input, 'memo' | 'journal' | 'transcript'>> {
  const content = pMemoize(() => digestOfFile(path, signal));
  const nameOf = async (key: readonly unknown[]): Promise<string> =>
    createHash('sha256')
      .update(JSON.stringify([await content(), key]))
      .digest('hex');
  const fileOf = async (key: readonly unknown[]): Promise<string> =>
    join(cache, FOLDER, `${await nameOf(key)}.safetensors`);
  return {
    memo: {
      get: async (key) => readFile(await fileOf(key)),
      async set(key, bytes) {
        const file = await fileOf(key);
        await writeWholeFile(file, bytes).catch(({ message }: Error) =>
          warn(`The index is not kept in the cache. ${message}`),
        );
      },
    },
    journal: async (key) => fileJournal(join(cache, PARTIAL_FOLDER, await nameOf(key))),
    transcript: async (key) => fileJournal(join(cache, TRANSCRIPT_FOLDER, await nameOf(key))),
  };
}
