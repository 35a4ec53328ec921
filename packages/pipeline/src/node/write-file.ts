import fs, { constants, type Stats } from 'node:fs';
import { access, lstat, mkdir, open, readdir, readlink, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { getSystemErrorMap } from 'node:util';
import { isVtgError, VtgError } from '@vtg/metrics';
import { newOwnerTag, OWNER_TAG, ownerState } from './owner.js';

const TEMPORARY = new RegExp(`^\\.vtg-(${OWNER_TAG})\\.tmp$`);

/** A temporary file whose writer cannot be asked after counts as abandoned at this age. */
const ABANDONED_MS = 3_600_000;

const STANDARD_STREAMS = ['/dev/stdin', '/dev/stdout', '/dev/stderr'];

/** What a file system answers if it cannot sync a folder. */
const NO_FOLDER_SYNC = ['EINVAL', 'ENOTSUP', 'EISDIR', 'EPERM', 'EACCES', 'EBADF'];

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

/** Runs `work`, and turns a failure into a `WRITE_FAILED` error that names `path` and the system's reason. */
export async function writing<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (isVtgError(cause)) throw cause;
    const { errno = 0, syscall, code, message } = cause as NodeJS.ErrnoException;
    const isBlocked = code === 'ENOTDIR' || (code === 'EEXIST' && syscall === 'mkdir');
    const reason = isBlocked ? 'a file stands where a folder is needed' : getSystemErrorMap().get(errno)?.[1];
    throw new VtgError('WRITE_FAILED', `${path} cannot be written: ${reason ?? message}.`, { cause });
  }
}

/** One `write` may take only some of the bytes, as on a disk that is nearly full. The next one then gives the error. */
async function writeAll(descriptor: number, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    const length = Math.min(bytes.length - done, 2 ** 30);
    try {
      const written = await new Promise<number>((settle, fail) =>
        fs.write(descriptor, bytes, done, length, null, (error, count) => (error ? fail(error) : settle(count))),
      );
      if (written === 0) throw new Error('the device takes no more bytes');
      done += written;
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      // A pipe is full until its reader catches up.
      await setTimeout(5);
    }
  }
}

/** Where links lead, even to a file that is not there yet. For a path like `/dev/stdout`, that is an open descriptor. */
async function destination(path: string): Promise<string | number> {
  if (STANDARD_STREAMS.includes(path)) return STANDARD_STREAMS.indexOf(path);
  const descriptor = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path);
  if (descriptor) return Number(descriptor[1]);
  if (!(await lstat(path).catch(() => undefined))?.isSymbolicLink()) return path;
  // Throws if the links form a loop.
  await existing(path);
  return destination(resolve(await realpath(dirname(path)), await readlink(path)));
}

function existing(path: string): Promise<Stats | undefined> {
  return stat(path).catch((error) => (codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error)));
}

/** Throws the system's error if nothing can be made in `folder`, or in the nearest one above it that exists. */
export async function expectWritable(folder: string): Promise<void> {
  const path = resolve(folder);
  await ((await existing(path)) ? access(`${path}/`, constants.W_OK) : expectWritable(dirname(path)));
}

/** Makes a folder and those above it. Gives the first one that it made, if it made any. */
export async function makeFolder(folder: string): Promise<string | undefined> {
  try {
    return await mkdir(resolve(folder), { recursive: true });
  } catch (error) {
    // Node reports a read-only file system as "no such file or directory" here.
    await expectWritable(folder);
    throw error;
  }
}

/** Makes the renames in a folder last through a power cut. */
export async function syncFolder(folder: string): Promise<void> {
  try {
    const handle = await open(folder, 'r');
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    if (!NO_FOLDER_SYNC.includes(codeOf(error))) throw error;
  }
}

/** Removes the temporary files that killed writers left in a folder. Those that cannot be removed do no harm. */
export async function removeLeftovers(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const tag = TEMPORARY.exec(name)?.[1];
    if (!tag) continue;
    const path = join(folder, name);
    const isOld = async (): Promise<boolean> => Date.now() - (await stat(path)).mtimeMs > ABANDONED_MS;
    const state = ownerState(tag);
    if (state === 'dead' || (state === 'unknown' && (await isOld().catch(() => false))))
      await rm(path, { force: true }).catch(() => {});
  }
}

/** Listing a folder for each of its files would be quadratic, so a process cleans a folder once. */
const cleaned = new Set<string>();

async function replace(path: string, bytes: Uint8Array, old: Stats | undefined, sync: boolean): Promise<void> {
  const folder = dirname(path);
  await makeFolder(folder);
  if (!cleaned.has(folder)) await removeLeftovers(folder);
  cleaned.add(folder);
  // A rename would pass over a file's write protection.
  if (old) await access(path, constants.W_OK);
  const temporary = join(folder, `.vtg-${newOwnerTag()}.tmp`);
  const handle = await open(temporary, 'wx', old ? old.mode & 0o777 : undefined);
  try {
    try {
      // Only root may give a file away, and some file systems have no modes.
      if (old) await handle.chown(old.uid, old.gid).catch(() => {});
      if (old) await handle.chmod(old.mode & 0o777).catch(() => {});
      await writeAll(handle.fd, bytes);
      if (sync) await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  if (sync) await syncFolder(folder);
}

/**
 * Writes a file whole or not at all: a failure or a kill leaves the old file as it was. It makes the folders above,
 * writes through a link, and keeps an old file's mode. A device or a pipe is written to directly.
 *
 * @param options.sync - Whether to wait for the disk. Turn it off only for a cache entry with a checksum.
 */
export function writeWholeFile(path: string, data: string | Uint8Array, { sync = true } = {}): Promise<void> {
  return writing(path, async () => {
    const bytes = typeof data === 'string' ? new TextEncoder().encode(data) : data;
    const target = await destination(resolve(path));
    if (typeof target === 'number') return writeAll(target, bytes);
    const old = await existing(target);
    if (old?.isDirectory() || path.endsWith('/') || path.endsWith(sep)) throw new Error('it is a folder');
    if (!old || old.isFile()) return replace(target, bytes, old, sync);
    const handle = await open(target, 'w');
    await writeAll(handle.fd, bytes).finally(() => handle.close());
  });
}
