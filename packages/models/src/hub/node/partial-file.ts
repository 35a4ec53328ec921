import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';

// A download in progress is `KEY.vtg-HOST-PID-RANDOM.incomplete`, and one that nobody works on is `KEY.vtg.incomplete`.
// A rename hands it from one process to another, so a killed process leaves no lock. Should two write to one file after
// all, they write the same bytes to the same places, and the result is checked.
const OWNED = /\.vtg-(\w+)-(\d+)-\w+\.incomplete$/;
const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
/** A download that has not grown for so long is taken over, even if its owner seems to live. */
const STALLED_MS = 20_000;

interface PartialFile {
  readonly path: string;
  readonly size: number;
  readonly isBusy: boolean;
}

function hasOwner(name: string): boolean {
  const [, host, pid] = OWNED.exec(name) ?? [];
  if (host !== HOST) return host !== undefined;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** The downloads of one file, the longest first. */
async function partialFiles(folder: string, key: string): Promise<PartialFile[]> {
  const found: PartialFile[] = [];
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    const stats = name.startsWith(`${key}.vtg`) && (await stat(path).catch(() => undefined));
    if (stats)
      found.push({
        path,
        size: stats.size,
        isBusy: hasOwner(name) && Math.abs(Date.now() - stats.mtimeMs) < STALLED_MS,
      });
  }
  return found.sort((a, b) => b.size - a.size);
}

/**
 * Takes on the download of a file, with whatever an earlier one left.
 *
 * @returns The file to go on writing; or, if another download is at work, how many bytes that has.
 */
export async function claimPartial(folder: string, key: string): Promise<string | number> {
  await mkdir(folder, { recursive: true });
  const others = await partialFiles(folder, key);
  const busy = others.find(({ isBusy }) => isBusy);
  if (busy) return busy.size;
  const mine = join(folder, `${key}.vtg-${HOST}-${process.pid}-${randomUUID().slice(0, 8)}.incomplete`);
  const [longest, ...rest] = others;
  // Another process may take it first. A file of another user's cannot be written on.
  if (longest) await rename(longest.path, mine).catch(() => undefined);
  await writeFile(mine, '', { flag: 'a' }).catch(async () => {
    await rm(mine, { force: true });
    await writeFile(mine, '');
  });
  for (const { path } of rest) await rm(path, { force: true }).catch(() => undefined);
  // Of two that start at once, one gives way.
  const size = (await stat(mine)).size;
  const rival = (await partialFiles(folder, key)).find(
    (one) => one.isBusy && (one.size > size || (one.size === size && one.path < mine)),
  );
  if (!rival) return mine;
  await rm(mine, { force: true });
  return rival.size;
}

/** Leaves what has arrived for a later download. */
export async function releasePartial(folder: string, key: string, path: string): Promise<void> {
  const isEmpty = !(await stat(path).catch(() => undefined))?.size;
  await (isEmpty ? rm(path) : rename(path, join(folder, `${key}.vtg.incomplete`))).catch(() => undefined);
}
