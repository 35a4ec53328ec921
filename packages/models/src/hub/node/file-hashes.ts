import { createHash } from 'node:crypto';
import { type BigIntStats, createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { gitHeader, isHash, isSha256 } from '../remote-file.js';
import { readNote, writeNote } from './small-file.js';

/** The two hashes that the hub states: see `FileFacts`. */
export type HashKind = 'sha256' | 'git';

/** A smaller file is hashed about as quickly as its hash is looked up. */
const LEAST_BYTES = 2 ** 20;
/** File times are this coarse on some disks, so a newer file could change again and keep its times. */
const SETTLED_MS = 2000;

export const kindOf = (hash?: string): HashKind => (hash === undefined || isSha256(hash) ? 'sha256' : 'git');

export async function hashFile(path: string, kind: HashKind, signal?: AbortSignal): Promise<string> {
  const hash = kind === 'git' ? createHash('sha1').update(gitHeader((await stat(path)).size)) : createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) {
    signal?.throwIfAborted();
    hash.update(chunk);
  }
  return hash.digest('hex');
}

const stampOf = ({ size, mtimeNs, ctimeNs, ino }: BigIntStats): string => `${size} ${mtimeNs} ${ctimeNs} ${ino} `;

/** Hashes each large file once, and again when its size, its times or its inode have changed. */
export class FileHashes {
  /** @param cache - vtg's cache folder. If it cannot be written, files are hashed in every process. */
  constructor(private readonly cache: string) {}

  async of(path: string, kind: HashKind, signal?: AbortSignal): Promise<string> {
    const stats = await stat(path, { bigint: true });
    if (stats.size < LEAST_BYTES) return hashFile(path, kind, signal);
    const [note, stamp] = [await this.noteOf(path, kind), stampOf(stats)];
    const text = await readNote(note);
    const known = text?.startsWith(stamp) ? text.slice(stamp.length) : undefined;
    if (isHash(known) && kindOf(known) === kind) return known;
    const isSettled = Date.now() - Number(stats.ctimeMs) > SETTLED_MS;
    const hash = await hashFile(path, kind, signal);
    if (isSettled) await writeNote(note, stamp + hash);
    return hash;
  }

  /** Notes the hash of a file that was just downloaded and checked. */
  async remember(path: string, hash: string): Promise<void> {
    const stats = await stat(path, { bigint: true });
    if (stats.size >= LEAST_BYTES) await writeNote(await this.noteOf(path, kindOf(hash)), stampOf(stats) + hash);
  }

  private async noteOf(path: string, kind: HashKind): Promise<string> {
    const name = createHash('sha256').update(await realpath(path));
    return join(this.cache, 'hashes-1', `${name.digest('hex')}.${kind}`);
  }
}
