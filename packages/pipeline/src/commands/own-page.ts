import { existsSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { folderSource } from '@vtg/core/node';

/** A page's mark lies within this many bytes, also after a long title. */
const HEAD_BYTES = 65_536;

/** Whether a page can be written to a path with no loss: nothing is there, or an earlier page with this mark. */
export async function isFreeForPage(path: string, mark: string): Promise<boolean> {
  const found = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  if (!found?.isFile() || found.size === 0n) return true;
  const head = await folderSource(dirname(path)).read(basename(path), { start: 0, end: HEAD_BYTES });
  return new TextDecoder().decode(head).includes(mark);
}
