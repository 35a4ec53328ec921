import { appendFile, open, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { makeFolder } from '../../node/write-file.js';
import type { Journal } from '../contracts.js';

/**
 * A journal in a file, with each record in base64 on a line of its own. Records are only appended, and each starts a new
 * line, so neither a torn one nor a second writer harms the others, and no lock is needed. It only saves time, so a disk
 * that fails is no error.
 */
export function fileJournal(path: string): Journal {
  return {
    async *read() {
      try {
        const file = await open(path);
        try {
          for await (const line of file.readLines()) yield new Uint8Array(Buffer.from(line, 'base64'));
        } finally {
          await file.close();
        }
      } catch {}
    },
    append: (record) =>
      makeFolder(dirname(path))
        // A record may hold a small picture of the video, or its words.
        .then(() => appendFile(path, `\n${Buffer.from(record).toString('base64')}`, { mode: 0o600 }))
        .catch(() => {}),
    remove: () => rm(path, { force: true }).catch(() => {}),
  };
}
